"""A user's files, read once and then asked any number of questions, with no database."""

import gc
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, cached_property
from pathlib import Path
from threading import RLock

from qfsdb.asking.citing import Citer
from qfsdb.asking.memory import Memory
from qfsdb.asking.splitting import split_documents
from qfsdb.asking.values import Answer, Line
from qfsdb.backends.cache import keeping_in
from qfsdb.backends.runtime import using_threads
from qfsdb.base.arguments import Paths, as_paths, check_word_limit
from qfsdb.base.cores import cores
from qfsdb.base.errors import InputError, UsageError
from qfsdb.base.messages import listed
from qfsdb.documents.cleaning import lacks_latin, one_line, script_notes
from qfsdb.documents.files import read_documents
from qfsdb.documents.values import Document
from qfsdb.summarizers.answer.choice import choose, nearest
from qfsdb.summarizers.answer.editing import edited
from qfsdb.summarizers.answer.verdict import BROAD_PASSAGES, UNANSWERED, verdict
from qfsdb.summarizers.summary import Rewrite, Summary
from qfsdb.text.answerability import absent_words
from qfsdb.text.parsed import DocumentSet, ParsedTopic
from qfsdb.text.passage_index import PassageIndex
from qfsdb.text.passage_ranking import SHORTLIST, Ranking, rank

OtherSystem = Callable[[ParsedTopic, int], Summary]

PARTIAL = "a sentence is too long to quote whole, so … marks where it goes on"
_WORDS_A_PASSAGE = 25
_LONGEST_SHORTLIST = 200
_SCRIPT_SAMPLE = 200
_OBJECTS_A_COLLECTION = 1_000_000


class Pile:
    """`documents` holds what was read, and `skipped` says what was not. `but` is a file to leave out.

    `workers` is the most cores to use. Threads may share a pile, and take turns.
    """

    def __init__(self, paths: Paths, *, but: Path | None = None, workers: int | None = None) -> None:
        paths, memory = as_paths(paths), Memory()
        with keeping_in(memory), _collecting_rarely():
            documents, skipped = read_documents(paths, but=but, workers=workers)
            self._hold(documents, skipped, paths, memory, workers)

    @classmethod
    def of(cls, documents: Sequence[Document], workers: int | None = None) -> "Pile":
        """A pile of documents that are already read, with distinct ids."""
        pile = cls.__new__(cls)
        pile._hold(documents, (), (), Memory(), workers)
        return pile

    def _hold(
        self,
        documents: Sequence[Document],
        skipped: Sequence[str],
        paths: Sequence[Path],
        memory: Memory,
        workers: int | None,
    ) -> None:
        self.documents, self.skipped = list(documents), tuple(skipped)
        self._memory, self._lock, self._threads = memory, RLock(), workers or min(cores(), 8)
        with self._working():
            splittings = split_documents(documents)
        self.index = PassageIndex(
            [each.document for each in splittings], [each.postings for each in splittings]
        )
        if not len(self.index):
            where = listed(list(map(str, paths))) or "the documents"
            raise InputError(f"found no text in {where}: {listed(skipped) or 'no files'}")
        self._citer = Citer(self.documents, splittings, paths)
        self._foreign = [
            each.id
            for each in self.documents
            if lacks_latin(each.text[:: len(each.text) // _SCRIPT_SAMPLE + 1])
        ]

    def answer(
        self, question: str, words: int = 250, *, edit: bool = False, system: OtherSystem | None = None
    ) -> Answer:
        """Answers by `answer`, with marked edits if `edit` allows them, or else by another `system`."""
        check_word_limit(words)
        if not (question := one_line(question)):
            raise UsageError("the question is empty")
        notes = script_notes((["the question"] if lacks_latin(question) else []) + self._foreign)
        shortlist = min(max(SHORTLIST, words // _WORDS_A_PASSAGE), _LONGEST_SHORTLIST)
        ranking = cache(lambda: rank(self.index, question, shortlist))
        with self._working():
            kind = verdict(self.index, question, ranking)
            if kind == "unanswered":
                return self._declined(question, ranking(), notes)
            if system:
                lines, said = self._by_system(system, question, words, self._parsed)
            elif kind == "broad":
                lines, said = self._broad(question, words, edit)
            else:
                summary = choose(self.index, ranking(), words)
                summary = self._edited(summary, words) if edit else summary
                lines, said = self._cited(summary), summary.notes
        marked = self._citer.with_partial_marked(lines)
        if any(line.partial for line in marked):
            said = (*said, PARTIAL)
        return Answer(question, marked, (*notes, *said), self.skipped)

    @contextmanager
    def _working(self) -> Iterator[None]:
        with self._lock, keeping_in(self._memory), using_threads(self._threads):
            yield

    def _cited(self, summary: Summary) -> list[Line]:
        return [self._citer.of_sentence(line, *self.index.locate(line.index)) for line in summary.lines]

    def _declined(self, question: str, ranking: Ranking, notes: Iterable[str]) -> Answer:
        absent = tuple(absent_words(self.index, question))
        places = tuple(self._cited(nearest(self.index, ranking)))
        return Answer(question, (), (*notes, UNANSWERED), self.skipped, False, absent, places)

    # All that follows needs the parser, which takes longer to import than a question takes to answer.

    @cached_property
    def _parsed(self) -> DocumentSet:
        from qfsdb.asking.parsing import parsed

        return parsed(self.documents)

    @cached_property
    def _sample(self) -> DocumentSet:
        """All of a small pile. Of a large one, evenly spaced passages, each moved to its section's opening if near."""
        from qfsdb.asking.parsing import parsed

        index = self.index
        paragraphs: defaultdict[int, set[int | None]] = defaultdict(set)
        step = max(len(index) / BROAD_PASSAGES, 1)
        for number in range(min(len(index), BROAD_PASSAGES)):
            stretch = range(int(number * step), int((number + 1) * step))
            chosen = next((at for at in stretch if at - 1 not in index.neighbours(at)), stretch[0])
            document, passage = index.passage(chosen)
            for at in passage:
                paragraphs[int(index.document_of[chosen])] |= {
                    document.paragraphs[at],
                    document.block(at).lead_in,
                }
        return parsed(self._excerpts(paragraphs))

    def _excerpts(self, paragraphs: dict[int, set[int | None]]) -> list[Document]:
        from qfsdb.asking.parsing import excerpt

        return [excerpt(each, paragraphs.get(number, ())) for number, each in enumerate(self.documents)]

    def _by_system(
        self, system: OtherSystem, question: str, words: int, documents: DocumentSet
    ) -> tuple[list[Line], tuple[str, ...]]:
        from qfsdb.asking.parsing import topic_of

        summary = system(topic_of(question, documents), words)
        return [self._citer.of_parsed(line, documents) for line in summary.lines], summary.notes

    def _broad(self, question: str, words: int, edit: bool) -> tuple[list[Line], tuple[str, ...]]:
        from qfsdb.asking.parsing import coverage_task
        from qfsdb.summarizers.answer.system import broad_summary

        lines, notes = self._by_system(
            lambda topic, words: broad_summary(coverage_task(topic, words), edit),
            question,
            words,
            self._sample,
        )
        if len(self.index) > BROAD_PASSAGES:
            notes += (f"this summarizes {BROAD_PASSAGES} of {len(self.index):,} passages, evenly spaced",)
        return lines, notes

    def _edited(self, summary: Summary, words: int) -> Summary:
        """Parses only the quoted paragraphs and those before them, where a pronoun's antecedent may be."""
        from qfsdb.asking.parsing import parsed
        from qfsdb.summarizers.trimming import tidied

        places = {}
        paragraphs: defaultdict[int, set[int | None]] = defaultdict(set)
        for line in summary.lines:
            number, at = self.index.locate(line.index)
            document = self.index.documents[number]
            paragraph = document.paragraphs[at]
            if document.block(at).kind not in ("code", "row"):
                places[number, paragraph, line.text] = line.index
                paragraphs[number] |= {paragraph - 1, paragraph}
        documents = parsed(self._excerpts(paragraphs))
        rewrites: dict[int, Rewrite] = {}
        for number, sentence, rewrite in zip(
            documents.document_of, documents.sentences, tidied(documents, True)
        ):
            if (index := places.get((int(number), sentence.paragraph, sentence.text))) is not None:
                rewrites[index] = rewrite
        return edited(summary, rewrites, words)


@contextmanager
def _collecting_rarely() -> Iterator[None]:
    """A large pile is many small objects, and to search them for garbage is a quarter of the time to load it."""
    usual = gc.get_threshold()
    if usual[0] >= _OBJECTS_A_COLLECTION:  # another thread raised it, and will restore it
        yield
        return
    gc.set_threshold(_OBJECTS_A_COLLECTION)
    try:
        yield
    finally:
        gc.set_threshold(*usual)
