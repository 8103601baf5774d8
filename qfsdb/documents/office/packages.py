"""Opens the zip files that office documents and e-books are, within the limits."""

import io
import posixpath
import zipfile
import zlib
from collections.abc import Mapping
from urllib.parse import unquote

from lxml import etree

from qfsdb.documents import limits
from qfsdb.documents.limits import Refusal

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_BROKEN = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError, KeyError)


class Package:
    def __init__(self, data: bytes, kind: str) -> None:
        self.damaged = Refusal(f"damaged, or not {kind}")
        if data.startswith(_COMPOUND_FILE):
            raise Refusal(f"encrypted, or in an old format; save it as {kind} without a password")
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        except _BROKEN as error:
            raise self.damaged from error
        self.names = dict.fromkeys(self._zip.namelist()).keys()
        self._unpacked = 0

    def read(self, name: str) -> bytes:
        try:
            self._unpacked += self._zip.getinfo(name).file_size
            if self._unpacked > limits.TEXT_BYTES:
                raise Refusal(f"unpacks to more than the limit of {limits.megabytes(limits.TEXT_BYTES)}")
            with self._zip.open(name) as part:
                return part.read(limits.TEXT_BYTES)
        except _BROKEN as error:
            raise self.damaged from error

    def xml(self, name: str) -> etree._Element:
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
        try:
            root = etree.fromstring(self.read(name), parser)
        except etree.XMLSyntaxError as error:
            raise self.damaged from error
        etree.strip_elements(root, etree.Entity, with_tail=False)
        return root

    def links(self, part: str) -> dict[str, str]:
        """The parts that an Office file's part refers to, by the ids of its links."""
        folder, name = posixpath.split(part)
        listing = f"{folder}/_rels/{name}.rels"
        links = self.xml(listing) if listing in self.names else ()
        return {
            link.get("Id"): beside(part, link.get("Target", ""))
            for link in links
            if link.get("TargetMode") != "External"
        }

    def stated_title(self, part: str) -> str:
        title = self.xml(part).findtext(".//{*}title", "") if part in self.names else ""
        return "" if title == "Word Document" else title

    def repacked(self, changed: Mapping[str, etree._Element]) -> bytes:
        """The package with some parts changed, and without its pictures."""
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as target:
            for name in self.names:
                if name in changed:
                    target.writestr(name, etree.tostring(changed[name], encoding="utf-8"))
                elif name:
                    target.writestr(
                        name, self.read(name) if name.endswith((".xml", ".rels", "mimetype")) else b""
                    )
        return packed.getvalue()


def beside(part: str, link: str) -> str:
    """The name of the part that a link in another part points to."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(part), unquote(link))).lstrip("/")
