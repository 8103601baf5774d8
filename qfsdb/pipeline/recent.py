"""A cache whose limit is on the weight of its values."""

from collections import OrderedDict
from collections.abc import Callable, Hashable, Sequence
from typing import Any, TypeVar

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")

_BYTES_AN_ENTRY = 500


class Recent:
    """Drops the least recently used values once their weight passes a limit, but always keeps the last few."""

    def __init__(self, limit: float, keep: int = 4) -> None:
        self._limit, self._keep = limit, keep
        self._entries: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()
        self._weight = 0

    def get(
        self, key: Hashable, load: Callable[[], Value], weigh: Callable[[Value], int] = lambda _: 0
    ) -> Value:
        return self.many([key], lambda _: [load()], weigh)[0]

    def many(
        self,
        keys: Sequence[Key],
        load: Callable[[list[Key]], Sequence[Value]],
        weigh: Callable[[Value], int] = lambda _: 0,
    ) -> list[Value]:
        """A value for each key. One call of `load` gets all that are missing."""
        found = {key: self._entries[key] for key in keys if key in self._entries}
        if missing := [key for key in dict.fromkeys(keys) if key not in found]:
            loaded = zip(missing, load(missing), strict=True)
            found |= {key: (value, weigh(value) + _BYTES_AN_ENTRY) for key, value in loaded}
        for key, entry in found.items():
            self._weight += entry[1] - self._entries.pop(key, (None, 0))[1]
            self._entries[key] = entry
        while self._weight > self._limit and len(self._entries) > self._keep:
            self._weight -= self._entries.popitem(last=False)[1][1]
        return [found[key][0] for key in keys]
