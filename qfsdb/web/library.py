"""What can be asked: the user's files and the stored collections, each read once in the background and then held."""

import logging
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from threading import Event, Lock, Thread

from qfsdb.asking.pile import Pile
from qfsdb.asking.values import Answer
from qfsdb.base import progress
from qfsdb.base.errors import InputError, QfsdbError, UsageError
from qfsdb.documents.values import Document
from qfsdb.store.database import Database
from qfsdb.store.documents import topic_documents
from qfsdb.store.records import StoredCollection
from qfsdb.web import uploads

_log = logging.getLogger(__name__)

_COLLECTIONS_HELD = 2
_ANSWERS_HELD = 64
# A pile loads its models and indexes its passages at its first question. Asked here, that shows as progress.
_FIRST_QUESTION = "Who signed the agreement?"


class Reading(logging.Handler):
    """Has `progress` while a pile is read, and then `pile` or `error`. It works only while it holds `turn`."""

    def __init__(self, load: Callable[[], Pile], turn: Lock) -> None:
        super().__init__()
        self.pile: Pile | None = None
        self.error: str | None = None
        self.progress: progress.Progress | None = None
        self.ended = Event()
        self.is_dropped = False
        self.answer = lru_cache(_ANSWERS_HELD)(self._answer)
        self._turn = turn
        self._thread = Thread(target=self._read, args=[load], daemon=True)
        self._thread.start()

    def emit(self, record: logging.LogRecord) -> None:
        if record.thread == self._thread.ident:
            self.progress = getattr(record, "progress", None)

    def _read(self, load: Callable[[], Pile]) -> None:
        progress.LOGGER.addHandler(self)
        try:
            with self._turn:
                if not self.is_dropped:
                    pile = load()
                    with progress.progress("Loading the models", 1):
                        pile.answer(_FIRST_QUESTION)
                    self.pile = pile
        except QfsdbError as error:
            self.error = str(error)
        except Exception as error:
            _log.exception("reading failed: %r", error)
            self.error = f"A fault in qfsdb: {error!r}"
        finally:
            progress.LOGGER.removeHandler(self)
            self.ended.set()

    def _answer(self, question: str, words: int) -> Answer:
        with self._turn:
            if self.is_dropped or not self.pile:
                raise UsageError("the files have just changed; ask again")
            return self.pile.answer(question, words)


class Library:
    """`named` are the files and folders that the server was started with."""

    def __init__(self, database: Database, named: Sequence[Path]) -> None:
        if missing := [path for path in named if not path.exists()]:
            raise InputError(f"{missing[0]}: No such file or directory")
        self.named = list(named)
        self._database = database
        self._lock, self._turn_of_files = Lock(), Lock()
        self._files: Reading | None = None
        self._file_states: object = None
        self._collections: dict[tuple[StoredCollection, str], Reading] = {}
        progress.LOGGER.setLevel(logging.DEBUG)

    def files(self) -> Reading | None:
        """The named and the uploaded files, read again if any has changed. None if there are none."""
        with self._lock:
            paths = [*self.named, *uploads.uploaded()]
            states = list(map(uploads.file_states, paths))
            if states != self._file_states:
                self._drop_files()
                self._file_states = states
            if paths and not self._files:
                self._files = Reading(lambda: Pile(paths), self._turn_of_files)
            return self._files

    def collection(self, collection: StoredCollection, topic: str) -> Reading:
        """The documents of one topic, or with none named, of all."""
        key = collection, topic
        with self._lock:
            held = self._collections.pop(key, None)
            self._collections[key] = held or Reading(lambda: Pile.of(self._documents(*key)), Lock())
            self._collections = dict(list(self._collections.items())[-_COLLECTIONS_HELD:])
            return self._collections[key]

    def discard(self, reading: Reading) -> None:
        """Lets the next visit read again."""
        with self._lock:
            self._collections = {key: each for key, each in self._collections.items() if each is not reading}
            if reading is self._files:
                self._drop_files()

    def remove(self, names: list[str]) -> None:
        """Erases uploads and all that was made from them, once no reading or answer can still write any."""
        with self._lock:
            uploads.delete(names)
            self._drop_files()
        with self._turn_of_files:
            uploads.forget_readings()

    def _drop_files(self) -> None:
        if self._files:
            self._files.is_dropped = True
        self._files = None

    def _documents(self, collection: StoredCollection, only: str) -> list[Document]:
        """Each text once. A name that several have gets its topic in front."""
        with self._database.connect(snapshot=True) as connection:
            topics = topic_documents(connection, collection.name, only or None)
        first: dict[str, tuple[str, Document]] = {}
        for topic, documents in topics.items():
            for document in documents:
                first.setdefault(document.text, (topic, document))
        if not first:
            raise UsageError(f"{collection.name} has no documents{only and f' for a topic {only}'}")
        uses = Counter(each.id for _, each in first.values())
        return [
            each if uses[each.id] == 1 else replace(each, id=f"{of}/{each.id}") for of, each in first.values()
        ]
