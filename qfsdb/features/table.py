"""A topic's features, side by side."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from qfsdb.text.parsed import Floats


@dataclass(frozen=True)
class FeatureTable:
    """`values` is float32, as stored, with a row a sentence and a column a name."""

    names: tuple[str, ...]
    values: Floats

    @classmethod
    def of(cls, groups: Iterable[Mapping[str, Floats]]) -> "FeatureTable":
        columns = [column for group in groups for column in group.items()]
        values = np.array([values for _, values in columns], dtype=np.float32, ndmin=2)
        return cls(tuple(name for name, _ in columns), np.ascontiguousarray(values.T))

    def __getitem__(self, name: str) -> Floats:
        return self.values[:, self.names.index(name)]
