"""Asking a chat model. A reply is stored by its request before anything reads it, and so is paid for once.

Where replies are kept, and who sends for the missing ones, is up to the caller's `Replies`. In a job, that is the
database, and the runner sends. Anywhere else, this process does.
"""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from contextvars import ContextVar
from dataclasses import asdict, replace
from typing import Protocol, TypeVar

from qfsdb.backends.cache import Keeper
from qfsdb.backends.chat.values import TOO_LONG_CURE, Reply, Request
from qfsdb.base.errors import ReplyError

Value = TypeVar("Value")

# Tokenizers split at least about as often as this does.
_PIECE = re.compile(r"\w+|[^\w\s]+")
_LEAST_TOKENS_A_PIECE = 0.85
# A lower count is more likely a server's made-up figure than its context.
_SMALLEST_CONTEXT = 500


class Replies(Protocol):
    def find(self, request: Request) -> Reply | None: ...

    def fetch(self, requests: Sequence[Request]) -> None:
        """Has a reply to each stored, or raises."""

    def reject(self, request: Request, reply: Reply, cause: str) -> None: ...


class OwnReplies:
    """Sent for by this process, and kept by `keeper` if there is one."""

    def __init__(self, keeper: Keeper | None = None) -> None:
        self._keeper = keeper
        self._known: dict[str, Reply] = {}

    def find(self, request: Request) -> Reply | None:
        if request.key not in self._known and self._keeper is not None:
            for key, kept in self._keeper.get("reply", [request.key]).items():
                self._known[key] = Reply(**json.loads(kept))
        return self._known.get(request.key)

    def fetch(self, requests: Sequence[Request]) -> None:
        from qfsdb.backends.chat.sender import Sender

        with closing(Sender(self)) as sender:
            for error in [each.exception() for each in list(map(sender.submit, requests))]:
                if error:
                    raise error

    def reject(self, request: Request, reply: Reply, cause: str) -> None:
        self.put(request, replace(reply, rejected=cause))

    def put(self, request: Request, reply: Reply) -> None:
        self._known[request.key] = reply
        if self._keeper is not None:
            self._keeper.put("reply", {request.key: json.dumps(asdict(reply)).encode()})

    @contextmanager
    def claimed(self, request: Request) -> Iterator[bool]:
        yield True


_replies: ContextVar[Replies | None] = ContextVar("replies", default=None)


@contextmanager
def replying_from(replies: Replies) -> Iterator[None]:
    token = _replies.set(replies)
    try:
        yield
    finally:
        _replies.reset(token)


def ask(requests: Sequence[Request], read: Callable[[Request, Reply], Value]) -> list[Value]:
    """What `read` makes of each request's reply. The missing replies are sent for together.

    If `read` raises ReplyError, so does this, and the reply stays stored as rejected: asking again gets a new one.
    """
    replies = _replies.get() or OwnReplies()
    found = [_latest(replies, request) for request in requests]
    if missing := [request for request, reply in found if reply is None]:
        replies.fetch(missing)
    values, errors = [], []
    for request, stored in found:
        reply = stored or replies.find(request)
        assert reply is not None
        try:
            _require_whole_prompt(request, reply)
            values.append(read(request, reply))
        except ReplyError as error:
            replies.reject(request, reply, str(error))
            errors.append(error)
    if errors:
        raise errors[0]
    return values


def doubts(request: Request, reply: Reply) -> tuple[str, ...]:
    """A note, if the server's count hints that it cut the prompt, but does not prove it."""
    if (counted := reply.prompt_tokens) and (_fills_context(counted) or _is_too_few(counted, request)):
        return ("by its count of tokens, the server may have cut the prompt; check the size of its context",)
    return ()


def _latest(replies: Replies, request: Request) -> tuple[Request, Reply | None]:
    while (reply := replies.find(request)) and reply.rejected:
        request = replace(request, attempt=request.attempt + 1)
    return request, reply


def _require_whole_prompt(request: Request, reply: Reply) -> None:
    """Ollama cuts a prompt that is too long, and only its count of tokens shows it."""
    if (counted := reply.prompt_tokens or 0) >= _SMALLEST_CONTEXT and _is_too_few(counted, request):
        raise ReplyError(
            f"the server read only {counted:,} tokens of a prompt of about "
            f"{request.cost.prompt_tokens:,}; {TOO_LONG_CURE}"
        )


def _fills_context(tokens: int) -> bool:
    """Contexts are powers of two, of which a server may keep one token for the reply."""
    return tokens > _SMALLEST_CONTEXT and 1 in (tokens.bit_count(), (tokens + 1).bit_count())


def _is_too_few(tokens: int, request: Request) -> bool:
    pieces = len(_PIECE.findall(f"{request.system} {request.prompt}"))
    return tokens < pieces * (1 if _fills_context(tokens) else _LEAST_TOKENS_A_PIECE)
