"""Reads an EPUB, which is a zip of web pages, in the order of its spine."""

import re

from qfsdb.documents.decoding import decode_markup
from qfsdb.documents.html.tree import read_tree
from qfsdb.documents.html.visible import parse, remove_furniture, remove_unseen
from qfsdb.documents.limits import Refusal
from qfsdb.documents.office.packages import Package, beside
from qfsdb.documents.outline import Outline

# XHTML may close these at once, which in HTML would leave them open to the end of the page.
_EMPTY = re.compile(r"<(title|script|style|textarea|iframe)\b[^<>]*/>")


def read_epub(data: bytes, outline: Outline) -> None:
    package = Package(data, "an EPUB")
    roots = package.xml("META-INF/container.xml").xpath("//*[local-name()='rootfile']/@full-path")
    if not roots:
        raise package.damaged
    book = package.xml(roots[0])
    outline.title = book.findtext(".//{*}title", "")
    items = {item.get("id"): item for item in book.iter("{*}item")}
    spine = [items[each.get("idref")] for each in book.iter("{*}itemref") if each.get("idref") in items]
    pages = [
        beside(roots[0], item.get("href", "")) for item in spine if "nav" not in item.get("properties", "")
    ]
    if "META-INF/encryption.xml" in package.names:
        locked = package.xml("META-INF/encryption.xml").xpath("//@URI")
        if not set(pages).isdisjoint(beside("", name) for name in locked):
            raise Refusal("encrypted; use a copy without copy protection")
    sheets = {name: decode_markup(package.read(name)) for name in package.names if name.endswith(".css")}
    for page in dict.fromkeys(pages):
        if page not in package.names:
            outline.losses.append(f"its part {page} is missing")
            continue
        root = parse(_EMPTY.sub("", decode_markup(package.read(page))))
        remove_unseen(
            root, "\n".join(sheets.get(beside(page, link), "") for link in root.xpath("//link/@href"))
        )
        remove_furniture(root)
        read_tree(root, outline)
