"""What `llm` and `judge` take from beyond their own entry: a file's text, the run's model, another system."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from qfsdb.base.arguments import checked_name
from qfsdb.base.errors import UsageError
from qfsdb.base.messages import listed
from qfsdb.documents.cleaning import clean
from qfsdb.documents.decoding import decode
from qfsdb.experiments.systems import ChatSystem, Configured, HumanSystem, SelectingSystem, System

MAX_BYTES = 100_000
_FILE_ENDINGS = (".txt", ".md", ".j2", ".jinja", ".jinja2", ".prompt")
_TEXTS = ("prompt", "rubric")
_SHOWN = {
    "auto": ("documents", "references"),
    "documents": ("documents",),
    "references": ("references",),
    "both": ("documents", "references"),
    "nothing": (),
}


@dataclass(frozen=True)
class ChatSettings:
    """Files are named from `folder`. `model` is for the methods that name none."""

    folder: Path = field(default_factory=Path)
    model: str = ""

    def settled(self, method: Configured) -> Configured:
        """With a file's text in place of its name, so that the text enters each key."""
        values = method.parameters
        if model := values["model"] or self.model:
            values["model"] = checked_name("model", model)
        if method.role == "summarizer":
            from qfsdb.summarizers.llm.prompts import check

            values["prompt"] = self._text(values["prompt"], check)
            return replace(method, values=tuple(values.items()))

        from qfsdb.metrics.judge import UNITS, criteria

        values["rubric"] = self._text(values["rubric"], lambda text: text == UNITS or criteria(text))
        shown = ("references", "units") if values["rubric"] == UNITS else _SHOWN[values["against"]]
        narrowed = replace(method.method, reads=("question",), requires=shown)
        return replace(method, values=tuple(values.items()), method=narrowed)

    def _text(self, given: str, check: Callable[[str], object]) -> str:
        if not _is_file_name(given):
            check(clean(given).strip())
            return clean(given).strip()
        path = self.folder / given
        try:
            if not path.is_file() or path.stat().st_size > MAX_BYTES:
                raise UsageError(f"there is no such file of at most {MAX_BYTES:,} bytes")
            check(text := clean(decode(path.read_bytes())).strip())
        except (OSError, UsageError) as error:
            raise UsageError(f"{path}: {error}") from None
        return text


def is_written_out(key: str, value: Any) -> bool:
    """Whether it is the text of a prompt or a rubric, and not its name."""
    return key.rpartition(".")[2] in _TEXTS and len(str(value).split()) > 1 and not _is_file_name(str(value))


def samples_of(system: System) -> dict[int | None, System]:
    """A system for each sample, by its number. The only one has none."""
    if not isinstance(system, ChatSystem) or (own := system.summarizer.parameters)["samples"] == 1:
        return {None: system}
    numbers = range(own["sample"], own["sample"] + own["samples"])
    return {number: system.with_parameters({"sample": number, "samples": 1}) for number in numbers}


def with_contexts(systems: Sequence[System], plain: Callable[[str], System]) -> list[System]:
    """Gives each `llm` the system that its `context` names: one of these, or else a `plain` summarizer."""
    by_name = {each.name: each for each in systems}

    def linked(system: Any, above: tuple[str, ...]) -> Any:
        if system.name in above:
            raise UsageError(f"{system.name} cannot be its own context")
        if isinstance(system, SelectingSystem):
            return replace(
                system, candidates=tuple(linked(each, (*above, system.name)) for each in system.candidates)
            )
        if not isinstance(system, ChatSystem) or (name := system.summarizer.parameters["context"]) == "all":
            return system
        try:
            context = by_name.get(name) or plain(name)
        except UsageError as error:
            known = listed([each for each in by_name if each != system.name], 20)
            also = f", or a system of this experiment ({known})" if known else ""
            raise UsageError(f"`context` must be all, a summarizer{also}: {error}") from None
        if isinstance(context, HumanSystem):
            raise UsageError("`human` picks no passages, so it cannot be a context")
        return replace(system, context=linked(context, (*above, system.name)))

    return [linked(each, ()) for each in systems]


def _is_file_name(text: str) -> bool:
    return text.lower().endswith(_FILE_ENDINGS) and not set("\n{").intersection(text)
