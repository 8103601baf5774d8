import os

import pytest

from qfsdb.store import embedded
from qfsdb.store.embedded.home import Home


@pytest.fixture
def use_home(monkeypatch):
    """Points QFSDB_HOME at a folder. Whatever runs there is stopped afterwards."""
    folders = []

    def use(folder):
        folders.append(folder)
        monkeypatch.setenv("QFSDB_HOME", str(folder))
        return Home.from_environment()

    yield use
    for folder in folders:
        os.environ["QFSDB_HOME"] = str(folder)
        embedded.stop()


@pytest.fixture
def home(use_home, tmp_path):
    return use_home(tmp_path / "home")
