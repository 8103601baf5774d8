"""ROUGE (Lin 2004), under two conventions.

ROUGE-1.5.5 as NIST ran it (`-n 4 -w 1.2 -m -2 4 -u -f A -p 0.5`): hits are summed over references; recall
divides by the references' summed sizes, precision by the summary's size once for each reference. Values are
rounded to five places, and F1 comes from the rounded ones. A jackknifed score is the mean over each set that
leaves one reference out.

The rouge-score package (`-best`): its own tokens and stems, and the one reference with the highest F1.
"""

import re
from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import islice
from typing import NamedTuple

from qfsdb.errors import UsageError
from qfsdb.evaluation import kernels
from qfsdb.evaluation.lexicon import Lexicon, Texts
from qfsdb.evaluation.metrics import METRICS, rouge_metric
from qfsdb.evaluation.position import PlacedGrams
from qfsdb.evaluation.tokens import rouge_score_stem, stem

_MOST_REMEMBERED_WORDS = 1 << 18
_GRAMS = {"1": 1, "2": 2, "3": 3, "4": 4, "su4": kernels.SKIP_BIGRAMS}
_PERL_SUBSEQUENCES = {"l": kernels.UNION_LCS, "w": kernels.WEIGHTED_LCS}
_BEST_SUBSEQUENCES = {"l": kernels.WHOLE_LCS, "lsum": kernels.UNION_LCS}

_Overlaps = list[list[float]]


class Score(NamedTuple):
    recall: float
    precision: float
    f1: float


class Scorer:
    """Scores any number of summaries against one topic's references. In both, a line is a sentence.

    With `exceptions=False`, stems are those of a ROUGE-1.5.5 whose exception database is empty.
    """

    def __init__(self, references: Sequence[str], *, stemming: bool = True, exceptions: bool = True) -> None:
        if isinstance(references, str) or len(references) == 0:
            raise UsageError("ROUGE needs a list of one or more reference summaries")
        self._references = tuple(references)
        self._stemming = stemming
        self._exceptions = exceptions
        self._prepared: dict[bool, _References] = {}
        self._placed: dict[tuple[str, bool], PlacedGrams] = {}

    def score(self, summary: str, metrics: Sequence[str] = METRICS) -> dict[str, Score]:
        """The summary is scored whole: `cut` it to the word limit first."""
        return self._score(summary, metrics, jackknife=len(self._references) > 1)

    def score_humans(self, words: int) -> dict[str, Score] | None:
        """The mean score of each reference, cut to `words`, against the others. None if it has no others.

        That already leaves one out, so a jackknifed metric and its pooled twin are equal.
        """
        if len(self._references) < 2:
            return None
        scores = []
        for at, reference in enumerate(self._references):
            others = self._references[:at] + self._references[at + 1 :]
            scorer = Scorer(others, stemming=self._stemming, exceptions=self._exceptions)
            scores.append(scorer._score(cut(reference, words), METRICS, jackknife=False))
        return {name: _mean([score[name] for score in scores]) for name in METRICS}

    def _score(self, summary: str, metrics: Sequence[str], jackknife: bool) -> dict[str, Score]:
        encoded: dict[bool, Texts] = {}
        counted: dict[tuple[bool, str], _Overlaps] = {}
        scores = {}
        for name in metrics:
            measure, convention = rouge_metric(name)
            best = convention == "best"
            references = self._prepared.get(best) or self._prepare(best)
            if best not in encoded:
                encoded[best] = references.encode([summary])
            if (best, measure) not in counted:
                counted[best, measure] = references.overlaps(encoded[best], measure)
            overlaps = counted[best, measure]
            if best:
                scores[name] = _best(overlaps)
                continue
            sets = _reference_sets(len(overlaps), jackknife and convention != "pooled")
            totals = [[sum(column) for column in zip(*[overlaps[at] for at in kept])] for kept in sets]
            if convention == "position":
                keys = kernels.gram_keys(encoded[best].tokens, _GRAMS[measure])
                for total, hits in zip(totals, self._place(measure, jackknife).hits(keys)):
                    total[0] = hits
            scores[name] = _mean([_pooled(*total, measure) for total in totals])
        return scores

    def _prepare(self, best: bool) -> "_References":
        if not self._stemming:
            stemmer: Callable[[str], str] = str
        elif best:
            stemmer = rouge_score_stem
        else:
            stemmer = stem if self._exceptions else _regular_stem
        self._prepared[best] = _References(self._references, _shared_lexicon(stemmer), best)
        return self._prepared[best]

    def _place(self, measure: str, jackknife: bool) -> PlacedGrams:
        if (measure, jackknife) not in self._placed:
            texts = self._prepared[False].texts.split()
            keys = [kernels.gram_keys(tokens, _GRAMS[measure]) for tokens in texts]
            self._placed[measure, jackknife] = PlacedGrams(keys, _reference_sets(len(keys), jackknife))
        return self._placed[measure, jackknife]


def cut(text: str, words: int) -> str:
    """The text up to the end of its first `words` words, a word being a run of non-blank characters."""
    if words <= 0:
        return ""
    last_and_next = list(islice(re.finditer(r"\S+", text), words - 1, words + 1))
    return text[: last_and_next[0].end()] if len(last_and_next) == 2 else text


class _References:
    """The references as one convention reads them."""

    def __init__(self, texts: Sequence[str], lexicon: Lexicon, best: bool) -> None:
        self._lexicon = lexicon
        self._best = best
        self.texts = self.encode(texts)

    def encode(self, texts: Sequence[str]) -> Texts:
        if self._best:
            # rouge-score lowers by Unicode's rules, which take just these two letters into ASCII.
            texts = [text.replace("\u0130", "i ").replace("\u212a", "k") for text in texts]
        return self._lexicon.encode(texts)

    def overlaps(self, summary: Texts, measure: str) -> _Overlaps:
        if measure in _GRAMS:
            return kernels.gram_overlaps(summary.tokens, *self.texts, _GRAMS[measure]).tolist()
        kind = (_BEST_SUBSEQUENCES if self._best else _PERL_SUBSEQUENCES)[measure]
        return kernels.lcs_overlaps(summary.tokens, summary.line_starts, *self.texts, kind).tolist()


_regular_stem = partial(stem, exceptions=False)
_lexicons: dict[Callable[[str], str], Lexicon] = {}


def _shared_lexicon(stemmer: Callable[[str], str]) -> Lexicon:
    """One for the whole process, so that a word is stemmed once; begun afresh before it gets large."""
    if stemmer not in _lexicons or len(_lexicons[stemmer].words) > _MOST_REMEMBERED_WORDS:
        _lexicons[stemmer] = Lexicon(stemmer)
    return _lexicons[stemmer]


@cache
def _reference_sets(count: int, jackknife: bool) -> list[list[int]]:
    if not jackknife:
        return [list(range(count))]
    return [[at for at in range(count) if at != left_out] for left_out in range(count)]


def _pooled(hits: float, reference_size: float, summary_size: float, measure: str) -> Score:
    if not hits:
        return Score(0.0, 0.0, 0.0)
    root = 1 / kernels.RUN_POWER if measure == "w" else 1
    recall, precision = round((hits / reference_size) ** root, 5), round((hits / summary_size) ** root, 5)
    return Score(recall, precision, round(_f1(recall, precision), 5))


def _best(overlaps: _Overlaps) -> Score:
    best = (0.0, 0.0, 0.0)
    for hits, reference_size, summary_size in overlaps:
        if hits:
            recall, precision = hits / reference_size, hits / summary_size
            if (f1 := _f1(recall, precision)) > best[2]:
                best = (recall, precision, f1)
    return Score(*best)


def _f1(recall: float, precision: float) -> float:
    return 2 * precision * recall / (precision + recall) if precision + recall else 0.0


def _mean(scores: list[Score]) -> Score:
    return scores[0] if len(scores) == 1 else Score(*[sum(values) / len(scores) for values in zip(*scores)])
