"""A user's modules, carried with their source so that a worker on any machine runs the code that went into the keys."""

import ast
import site
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import decode_source, find_spec, module_from_spec, resolve_name, spec_from_file_location
from itertools import accumulate
from pathlib import Path
from types import CodeType, ModuleType

import psutil


@dataclass(frozen=True)
class UserModule:
    """A module's code. `folder` is the experiment file's, if the module lies there and is not installed.

    `helpers` are the user's other modules that it imports, however indirectly.
    """

    name: str
    path: str
    source: str
    folder: str | None = None
    helpers: tuple["UserModule", ...] = ()

    @property
    def all_source(self) -> str:
        return "\0".join([self.source, *(f"{each.name}\0{each.source}" for each in self.helpers)])

    @property
    def is_package(self) -> bool:
        return Path(self.path).name == "__init__.py"

    @property
    def package(self) -> str:
        return self.name if self.is_package else self.name.rpartition(".")[0]


def find_module(name: str, folder: Path | None) -> UserModule:
    """The module of that name in `folder`, or else the installed one, with its helpers."""
    if folder and (path := folder / f"{name.replace('.', '/')}.py").is_file():
        module = UserModule(name, str(path), _source(path), str(folder))
    elif (spec := find_spec(name)) and spec.origin:
        module = UserModule(name, spec.origin, _source(Path(spec.origin)))
    else:
        beside = f"{path} does not exist, and " if folder else ""
        raise ModuleNotFoundError(f"{beside}no module {name!r} is installed")
    return replace(module, helpers=_helpers(module))


def loaded(module: UserModule) -> ModuleType:
    """The module, run once. From now on, importing one of its helpers gives the carried code."""
    _HELPERS.serve(module.helpers)
    return _executed(module)


def _helpers(module: UserModule) -> tuple[UserModule, ...]:
    root = Path(module.path).absolute().parents[module.name.count(".") + module.is_package]
    found: dict[str, UserModule] = {}
    waiting = [module]
    while waiting:
        for name in _imported_names(waiting.pop()):
            if name not in found and (helper := _own_module(name, root)):
                found[name] = helper
                waiting.append(helper)
    return tuple(found[name] for name in sorted(found))


def _imported_names(module: UserModule) -> Iterator[str]:
    """The name of each module that its import statements may mean, and of the packages above it."""
    # Python reports a faulty import when it is run, which it may never be.
    with suppress(SyntaxError):
        for node in ast.walk(ast.parse(module.source)):
            names = []
            if isinstance(node, ast.Import):
                names = [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom):
                with suppress(ImportError):
                    origin = resolve_name("." * node.level + (node.module or ""), module.package)
                    names = [f"{origin}.{alias.name}" for alias in node.names]
            for name in names:
                yield from accumulate(name.split("."), "{}.{}".format)


def _own_module(name: str, root: Path) -> UserModule | None:
    """The module under `root`, unless Python or an installed library has that name."""
    stem = root.joinpath(*name.split("."))
    path = next(filter(Path.is_file, [stem / "__init__.py", stem.with_name(f"{stem.name}.py")]), None)
    is_folder_of_modules = path is None and any(stem.glob("*.py"))
    if not (path or is_folder_of_modules) or _is_library(name.partition(".")[0]):
        return None
    return UserModule(name, str(path or stem / "__init__.py"), _source(path) if path else "")


def _is_library(name: str) -> bool:
    folders = [*site.getsitepackages(), site.getusersitepackages()]
    return name == "qfsdb" or name in sys.stdlib_module_names or bool(PathFinder.find_spec(name, folders))


class _CarriedLoader(SourceFileLoader):
    def __init__(self, name: str, module: UserModule) -> None:
        super().__init__(name, module.path)
        self._source = module.source

    def get_code(self, fullname: str) -> CodeType:
        return compile(self._source, self.path, "exec")


def _spec(name: str, module: UserModule) -> ModuleSpec:
    spec = spec_from_file_location(name, module.path, loader=_CarriedLoader(name, module))
    assert spec is not None
    return spec


class _HelperFinder:
    """Has Python import helpers from their carried source, since the file may differ here or be missing."""

    def __init__(self) -> None:
        self._served: dict[str, UserModule] = {}

    def serve(self, helpers: Sequence[UserModule]) -> None:
        if all(self._served.get(each.name) == each for each in helpers):
            return
        if self not in sys.meta_path:
            sys.meta_path.insert(0, self)
        if any(self._served.get(each.name, each) != each or _is_stale(each) for each in helpers):
            # All of them go, since one that has not changed may hold objects of one that has.
            for name in [*self._served, *(each.name for each in helpers)]:
                sys.modules.pop(name, None)
        self._served |= {each.name: each for each in helpers}

    def find_spec(self, name: str, path: object, target: ModuleType | None = None) -> ModuleSpec | None:
        # `importlib.reload` gives a target, and means the file.
        return _spec(name, self._served[name]) if name in self._served and target is None else None


_HELPERS = _HelperFinder()


@cache
def _executed(module: UserModule) -> ModuleType:
    """The installed module itself if that is this very code, and otherwise a copy under a name of its own."""
    if module.folder is None and not module.helpers and _is_installed(module):
        return import_module(module.name)
    # Under its own name, a user's `random.py` would take the place of Python's.
    name = f"qfsdb_user_{module.name.replace('.', '_')}"
    copy = sys.modules[name] = module_from_spec(_spec(name, module))
    if module.folder and module.folder not in sys.path:
        sys.path.append(module.folder)
    copy.__spec__, copy.__package__ = None, module.package  # for its relative imports
    exec(compile(module.source, module.path, "exec"), copy.__dict__)
    return copy


def _is_installed(module: UserModule) -> bool:
    try:
        return find_module(module.name, None).source == module.source and not _is_stale(module)
    except (ImportError, OSError, ValueError):
        return False


def _is_stale(module: UserModule) -> bool:
    """Whether this process may have imported other code under the module's name, as it does before an edit."""
    if module.name not in sys.modules:
        return False
    started = psutil.Process().create_time() + 1  # the kernel reports whole seconds of boot time
    path = Path(getattr(sys.modules[module.name], "__file__", None) or module.path)
    return not path.is_file() or path.stat().st_mtime > started or _source(path) != module.source


def _source(path: Path) -> str:
    return decode_source(path.read_bytes())
