"""Ways to restate a value a sentence so that it means the same in a memo and in a library."""

from dataclasses import dataclass

import numpy as np

from qfsdb.text.parsed import DocumentSet, Floats, Integers, memoized

# Half the width of a passage, in words: sentences differ too much in length to count in them.
RADII = {"near": 40, "passage": 150, "section": 500}


@dataclass(frozen=True)
class Window:
    """Sentence i sees the sentences of its document from `starts[i]` up to `ends[i]`, itself included."""

    starts: Integers
    ends: Integers
    words: Integers

    def total(self, values: Floats | Integers) -> Floats:
        running = np.concatenate([[0.0], np.cumsum(values, dtype=np.float64)])
        return running[self.ends] - running[self.starts]

    def mean(self, values: Floats) -> Floats:
        """Weighted by words, so that a run of `Yes.` does not dilute a passage."""
        return self.total(values * self.words) / np.maximum(self.total(self.words), 1)


@memoized
def windows(documents: DocumentSet) -> dict[str, Window]:
    """One for each of `RADII`; `before`, the passage that leads up to a sentence; and its `document`."""
    words = documents.word_counts
    middles = np.cumsum(words) - words / 2
    first, last = documents.bounds[documents.document_of], documents.bounds[documents.document_of + 1]

    def window(back: float, ahead: float) -> Window:
        starts = np.maximum(np.searchsorted(middles, middles - back), first)
        return Window(starts, np.minimum(np.searchsorted(middles, middles + ahead, "right"), last), words)

    around = {name: window(radius, radius) for name, radius in RADII.items()}
    return {**around, "before": window(RADII["passage"], 0), "document": Window(first, last, words)}


def standardized(values: Floats) -> Floats:
    """Mean 0 and deviation 1; all 0 if the values are equal but for rounding."""
    if not len(values) or values.std() < 1e-6:
        return np.zeros(len(values))
    return (values - values.mean()) / values.std()


def share_of_best(values: Floats) -> Floats:
    return values / max(values.max(initial=0), 1e-9)
