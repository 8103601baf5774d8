import asyncio
import json
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from qfsdb import resources
from qfsdb.base.errors import ResourceError
from qfsdb.resources.cache import cached


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("QFSDB_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("QFSDB_SPACY_MODEL", raising=False)
    return tmp_path / "cache"


def write_model(folder):
    folder.mkdir()
    (folder / "weights").write_text("whole")


def run_python(code, **environment):
    command = [sys.executable, "-c", code]
    return subprocess.run(command, env={**os.environ, **environment}, capture_output=True, text=True)


def write_pipeline(folder, **meta):
    folder.mkdir()
    (folder / "meta.json").write_text(json.dumps({"lang": "en", "name": "mine", "version": "1.2.0", **meta}))
    (folder / "config.cfg").touch()
    return str(folder)


def test_concurrent_first_uses_download_once_and_say_so(cache, caplog):
    with ThreadPoolExecutor(4) as pool:
        (folder,) = set(pool.map(lambda _: cached("model", "a model", write_model), range(4)))
    assert (folder / "weights").read_text() == "whole"
    assert caplog.messages == [f"Downloading a model into {cache}"]


def test_a_killed_download_does_not_count_and_is_swept_away(cache):
    code = (
        "import os; from qfsdb.resources.cache import cached;"
        "cached('model', 'a model', lambda folder: (folder.mkdir(), os.kill(os.getpid(), 9)))"
    )
    assert run_python(code).returncode == -9
    assert (cached("model", "a model", write_model) / "weights").exists()
    assert [path.name for path in cache.iterdir() if path.is_dir()] == ["model"]


@pytest.mark.parametrize(
    ("error", "cure"),
    [
        (ConnectionError("no route"), "no route.*qfsdb resources fetch"),
        (OSError(28, os.strerror(28)), "is full"),
    ],
)
def test_a_failed_download_names_the_cure(error, cure, cache):
    def fail(folder):
        folder.mkdir()
        raise error

    with pytest.raises(ResourceError, match=cure):
        cached("model", "a model", fail)
    assert not any(path.is_dir() for path in cache.iterdir())


def test_a_cache_that_cannot_be_written(cache):
    cache.touch()
    with pytest.raises(ResourceError, match="Set QFSDB_CACHE"):
        resources.embedding_model()


def test_a_filled_cache_elsewhere_needs_no_client_and_is_not_written_to(tmp_path, monkeypatch):
    monkeypatch.delenv("QFSDB_SPACY_MODEL", raising=False)
    fetched = resources.fetch_all()
    assert set(fetched) == {
        "spacy",
        "wordnet",
        "embeddings",
        "tokens",
        "reader",
        "reranker",
        "pandoc",
        "postgres",
    }
    for folder in resources.cache_folder().glob("[!.]*"):
        (tmp_path / folder.name).symlink_to(folder)
    before = set(tmp_path.iterdir())
    code = (
        "import sys; from qfsdb import resources;"
        "assert all(path.exists() for path in resources.fetch_all().values());"
        "resources.spacy_model_identity(), resources.embedding_model_identity(); print(*sys.modules)"
    )
    finished = run_python(code, QFSDB_CACHE=str(tmp_path))
    assert (finished.returncode, finished.stderr) == (0, "")
    assert not {"rattler", "huggingface_hub", "filelock", "spacy", "asyncio"} & set(finished.stdout.split())
    assert set(tmp_path.iterdir()) == before


def test_a_file_with_the_wrong_hash_is_discarded_and_the_hub_is_told_nothing(cache):
    agents = []

    class Mirror(BaseHTTPRequestHandler):
        def do_HEAD(self):
            agents.append(self.headers["User-Agent"])
            self.send_response(200)
            self.send_header("ETag", '"wrong"')
            self.send_header("X-Repo-Commit", resources.ENCODER.revision)
            self.send_header("Content-Length", "5")
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            self.wfile.write(b"wrong")

    with ThreadingHTTPServer(("127.0.0.1", 0), Mirror) as mirror:
        threading.Thread(target=mirror.serve_forever).start()
        try:
            finished = run_python(
                "from qfsdb import resources; resources.embedding_model()",
                HF_ENDPOINT=f"http://127.0.0.1:{mirror.server_port}",
                HF_HUB_OFFLINE="0",
                HF_HUB_CACHE=str(cache.parent / "empty"),
            )
        finally:
            mirror.shutdown()
    assert "was discarded" in finished.stderr
    # The client names itself and Python, and nothing else that is installed or running.
    named = {part.split("/")[0].strip() for agent in agents for part in agent.split(";")}
    assert named == {"unknown", "hf_hub", "python"}
    assert not any(path.is_dir() for path in cache.iterdir())


def test_conda_downloads_run_inside_a_notebooks_loop():
    from qfsdb.resources.conda import _run

    async def download():
        raise LookupError("it ran")

    async def cell():
        _run(download())

    with pytest.raises(LookupError, match="it ran"):
        asyncio.run(cell())


def test_the_pins_are_of_the_version_that_names_the_folder():
    from qfsdb.resources.conda import PINS_FILE

    assert f'"postgresql =={resources.POSTGRES_VERSION} ' in PINS_FILE.read_text()


def test_the_pinned_pipeline_has_one_identity_however_it_is_named(monkeypatch):
    monkeypatch.delenv("QFSDB_SPACY_MODEL", raising=False)
    assert resources.spacy_model_identity() == "en_core_web_sm-3.8.0"
    monkeypatch.setenv("QFSDB_SPACY_MODEL", resources.spacy_model())
    assert resources.spacy_model_identity() == "en_core_web_sm-3.8.0"


def test_a_pipeline_in_a_folder(cache, tmp_path, monkeypatch):
    folder = write_pipeline(tmp_path / "my model")
    monkeypatch.setenv("QFSDB_SPACY_MODEL", folder)
    assert (resources.spacy_model(), resources.spacy_model_identity()) == (folder, "en_mine-1.2.0")
    assert not cache.exists()


def test_an_installed_pipeline_is_not_imported(tmp_path, monkeypatch):
    write_pipeline(tmp_path / "en_mine")
    (tmp_path / "en_mine" / "config.cfg").unlink()
    (tmp_path / "en_mine" / "__init__.py").write_text("raise RuntimeError")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("QFSDB_SPACY_MODEL", "en_mine")
    assert (resources.spacy_model(), resources.spacy_model_identity()) == ("en_mine", "en_mine-1.2.0")


def test_unversioned_pipelines_are_told_apart(tmp_path, monkeypatch):
    identities = set()
    for score in (0.8, 0.9):
        folder = write_pipeline(tmp_path / str(score), version="0.0.0", performance={"dep_uas": score})
        monkeypatch.setenv("QFSDB_SPACY_MODEL", folder)
        identities.add(resources.spacy_model_identity())
    assert len(identities) == 2


@pytest.mark.parametrize("name", ["en_not_installed", "json", "/no/such/folder"])
def test_a_name_that_is_no_pipeline(name, monkeypatch):
    monkeypatch.setenv("QFSDB_SPACY_MODEL", name)
    with pytest.raises(ResourceError, match="QFSDB_SPACY_MODEL"):
        resources.spacy_model_identity()
