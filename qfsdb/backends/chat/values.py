"""A request to a chat model, its reply, and what it will cost."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

from qfsdb.base.keys import content_key

Outcome = Literal["complete", "cut off", "empty", "refused"]

CHARACTERS_A_TOKEN = 4
TOO_LONG_CURE = (
    "give the model a larger context, or send it less: "
    'context = "answer" for a system, and against = "references" for a judge'
)


@dataclass(frozen=True)
class Request:
    """`room` is the tokens that the answer needs. It is the limit unless the model reasons, or `max_tokens` is set.

    `schema` is the JSON Schema of the answer. Requests that differ only in `sample` get a reply each. `attempt`
    counts the earlier replies that could not be used.
    """

    model: str
    prompt: str
    system: str = ""
    temperature: float | None = None
    room: int = 1000
    max_tokens: int = 0
    schema: dict[str, Any] | None = None
    sample: int = 1
    attempt: int = 0

    @cached_property
    def key(self) -> str:
        return content_key(asdict(self))

    @property
    def messages(self) -> list[dict[str, str]]:
        # At temperature 0, the same words would get the same unreadable reply.
        reminder = f"\n\nTry {self.attempt + 1}: reply with the JSON object alone, complete and as described."
        prompt = self.prompt + (reminder if self.schema and self.attempt > 0 else "")
        said = {"system": self.system, "user": prompt}
        return [{"role": role, "content": content} for role, content in said.items() if content]

    @property
    def cost(self) -> "Cost":
        return Cost.of_call(len(self.system) + len(self.prompt), self.max_tokens or self.room)


@dataclass(frozen=True)
class Reply:
    """`text` is as it came, a refusal's included. `rejected` says why it could not be used, once that is known."""

    text: str
    outcome: Outcome
    served_model: str = ""
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    seconds: float = 0
    rejected: str | None = None

    @property
    def answer(self) -> str:
        """The text without the reasoning that some servers leave in front of it."""
        answer = self.text.rpartition("</think>")[2].strip()
        return "" if self.outcome == "refused" or answer.startswith("<think>") else answer


class Cost(NamedTuple):
    """An estimate. `completion_tokens` is the most that the answers may take, without any reasoning."""

    calls: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0

    @classmethod
    def of_call(cls, characters: int, room: int) -> "Cost":
        return cls(1, characters // CHARACTERS_A_TOKEN, room)

    @classmethod
    def total(cls, costs: Sequence["Cost"]) -> "Cost":
        return cls(*map(sum, zip(*costs)))
