"""A user's method is keyed by, and runs, the code of all the user's modules that it imports."""

import pickle
import shutil
import subprocess
import sys

import pytest

from qfsdb.experiments import user_modules
from qfsdb.experiments.plugins import declared


@pytest.fixture(autouse=True)
def own_imports(monkeypatch):
    monkeypatch.setattr(user_modules, "_HELPERS", user_modules._HelperFinder())
    monkeypatch.setattr(sys, "meta_path", sys.meta_path[:])
    monkeypatch.setattr(sys, "path", sys.path[:])
    yield
    for name in [name for name in sys.modules if name.startswith("own_")]:
        del sys.modules[name]


def write(folder, files):
    for name, source in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(source)


def method(folder, target="own_main:size"):
    return declared(target, "metric", folder)[1]


def value(declaration):
    return user_modules.loaded(declaration.code).size("")


LAYOUTS = {
    "beside": ("own_leaf.py", {"own_main.py": "from own_leaf import N\ndef size(summary): return N"}),
    "in a function": (
        "own_leaf.py",
        {"own_main.py": "def size(summary):\n import own_leaf\n return own_leaf.N"},
    ),
    "through a package, in a circle": (
        "own_kit/leaf.py",
        {
            "own_main.py": "import own_kit\ndef size(summary): return own_kit.N",
            "own_kit/__init__.py": "from .middle import *",
            "own_kit/middle.py": "import own_kit\nfrom . import leaf\nN = leaf.N",
        },
    ),
    "in a plain folder": (
        "own_kit/leaf.py",
        {"own_main.py": "import own_kit.leaf\ndef size(summary): return own_kit.leaf.N"},
    ),
}


@pytest.mark.parametrize(("leaf", "files"), LAYOUTS.values(), ids=LAYOUTS)
def test_an_edit_to_a_helper_gives_a_new_key_and_each_key_its_own_code(tmp_path, leaf, files):
    write(tmp_path, files | {leaf: "N = 1"})
    before = method(tmp_path)
    assert value(before) == 1
    write(tmp_path, {"own_unused.py": "N = 3"})
    assert method(tmp_path).version == before.version

    write(tmp_path, {leaf: "N = 2"})
    after = method(tmp_path)
    assert after.version != before.version
    assert [value(after), value(before), value(after)] == [2, 1, 2]


def test_a_package_under_development_is_followed_though_it_was_imported_before_the_edit(tmp_path):
    main = "from .leaf import N\ndef size(summary): return N"
    write(tmp_path, {"own_kit/__init__.py": "", "own_kit/main.py": main, "own_kit/leaf.py": "N = 1"})
    sys.path.append(str(tmp_path))
    assert __import__("own_kit.main").main.size("") == 1
    write(tmp_path, {"own_kit/leaf.py": "N = 22"})
    assert value(method(None, "own_kit.main:size")) == 22


def test_libraries_keep_their_names_and_an_unused_broken_helper_does_no_harm(tmp_path):
    main = "import random, psutil\ndef size(summary): return psutil.Process\ndef never(): import own_broken"
    write(tmp_path, {"own_main.py": main, "random.py": "1/0", "psutil.py": "1/0", "own_broken.py": "def"})
    assert [each.name for each in method(tmp_path).code.helpers] == ["own_broken"]


def test_a_worker_needs_none_of_the_files(tmp_path):
    leaf, files = LAYOUTS["through a package, in a circle"]
    write(tmp_path / "project", files | {leaf: "N = 7"})
    sent = pickle.dumps(method(tmp_path / "project").code)
    shutil.rmtree(tmp_path / "project")
    worker = """import pickle, sys
from qfsdb.experiments.user_modules import loaded
sys.exit(loaded(pickle.load(sys.stdin.buffer)).size(""))"""
    assert subprocess.run([sys.executable, "-c", worker], input=sent).returncode == 7
