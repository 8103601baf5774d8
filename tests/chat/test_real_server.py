"""A real server and a real model, too small to write well: this proves the plumbing."""

import os
import socket
import subprocess
import sys
from importlib.util import find_spec

import pytest

from qfsdb.backends.chat.asking import ask
from qfsdb.backends.chat.values import Request
from qfsdb.base.errors import EndpointError, ReplyError
from qfsdb.summarizers.llm.sources import Source
from qfsdb.summarizers.llm.writing import request_for, summary_of
from tests.product.support import background, free_port, wait_until

pytestmark = pytest.mark.skipif(
    not all(map(find_spec, ("torch", "transformers", "accelerate", "fastapi", "uvicorn"))),
    reason="needs the extra qfsdb[models], and transformers[serving]",
)

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def test_a_real_model_writes_and_its_server_is_understood(monkeypatch):
    port = free_port()
    monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{port}/v1")
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    command = [sys.executable, "-m", "transformers.cli.transformers", "serve", MODEL, "--host", "127.0.0.1"]
    options = ["--port", port, "--dtype", "float32", "--max-model-len", 512]
    environment = os.environ | {"HF_HUB_DISABLE_TELEMETRY": "1"}
    with background([*command, *options], env=environment, stdout=subprocess.DEVNULL) as server:

        def is_listening():
            assert server.poll() is None
            with socket.socket() as probe:
                return probe.connect_ex(("127.0.0.1", port)) == 0

        wait_until(is_listening, 600)
        sources = [Source("The pier was closed because a storm broke its piles.", sentences=(0,))]
        request = request_for(MODEL, "Answer in one sentence.", "Why was the pier closed?", "", 12, sources)
        (reply,) = ask([request], lambda request, reply: reply)
        assert "storm" in summary_of(request, reply, sources, 30).text
        assert 0.7 < request.cost.prompt_tokens / reply.prompt_tokens < 1.3 and reply.completion_tokens > 0

        assert ask([Request(MODEL, "Count to fifty.", max_tokens=3)], lambda _, reply: reply.outcome) == [
            "cut off"
        ]
        with pytest.raises(ReplyError, match="does not fit"):
            ask([Request(MODEL, "word " * 600)], print)
        with pytest.raises(EndpointError, match="does not serve"):
            ask([Request("another", "Hello")], print)
