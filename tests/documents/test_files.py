import gzip
import subprocess
import sys

import pytest

from qfsdb.backends.cache import keeping_in
from qfsdb.base.errors import InputError
from qfsdb.corpora.reading import read_corpora
from qfsdb.corpora.values import Reference
from qfsdb.documents import limits, processes
from qfsdb.documents.files import read_documents
from qfsdb.documents.questions import read_questions
from tests.corpora.samples import SAVED_AS, column, pdf, write, write_tree, zipped
from tests.documents.reading import LONG, read, refusal


@pytest.mark.parametrize("form", SAVED_AS)
@pytest.mark.parametrize("ending", ["TXT", "MD", "HTML", "rst", "log"])
def test_the_way_a_file_was_saved_does_not_matter(form, ending):
    saved = SAVED_AS[form]("The café’s tea\ncosts £5.\n")
    assert read(f"a.{ending}", saved).text == "The café’s tea costs £5."


@pytest.mark.parametrize("ending", ["txt", "html"])
def test_a_large_document_is_read_whole(ending):
    assert len(read(f"a.{ending}", f"{LONG}\n" * 16_000).text.split()) == 16_000 * len(LONG.split())


def test_bold_and_underlined_letters_typed_over_a_backspace_are_read_once():
    assert read("a.txt", "Never r\bru\bun\bn _\bm_\ba_\bk_\be here.").text == "Never run make here."


def test_a_pile_of_accents_is_dropped():
    assert read("a.txt", "a" + "\u0301\u0323" * 1000 + "b").text == "ab"


def test_unreadable_files_are_named_and_skipped(tmp_path):
    lock = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{'1' * 64}> /U <{'2' * 64}> >> /ID [<33> <33>]"
    faults = {
        "binary.txt": (bytes(range(256)), "not plain text"),
        "bomb.docx": (zipped({"word/document.xml": bytes(51_000_000)}), "more than the limit"),
        "bomb.md.gz": (gzip.compress(bytes(6_000_000)), "more than the limit"),
        "broken.docx": (b"PK\3\4", "damaged"),
        "broken.pdf": (b"%PDF-1.4", "damaged"),
        "empty.md": ("", "no text"),
        "locked.docx": (b"\xd0\xcf\x11\xe0", "encrypted"),
        "locked.pdf": (pdf(column("Secret."), trailer=lock), "encrypted"),
        "photo.png": (b"\x89PNG", "is a picture"),
        "scan.pdf": (pdf("0 0 99 99 re f"), "OCR"),
        "tags.html": ("<b>" * 1_000_001, "more than 1,000,000 tags"),
    }
    files = {name: content for name, (content, _) in faults.items()} | {
        "good.txt": "Fine.",
        "~$good.docx": "x",
    }
    documents, skipped = read_documents([write_tree(tmp_path / "docs", files)])
    assert [document.id for document in documents] == ["docs/good.txt"]
    for entry, (name, (_, cause)) in zip(skipped, faults.items(), strict=True):
        assert f"{name}: " in entry and cause in entry


def test_ids_are_unique_and_a_file_is_read_once(tmp_path, monkeypatch):
    monkeypatch.chdir(write_tree(tmp_path, {"a/x.txt": "A.", "b/x.txt": "B.", "c/d/y.txt": "C."}))
    documents, _ = read_documents(["a/x.txt", "b/x.txt", "c", tmp_path / "c/d/y.txt"])
    assert [document.id for document in documents] == ["a/x.txt", "b/x.txt", "c/d/y.txt"]
    with pytest.raises(InputError, match="No such file"):
        read_documents(["absent.txt"])


def test_questions(tmp_path):
    path = write(tmp_path / "q.txt", "# Mine\n1. Why?\n\n- Who  paid?\nWhy?\n2.5 tons of what?")
    assert read_questions(path) == ["Why?", "Who paid?", "2.5 tons of what?"]
    with pytest.raises(InputError, match="holds no question"):
        read_questions(write(path, "\n"))


def test_many_questions_of_one_set_of_files(tmp_path):
    folder = write_tree(tmp_path / "reports", {"a.txt": "Sold.", "b.png": "", "q.txt": "Why?\nWho?"})
    (corpus,) = read_corpora([folder], questions=folder / "q.txt")
    first, second = corpus.topics
    assert (corpus.name, corpus.format, len(corpus.skipped)) == ("reports", "files", 1)
    assert (first.id, first.question, second.id, second.question) == ("q1", "Why?", "q2", "Who?")
    assert len(first.documents) == 1 and first.documents[0] is second.documents[0]


FOLDER = {
    "mill/question.txt": "Why was\nit sold?\n",
    "mill/documents/old/a.md": "It was *old*.",
    "mill/documents/data.json": "{",
    "mill/references/ann.txt": "It was old, and nobody in the town wanted to run it.\nSo it was sold.",
    "weir/Question.TXT": "Who?",
    "weir/Documents/b.txt": "Dale.",
}


def test_a_folder_a_topic(tmp_path):
    (corpus,) = read_corpora([write_tree(tmp_path / "mine", FOLDER)])
    mill, weir = corpus.topics
    assert (corpus.name, corpus.format, mill.id, mill.question) == (
        "mine",
        "folder",
        "mill",
        "Why was it sold?",
    )
    assert [(document.id, document.text) for document in mill.documents] == [("old/a.md", "It was old.")]
    assert mill.references == (Reference("ann", FOLDER["mill/references/ann.txt"]),)
    assert "data.json" in corpus.skipped[0]
    assert read_corpora([tmp_path / "mine/weir"])[0].topics == (weir,)
    assert read_corpora([write(tmp_path / "mine.zip", zipped(FOLDER))])[0].topics == corpus.topics


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ({"dam/documents/a.txt": "A."}, "dam: has no question.txt"),
        ({"dam/question.txt": "Why?", "dam/references/a.txt": "A."}, "no documents in .*dam/documents"),
        ({"mill/question.txt": ""}, "question.txt: is empty"),
    ],
)
def test_a_topic_folder_that_lacks_a_part(tmp_path, more, message):
    with pytest.raises(InputError, match=message):
        read_corpora([write_tree(tmp_path, FOLDER | more)])


@pytest.mark.parametrize("given", [["."], ["mill"], ["mill/documents", "mill/references"], ["all.zip"]])
def test_a_topics_references_are_never_documents(tmp_path, monkeypatch, given):
    files = {"all.zip": zipped(FOLDER)} if given == ["all.zip"] else FOLDER
    monkeypatch.chdir(write_tree(tmp_path, files))
    documents, skipped = read_documents(given)
    assert {"It was old."} <= {document.text for document in documents} <= {"It was old.", "Dale."}
    assert any("holds a topic's references" in entry for entry in skipped)


def test_references_beside_no_question_are_documents(tmp_path):
    documents, _ = read_documents([write_tree(tmp_path, {"references/a.txt": "Cited."})])
    assert [(document.text, document.source) for document in documents] == [("Cited.", "a.txt")]


def test_files_are_known_by_their_content_too(tmp_path):
    files = {
        "Apache-2.0": "Licensed.",
        "download": pdf(column("Printed.")),
        "notes.md.gz": gzip.compress(b"*Packed*."),
        "page.php": "<!DOCTYPE html><p>Served.",
    }
    documents, skipped = read_documents([write_tree(tmp_path, files)])
    assert ([each.text for each in documents], skipped) == (
        ["Licensed.", "Printed.", "Packed.", "Served."],
        [],
    )


@pytest.mark.parametrize(
    ("name", "content", "text"),
    [
        ("a.html", '<meta charset="iso-8859-2"><p>Łódź'.encode("iso-8859-2"), "Łódź"),
        ("a.html", '<meta content="text/html; charset=shift_jis">東京'.encode("shift_jis"), "東京"),
        ("a.html", '<meta charset="iso-8859-1">It’s'.encode("cp1252"), "It’s"),
        ("a.html", '<meta charset="iso-8859-1">Zoë'.encode(), "Zoë"),
        ("a.txt", "Zoë’s ".encode() + "café.".encode("cp1252"), "Zoë’s café."),
        ("a.txt", "Größe: 5 m², 3 µg, CAFÉ”.".encode("cp1252"), "Größe: 5 m², 3 µg, CAFÉ”."),
        ("a.txt", "\ufeffZoë’s tea.".encode("utf-16-be"), "Zoë’s tea."),
    ],
)
def test_encodings(name, content, text):
    assert read(name, content).text == text


@pytest.mark.parametrize(
    ("text", "encoding"), [("Wałęsa", "iso-8859-2"), ("Москва", "cp1251"), ("the café’s", "mac-roman")]
)
def test_an_undeclared_code_page_is_not_guessed(text, encoding):
    assert "line 2" in refusal("a.txt", f"One.\n{text}".encode(encoding))


@pytest.mark.parametrize("encoding", ["mac-roman", "utf-16-le"])
def test_a_tables_encoding_is_not_guessed(tmp_path, encoding):
    table = write(tmp_path / "a.csv", "question,text\nWhy?,The café’s tea.\n".encode(encoding))
    with pytest.raises(InputError, match=r"a\.csv: .*save it as UTF-8"):
        read_corpora([table])


class Shelf:
    def __init__(self):
        self.kept = {}

    def get(self, kind, keys):
        return {key: self.kept[key] for key in keys if key in self.kept}

    def put(self, kind, results):
        self.kept.update(results)


def test_only_new_and_changed_files_are_read_again(tmp_path, monkeypatch):
    names, read_all = [], processes.read_all
    monkeypatch.setattr(
        processes, "read_all", lambda files, *rest: names.extend(dict(files)) or read_all(files, *rest)
    )
    write_tree(tmp_path, {"a.md": "# A\nOne:\n- two", "b.txt": "B.", "empty.txt": ""})
    with keeping_in(Shelf()):
        first = read_documents([tmp_path])
        assert read_documents([tmp_path]) == first
        documents, _ = read_documents([write_tree(tmp_path, {"b.txt": "Changed.", "c.txt": "C."})])
    assert names == ["a.md", "b.txt", "empty.txt", "b.txt", "c.txt"]
    assert [each.text for each in documents] == ["A\nOne:\ntwo", "Changed.", "C."]


def test_a_file_that_takes_too_long_is_refused_and_tried_again(tmp_path, monkeypatch):
    write_tree(tmp_path, {"a.pdf": pdf(column("Slow.")), "b.pdf": pdf(column("Too."))})
    with keeping_in(Shelf()):
        monkeypatch.setattr(limits, "SECONDS", 0)
        documents, skipped = read_documents([tmp_path], workers=1)
        assert not documents and [entry.count("takes more than 0 seconds") for entry in skipped] == [1, 1]
        monkeypatch.undo()
        assert [each.text for each in read_documents([tmp_path])[0]] == ["Slow.", "Too."]


def test_listing_and_recalling_import_no_reader():
    code = "import sys, qfsdb.documents.files; print(*{'lxml', 'numpy', 'pypdfium2', 'markdown_it'} & {*sys.modules})"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout == b"\n"
