"""Reads Markdown as CommonMark, with GitHub's tables and struck text."""

import re
from functools import cache
from html import escape

from markdown_it import MarkdownIt
from markdown_it.token import Token

from qfsdb.documents.cleaning import word_set
from qfsdb.documents.html.tree import read_tree
from qfsdb.documents.html.visible import parse, remove_furniture, remove_unseen
from qfsdb.documents.limits import Refusal
from qfsdb.documents.outline import Outline

_FRONT_MATTER = re.compile(r"\s*(---|\+\+\+) *\n([\w-]+ *[:=].{0,20000}?)\n\1 *(\n|$)", re.DOTALL)
_FRONT_MATTER_TITLE = re.compile(r"^title *[:=](.*)", re.MULTILINE)
_TAG = re.compile(r"<(/?)([A-Za-z][\w-]*)[^<>]*>")
_NEED_NO_END = word_set("br hr img input wbr source col p li td th tr dd dt div a")
_NOTE = re.compile(r"^\[\^[^\]\s]{1,40}\]:", re.MULTILINE)
_NOTE_MARK = re.compile(r"\[\^[^\]\s]{1,40}\]")
# Unless it is closed, each of these would take the rest of the file with it.
_SWALLOWING = {"!--": "-->"} | {rf"{tag}\b": f"</{tag}" for tag in ("script", "style", "pre", "textarea")}
_NOTE_START, _LESS_THAN = "\ufdd0", "\ufdd1"  # Unicode sets these aside for a program's own use
_DEEPEST = 100


def read_markdown(source: str, outline: Outline) -> None:
    if front := _FRONT_MATTER.match(source):
        source = "\n" * front[0].count("\n") + source[front.end() :]
        if stated := _FRONT_MATTER_TITLE.search(front[2]):
            outline.title = stated[1].strip().strip("\"'")
    marks = {note[:-1] for note in _NOTE.findall(source)}
    source = _NOTE_MARK.sub(lambda mark: "" if mark[0] in marks else mark[0], _NOTE.sub(_NOTE_START, source))
    for opening, closing in _SWALLOWING.items():
        if not re.search(closing, source, re.IGNORECASE):
            source = re.sub(rf"<(?={opening})", _LESS_THAN, source, flags=re.IGNORECASE)
    tokens = _parser().parse(source)
    if any(token.level >= _DEEPEST - 1 for token in tokens):  # the parser would leave out what is deeper
        raise Refusal("its lists or quotations are nested too deeply")
    _show_stray_tags(tokens)
    for token in tokens:
        if token.map:
            token.attrSet("data-line", token.map[0] + 1 + (token.type == "fence"))
    root = parse(_parser().renderer.render(tokens, _parser().options, {}).replace(_LESS_THAN, "&lt;"))
    for code in root.iterfind(".//pre/code[@data-line]"):
        code.getparent().set("data-line", code.get("data-line"))
    for paragraph in root.iter("p") if marks else ():
        if (paragraph.text or "").startswith(_NOTE_START):
            paragraph.set("class", "footnote")
            for node in paragraph.iter():
                node.text, node.tail = (
                    (text or "").replace(_NOTE_START, "\u2028") for text in (node.text, node.tail)
                )
    remove_unseen(root)
    remove_furniture(root)
    read_tree(root, outline, lines="data-line")


@cache
def _parser() -> MarkdownIt:
    return MarkdownIt("commonmark", {"maxNesting": _DEEPEST}).enable(["table", "strikethrough"])


def _show_stray_tags(tokens: list[Token]) -> None:
    """A tag that nothing closes, as in "set the <title> first", is the writer's text."""
    inline = [child for token in tokens for child in token.children or () if child.type == "html_inline"]
    markup = " ".join(token.content for token in [*tokens, *inline] if token.type.startswith("html_"))
    closed = _NEED_NO_END | {name.lower() for slash, name in _TAG.findall(markup) if slash}
    for token in [*inline, *(token for token in tokens if token.type == "html_block")]:
        token.content = _TAG.sub(
            lambda tag: tag[0] if tag[2].lower() in closed else escape(tag[0]), token.content
        )
