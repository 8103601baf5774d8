"""Small invented inputs, and the means to write them."""

import io
import json
import tarfile
import zipfile
from pathlib import Path

import docx

import qfsdb

DEMO = Path(qfsdb.__file__).parent / "demo"

# How the same text reaches us from different editors and tools.
SAVED_AS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "blank lines": lambda text: f"\n\n{text}\n \n\n".encode(),
    "nul": lambda text: text.replace("café", "ca\0fé").encode(),
    "decomposed": lambda text: text.replace("é", "e\u0301").encode(),
}


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(as_bytes(content))
    return path


def write_tree(root, files):
    for name, content in files.items():
        write(root / name, content)
    return root


def json_lines(*records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def topic_record(id="t1", **changes):
    return {"id": id, "question": "Why?", "documents": ["The café’s tea costs £5."], **changes}


def tar(files, mode="w:gz"):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode=mode) as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(as_bytes(content))
            archive.addfile(member, io.BytesIO(as_bytes(content)))
    return packed.getvalue()


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name if isinstance(name, zipfile.ZipInfo) else zipfile.ZipInfo(name), content, 8)
    return packed.getvalue()


def article(docno, text="<P>\nThe mill reopened.\n</P>", before=""):
    return f"<DOC>\n<DOCNO> {docno} </DOCNO>\n{before}\n<TEXT>\n{text}\n</TEXT>\n</DOC>\n"


def topic_entry(id, more=""):
    return (
        f"<topic>\n<num> {id} </num>\n<title> The mill  </title>\n\n"
        f"<narr>\nWhy did the\ncafé close?\n</narr>\n{more}</topic>\n\n"
    )


def word_file(*paragraphs):
    document, saved = docx.Document(), io.BytesIO()
    for style, text in paragraphs:
        document.add_paragraph(text, style)
    document.save(saved)
    return saved.getvalue()


def column(*lines, top=660, left=72, size=10):
    """Drawing commands for lines of text, one under the other. An empty string leaves a gap."""
    return "".join(
        f"BT /F {size} Tf {left} {top - 1.2 * size * n} Td ({line}) Tj ET\n"
        for n, line in enumerate(lines)
        if line
    )


_BOLD_FONT = "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica-Bold >>"
_NAMELESS_FONT = f"<< /Type /Font /Subtype /Type1 /FirstChar 32 /LastChar 126 /Widths [{'600 ' * 95}] >>"


def pdf(*pages, trailer="", page_entries="", catalog=""):
    kids = " ".join(f"{4 + 2 * n} 0 R" for n in range(len(pages)))
    objects = [
        f"<< /Type /Catalog /Pages 2 0 R {catalog} >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>",
    ]
    for n, content in enumerate(pages):
        objects.append(
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents {5 + 2 * n} 0 R {page_entries} "
            f"/Resources << /Font << /F 3 0 R /B {_BOLD_FONT} /N {_NAMELESS_FONT} >> >> >>"
        )
        objects.append(f"<< /Length {len(content)} >>\nstream\n{content}\nendstream")
    body, table = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    size = len(objects) + 1
    end = f"trailer\n<< /Size {size} /Root 1 0 R {trailer} >>\nstartxref\n{len(body)}\n%%EOF\n"
    return f"{body}xref\n0 {size}\n{table}{end}".encode("cp1252")
