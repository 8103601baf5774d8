"""`llm` against a stub that takes a second a reply, so that requests sent one at a time take a second each."""

import time
from collections.abc import Iterator

from benchmarks.harness import Row, Target
from benchmarks.setting import Setting
from benchmarks.workbench import workbench
from qfsdb.resources.shipped import shipped
from tests.chat.stub import serving

EXPERIMENT = """
metrics = []

[[systems]]
summarizer = "llm"
parameters = { model = "stub", temperature = 1, samples = 25 }
"""


def rows(setting: Setting) -> Iterator[Row]:
    """The whole command on the demo corpus, with starting the workers and parsing."""
    with serving() as stub, workbench(setting.ours) as bench:
        stub.answer = lambda body: time.sleep(1) or "The sources answer it [1]."
        bench.environment |= {"OPENAI_BASE_URL": stub.url, "OPENAI_API_KEY": ""}
        (path := bench.folder / "stub.toml").write_text(EXPERIMENT)
        bench("ingest", shipped("demo"))
        ours = bench("jobs", "run", path, "--workers", 2)
    replies = len(stub.bodies)
    work = f"`llm`, {replies} replies of 1 s, 2 workers"
    yield Row(work, ours.seconds, "the least for one at a time", replies, Target(faster=8))
