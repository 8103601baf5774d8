"""Keeps many requests in flight from one thread, under one limit, and stores each reply as it comes.

The client's own retries are off: they wait out a Retry-After for one request, while the others go on.
"""

import asyncio
import logging
import math
import os
import random
import time
from collections import Counter
from concurrent.futures import Future
from contextlib import AbstractContextManager
from dataclasses import replace
from threading import Thread
from typing import Protocol

from qfsdb.backends.chat.endpoint import Endpoint, Passing
from qfsdb.backends.chat.values import Reply, Request
from qfsdb.base.errors import EndpointError, ReplyError

_log = logging.getLogger(__name__)

REQUESTS_AT_ONCE = 32
SILENT_SECONDS = 600
FIRST_WAIT_SECONDS = 0.5
_LONGEST_BACK_OFF = 30
# How long a run waits for a rate limit to let any request through.
_PATIENCE_SECONDS = 600
_TRIES = {"busy": math.inf, "broken": 5, "unreachable": 3, "silent": 2}
_HELD_SECONDS = 0.25
_WAIT_WORTH_TELLING = 5


class Store(Protocol):
    """Called from the sender's thread."""

    def find(self, request: Request) -> Reply | None: ...

    def put(self, request: Request, reply: Reply) -> None: ...

    def claimed(self, request: Request) -> AbstractContextManager[bool]:
        """False while another process is sending the same request."""


class Sender:
    def __init__(self, store: Store) -> None:
        self.limit = math.ceil(_setting("QFSDB_CHAT_REQUESTS", REQUESTS_AT_ONCE, most=1000))
        self._silent_seconds = _setting("QFSDB_CHAT_TIMEOUT", SILENT_SECONDS, most=1_000_000)
        self._store, self._endpoint = store, Endpoint()
        self._slots = asyncio.Semaphore(self.limit)
        self._sending: dict[str, asyncio.Task[None]] = {}
        self._deadlines: set[asyncio.Timeout] = set()
        self._paused_until = self._told_until = 0.0
        self._limited_since: float | None = None
        self._stopped_by: Exception | None = None
        self._loop = asyncio.new_event_loop()
        self._thread = Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()

    def submit(self, request: Request) -> Future[None]:
        """Done when the reply is stored. It may hold a ReplyError, or any other error, which all then share."""
        return asyncio.run_coroutine_threadsafe(self._once(request), self._loop)

    def close(self) -> None:
        """Gives up the requests in flight."""
        asyncio.run_coroutine_threadsafe(self._give_up(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _give_up(self) -> None:
        others = asyncio.all_tasks() - {asyncio.current_task()}
        for task in others:
            task.cancel()
        await asyncio.gather(*others, return_exceptions=True)
        await self._endpoint.close()
        await self._loop.shutdown_asyncgens()

    async def _once(self, request: Request) -> None:
        if request.key not in self._sending:
            self._sending[request.key] = asyncio.create_task(self._settle(request))
        await self._sending[request.key]

    async def _settle(self, request: Request) -> None:
        try:
            async with self._slots:
                while not await self._store_reply(request):
                    await asyncio.sleep(_HELD_SECONDS)
        except Exception as error:
            if not isinstance(error, ReplyError):
                self._stopped_by = error
            raise
        finally:
            del self._sending[request.key]

    async def _store_reply(self, request: Request) -> bool:
        with self._store.claimed(request) as is_ours:
            if is_ours and self._store.find(request) is None:
                while (reply := await self._persist(request)).rejected:
                    self._store.put(replace(request, attempt=-1 - request.attempt), reply)  # it was paid for
                self._store.put(request, reply)
            return is_ours

    async def _persist(self, request: Request) -> Reply:
        """A request keeps its slot while it waits, so a struggling server gets fewer."""
        tries: Counter[str] = Counter()
        while True:
            while (pause := self._paused_until - time.monotonic()) > 0:
                await asyncio.sleep(pause)
            if self._stopped_by:
                raise self._stopped_by
            try:
                return await self._call(request)
            except Passing as fault:
                tries[fault.kind] += 1
                wait = self._wait_after(fault, tries[fault.kind])
            await asyncio.sleep(wait)

    async def _call(self, request: Request) -> Reply:
        """Any reply restarts every clock, since a local server may work through the requests one by one."""
        try:
            async with asyncio.timeout(self._silent_seconds) as deadline:
                self._deadlines.add(deadline)
                try:
                    reply = await self._endpoint.call(request)
                finally:
                    self._deadlines.remove(deadline)
        except TimeoutError:
            silence = f"{self._endpoint.name} was silent for {self._silent_seconds:g} s (QFSDB_CHAT_TIMEOUT)"
            raise Passing("silent", silence) from None
        self._limited_since = None
        for each in self._deadlines:
            if not each.expired():
                each.reschedule(self._loop.time() + self._silent_seconds)
        return reply

    def _wait_after(self, fault: Passing, tries: int) -> float:
        now = time.monotonic()
        if fault.kind == "busy":
            self._limited_since = self._limited_since or now
        if now + fault.wait - (self._limited_since or now) > _PATIENCE_SECONDS:
            asked = f", and asks for a wait of {fault.wait:,.0f} s" if fault.wait else ""
            raise EndpointError(f"{fault}{asked}; stored replies are kept, so run again later") from None
        if tries >= _TRIES[fault.kind]:
            kind = EndpointError if fault.kind == "unreachable" else ReplyError
            raise kind(f"{fault}; tried {tries} times") from None
        self._paused_until = max(self._paused_until, now + fault.wait)
        back_off = min(FIRST_WAIT_SECONDS * 2 ** min(tries - 1, 10), _LONGEST_BACK_OFF)
        wait = max(fault.wait, back_off * random.uniform(1, 1.25))
        if (wait > _WAIT_WORTH_TELLING or fault.kind == "silent") and now > self._told_until:
            _log.warning("%s; trying again in %.0f s", fault, wait)
            self._told_until = now + max(wait, _LONGEST_BACK_OFF)
        return wait


def _setting(name: str, default: float, most: float) -> float:
    try:
        if 0 < (value := float(os.environ.get(name) or default)) <= most:
            return value
    except ValueError:
        pass
    raise EndpointError(f"{name} must be a number above 0 and at most {most:,}")
