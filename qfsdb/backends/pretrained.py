"""Loads any Hugging Face model with transformers and PyTorch, which the extra `models` installs."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from qfsdb.base.errors import ResourceError
from qfsdb.base.keys import content_key

# A tokenizer that states no limit reports an absurd one.
_NO_LIMIT = 1_000_000
_USUAL_LIMIT = 512


def require_extra(user: str) -> None:
    """Raises unless the extra is installed. Imports nothing."""
    if not (find_spec("torch") and find_spec("transformers")):
        raise ResourceError(
            f"{user} needs PyTorch and transformers, which are the extra qfsdb[models]: "
            "in qfsdb's folder, run `pip install '.[models]'`"
        )


def pinned(name: str) -> str:
    """A folder gets its files' state as its revision, so that weights saved over the old ones are a new model."""
    if not Path(name).is_dir():
        return name
    files = {each.name: each.stat() for each in Path(name).iterdir() if each.is_file()}
    return f"{name}@{content_key({file: (of.st_size, of.st_mtime_ns) for file, of in files.items()})[:8]}"


def load(kind: str, name: str, **settings: Any) -> Any:
    """`kind` is one of transformers' Auto classes, and `name` a hub model, `model@revision` or a `pinned` folder.

    The hub is asked only for what is not yet downloaded, and a model's own code is never run.
    """
    require_extra(f"The model {name}")
    from qfsdb.resources.hub import disable_telemetry

    disable_telemetry()
    import transformers

    repository, _, revision = name.rpartition("@") if "@" in name else (name, "", "")
    from_pretrained = partial(
        getattr(transformers, kind).from_pretrained,
        repository,
        revision=revision or "main",
        trust_remote_code=False,
        **settings,
    )
    try:
        with _quiet():
            with suppress(OSError, ValueError):
                found = from_pretrained(local_files_only=True)
                # A tokenizer whose files are not downloaded yet loads all the same, with no words.
                if kind != "AutoTokenizer" or len(found) > 2 * len(found.all_special_tokens):
                    return found
            return from_pretrained()
    except (OSError, ValueError) as error:
        cause = str(error).partition("\n")[0]
        raise ResourceError(f"Cannot load the model {name}: {cause}") from error


def load_tokenizer(name: str) -> Any:
    tokenizer = load("AutoTokenizer", name)
    if tokenizer.model_max_length > _NO_LIMIT:
        tokenizer.model_max_length = _USUAL_LIMIT
    return tokenizer


def load_network(kind: str, name: str, dtype: str = "float32", **settings: Any) -> Any:
    """On a CUDA GPU if there is one."""
    network = load(kind, name, dtype=dtype, **settings)
    import torch

    return network.to("cuda" if torch.cuda.is_available() else "cpu").eval()


@contextmanager
def _quiet() -> Iterator[None]:
    """transformers prints progress bars, and a report of the weights that a model leaves unused."""
    from transformers.utils import logging

    verbosity, had_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if had_bars:
            logging.enable_progress_bar()
