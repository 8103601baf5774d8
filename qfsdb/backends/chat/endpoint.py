"""One call to an OpenAI-compatible endpoint, and what its answer or its error means.

The key is read here and nowhere else. Whatever a server says has the key taken out before it goes further.
"""

import math
import os
import re
import time
from dataclasses import replace
from email.utils import mktime_tz, parsedate_tz
from typing import Any, Literal
from urllib.parse import urlsplit

import openai

from qfsdb.backends.chat.values import TOO_LONG_CURE, Outcome, Reply, Request
from qfsdb.base.errors import EndpointError, ReplyError
from qfsdb.documents.cleaning import clean, one_line

_CONNECT_SECONDS = 10
_SHORTEST_SECRET = 8  # local servers are given keys like "ollama", which are also words
_QUOTED_CHARACTERS = 300
_LOOPBACK = re.compile(r"localhost|127\.[\d.]+|::1|0\.0\.0\.0")
_TOO_LONG = re.compile(
    r"context[ _](length|size|window)|(prompt|input).{0,40}too (long|large)|max.model.len|request too large",
    re.I,
)
_NO_SUCH_MODEL = re.compile(
    r"model.{0,200}(not found|not exist|not a valid|not available)|(unknown|invalid|no such) model"
    r"|not a valid model|is pinned to|repository not found",
    re.I,
)
_FILTERED = re.compile(r"content_(filter|policy)|moderation", re.I)


class Passing(Exception):
    """A fault after which the request may be sent again, no sooner than in `wait` seconds."""

    def __init__(
        self, kind: Literal["busy", "unreachable", "silent", "broken"], cause: str, wait: float = 0
    ) -> None:
        super().__init__(cause)
        self.kind, self.wait = kind, wait


class Endpoint:
    """The one that OPENAI_BASE_URL names. It learns which options each model refuses."""

    def __init__(self) -> None:
        url, self._key = (os.environ.get(name, "").strip() for name in ("OPENAI_BASE_URL", "OPENAI_API_KEY"))
        self.name, host = _place(url)
        if not re.fullmatch("[!-~]*", self._key):
            raise EndpointError("OPENAI_API_KEY holds a space or a character that no key has")
        # Neither a redirect nor, for a local server, a proxy may take the text anywhere else.
        transport = openai.DefaultAsyncHttpxClient(
            follow_redirects=False, trust_env=not _LOOPBACK.fullmatch(host)
        )
        self._client = openai.AsyncOpenAI(
            base_url=url,
            api_key=self._key or "none",
            max_retries=0,
            timeout=openai.Timeout(None, connect=_CONNECT_SECONDS),
            http_client=transport,
        )
        self._refused: set[tuple[str, str]] = set()
        self._reasoning: set[str] = set()

    async def close(self) -> None:
        await self._client.close()

    async def call(self, request: Request) -> Reply:
        """Raises Passing, ReplyError, or EndpointError if no request can succeed."""
        body, started = self._body(request), time.perf_counter()
        try:
            response = await self._client.chat.completions.with_raw_response.create(**body)
        except openai.APIConnectionError as error:
            # By name, since the client's releases differ in their HTTP library.
            cause = type(error.__cause__).__name__
            said = self._quoted(str(error.__cause__ or error) or cause)
            if cause in ("ConnectError", "ConnectTimeout", "ProxyError"):
                raise Passing(
                    "unreachable", f"cannot reach {self.name} ({said}); check OPENAI_BASE_URL"
                ) from None
            raise Passing("broken", f"{self.name} dropped the connection ({said})") from None
        except openai.APIStatusError as error:
            status, said = error.status_code, error.response.text
            if status in (400, 403) and _FILTERED.search(said):
                return Reply(self._quoted(_message(error)), "refused", seconds=time.perf_counter() - started)
            if status in (400, 422) and (option := _refused_option(body, said)):
                self._refused.add((request.model, option))
                return await self.call(request)
            raise self._fault(request, error) from None
        try:
            reply, reasoned = self._reply(response.http_response.json(), time.perf_counter() - started)
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            said = self._quoted(response.http_response.text)
            if _TOO_LONG.search(said):
                raise _too_long(request, said) from None
            raise Passing(
                "broken", f"{self.name} sent something other than a chat completion: {said}"
            ) from None
        if reasoned and not request.max_tokens:
            self._reasoning.add(request.model)
            if reply.outcome == "cut off" and "max_tokens" in body:
                return replace(reply, rejected="its reasoning took the room meant for the answer")
        return reply

    def _body(self, request: Request) -> dict[str, Any]:
        model = request.model
        body: dict[str, Any] = {"model": model, "messages": request.messages}
        if request.temperature is not None:
            body["temperature"] = request.temperature
        # OpenAI's reasoning models take only the newer name for the limit, and some servers only the older.
        if (model, "max_tokens") in self._refused:
            body |= {"max_completion_tokens": request.max_tokens} if request.max_tokens else {}
        elif request.max_tokens or model not in self._reasoning:
            body["max_tokens"] = request.max_tokens or request.room
        if request.schema and (model, "response_format") not in self._refused:
            schema = {"name": "answer", "strict": True, "schema": request.schema}
            body["response_format"] = {"type": "json_schema", "json_schema": schema}
        return body

    def _reply(self, completion: Any, seconds: float) -> tuple[Reply, bool]:
        """The reply, and whether the model reasoned before it."""
        choice, usage = completion["choices"][0], completion.get("usage") or {}
        message, finish = choice["message"], choice.get("finish_reason")
        content = message.get("content") or message.get("refusal") or ""
        if isinstance(content, list):
            content = "".join(part.get("text", "") for part in content)
        if finish == "error" or not isinstance(content, str):
            raise ValueError
        outcome: Outcome = "cut off" if finish == "length" else "complete"
        if message.get("refusal") or finish == "content_filter":
            outcome = "refused"
        counts = [usage.get(name) for name in ("prompt_tokens", "completion_tokens")]
        read, written = (each if type(each) is int and 0 <= each < 2**31 else None for each in counts)
        served = self._quoted(str(completion.get("model") or ""))
        reply = Reply(self._without_key(clean(content)), outcome, served, read, written, seconds)
        reasoned = (
            (usage.get("completion_tokens_details") or {}).get("reasoning_tokens")
            or message.get("reasoning_content")
            or message.get("reasoning")
            or "think>" in content
        )
        is_empty = outcome == "complete" and not reply.answer
        return replace(reply, outcome="empty") if is_empty else reply, bool(reasoned)

    def _fault(self, request: Request, error: openai.APIStatusError) -> Exception:
        status, whole = error.status_code, error.response.text[:10_000]
        said = f"HTTP {status}: {self._quoted(_message(error))}"
        if status in (401, 403):
            cure = "check OPENAI_API_KEY" if self._key else "set OPENAI_API_KEY"
            return EndpointError(f"{self.name} refused the key for {request.model} ({said}); {cure}")
        if status == 402 or "insufficient_quota" in whole:
            return EndpointError(f"the account at {self.name} has no credit left ({said})")
        if status == 413 or _TOO_LONG.search(whole):
            return _too_long(request, said)
        if status == 429:
            return Passing(
                "busy", f"{self.name} is limiting requests ({said})", _wait(error.response.headers)
            )
        if status < 400 or status in (404, 405) or (status <= 500 and _NO_SUCH_MODEL.search(whole)):
            return EndpointError(
                f"{self.name} does not serve the model {request.model!r} ({said}); "
                "check the name, and that OPENAI_BASE_URL ends as the server expects, usually in /v1"
            )
        if status in (408, 409) or status >= 500:
            return Passing("broken", f"{self.name} failed ({said})", _wait(error.response.headers))
        if error.param in ("temperature", "model", "max_tokens", "max_completion_tokens"):
            return EndpointError(f"{request.model} does not take this {error.param} ({said}); set another")
        return ReplyError(f"{self.name} refused the request ({said})")

    def _quoted(self, said: str) -> str:
        """Servers quote a wrong key, whole or with its middle starred."""
        start = self._without_key(said)[: 2 * _QUOTED_CHARACTERS]
        return re.sub(r"\S*\*{3}\S*", "[key]", one_line(start))[:_QUOTED_CHARACTERS]

    def _without_key(self, text: str) -> str:
        return text.replace(self._key, "[key]") if len(self._key) >= _SHORTEST_SECRET else text


def _place(url: str) -> tuple[str, str]:
    """The URL without any password or query, and its host."""
    if not url:
        raise EndpointError(
            "no chat endpoint is named: set OPENAI_BASE_URL, such as http://localhost:11434/v1 for Ollama, "
            "and OPENAI_API_KEY if it needs one"
        )
    try:
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and url.isprintable():
            return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}", parts.hostname
    except ValueError:
        pass
    raise EndpointError("OPENAI_BASE_URL is not a URL such as http://localhost:11434/v1")


def _message(error: openai.APIStatusError) -> str:
    body = error.body
    said = (body.get("message") or body.get("detail")) if isinstance(body, dict) else body
    return str(said or error.response.text or error.response.reason_phrase)


def _refused_option(body: dict[str, Any], said: str) -> str | None:
    """One that the request can do without. A schema is in the prompt too."""
    if _TOO_LONG.search(said):
        return None
    if "max_tokens" in body and "max_completion_tokens" in said:
        return "max_tokens"
    return (
        "response_format"
        if "response_format" in body and re.search("response_format|json_schema", said)
        else None
    )


def _too_long(request: Request, said: str) -> ReplyError:
    size = f"about {request.cost.prompt_tokens:,} tokens"
    return ReplyError(f"a prompt of {size} does not fit {request.model}; {TOO_LONG_CURE} ({said})")


def _wait(headers: Any) -> float:
    """The seconds that Retry-After asks for. It holds a number or a date."""
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        try:
            if not math.isnan(seconds := float(headers.get(name, "")) * unit):
                return max(seconds, 0)
        except ValueError:
            if date := parsedate_tz(headers.get(name, "")):
                return max(mktime_tz(date) - time.time(), 0)
    return 0
