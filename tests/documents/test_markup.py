"""HTML, Markdown, EPUB, and the markup languages that pandoc converts."""

import pytest

from tests.corpora.samples import write, zipped
from tests.documents.reading import read, read_with_loss, refusal, shape

PAGE = """<!DOCTYPE html><title>The mill</title><style>p {}</style><header>Site</header><nav>Home</nav>
<div class='sidebar'>Ads</div><form><article><header><h1>History</h1></header><!-- note -->
<p>It was <b>so</b>ld
to<br>him &amp; &lt;script&gt;.<sup>[1]</sup><p hidden>No<p>Yes<br>Run:
<pre>code()</pre><ul><li>flour<ul><li>rye</ul><li>bread<p>It is white.</ul>
<h2>Fares</h2><table><caption>Refunds</caption><tr><th>Ticket<th>Refund<tr><td>Flex<td>50%</table>
</article></form><script>run()</script><footer>End</footer>"""
STORY = "The weir was shut when divers found a hole in it."


def test_html():
    document = read("a.html", PAGE)
    assert document.title == "The mill"
    assert shape(document) == [
        *("# History", "It was sold to him & <script>.", "Yes", "Run:", "$ code() <3"),
        *("- flour <3", "- rye <5", "- bread <3", "It is white. <7"),
        *("## Fares", "Refunds", "| Ticket: Flex; Refund: 50% <10"),
    ]
    assert (document.blocks[1].line, document.blocks[-1].section) == (3, ("History", "Fares"))


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("10<sup>6</sup>, 10<sup>-3</sup>, e<sup>x+1</sup>, CO<sub>2</sub>", "10⁶, 10⁻³, e^(x+1), CO₂"),
        ("10<span style='vertical-align: super'>6</span> on the 1<sup>st</sup>", "10⁶ on the 1st"),
        ("12<sup><a href='#n'>3</a></sup> of 40<a href='#m'><sup>4</sup></a> died", "12 of 40 died"),
        ("<math><mfrac><mi>a</mi><mrow><mi>b</mi><mo>+</mo><mn>1</mn></mrow></mfrac></math>", "a/(b+1)"),
        ("<del>9</del><s>8</s><span style='text-decoration:line-through'>7</span><ins>4</ins>", "4"),
        ("<style>/* } */ .a, #b {display: none}</style><p class=a>No<p id=b>No<p>Yes", "Yes"),
        ("<style>@media print {.a {display: none}}</style><p class=a>Yes", "Yes"),
        ("<style>.a {display: none} .a.open {display: block}</style><p class='a open'>Yes", "Yes"),
        ("<p style='color: #FFF'>No<p>Yes", "Yes"),
        ("<div style='background: navy'><p style='color: white'>Yes</div>", "Yes"),
        (f"<main hidden>Wait.</main><main>{STORY}</main>", STORY),
        (f"<section hidden=until-found>{STORY}</section>", STORY),
        (f"<div class='page sidebar'>{STORY}</div>", STORY),
        (f"<div class='with-footer'>{STORY}</div><div class=footer>All rights.</div>", STORY),
        (f"<header><h1>Weir</h1></header><main>{STORY}</main>", f"Weir\n{STORY}"),
        (f"<ul>{'<li><a href=#a>Part</a>' * 3}</ul>{STORY}", STORY),
        (f"<body>One.</body></html>{STORY}", f"One.{STORY}"),
        ("<div><font>Line." * 900, "\n".join(["Line."] * 900)),
    ],
    ids=lambda value: value[:30],
)
def test_what_a_page_shows(html, text):
    assert read("a.html", html).text == text


@pytest.mark.parametrize(
    ("html", "blocks"),
    [
        (
            "<p><b>Why shut?</b><p>Holes.<p><b>Fee: 5 pounds</b><p>Pay.",
            ["# Why shut?", "Holes.", "Fee: 5 pounds", "Pay."],
        ),
        ("<p>Holes.<p><b>Keep out</b>", ["Holes.", "Keep out"]),
        ("<p>Refused:<ul><li><b>Dams</b><p>Dear.</ul>", ["Refused:", "- Dams <0", "Dear. <1"]),
        ("<ul><li><b>Dams</b><p>Dear.<li><b>Weirs</b><p>Low.</ul>", ["# Dams", "Dear.", "# Weirs", "Low."]),
        (
            "<ol start=3><li>Grind<ol type=a><li>rye<li value=5>oats</ol><li hidden>No<li><p>Bake<dl><dt>Hot</dl></ol>",
            ["- 3. Grind", "- a. rye <0", "- e. oats <0", "- 4. Bake", "- Hot <3"],
        ),
        ("<ol reversed class=upperroman><li>Rye<li>Oats</ol>", ["- II. Rye", "- I. Oats"]),
        ("<ol style='list-style: none'><li>Rye</ol><ol><li>1) Oats</ol>", ["- Rye", "- 1) Oats"]),
        ("<h1>Mill<a href='#mill'>#</a></h1>Old.", ["# Mill", "Old."]),
        (f"<ul>{'<li><a href=b.html>Page</a>' * 10}</ul><h1>Mill</h1>Old.", ["# Mill", "Old."]),
        ("<dl><dt>Weir<dd>A low dam.</dl>", ["- Weir", "A low dam. <0"]),
        ("<div class=warning><p class=title>Warning<p>Deep.</div>", ["Warning: Deep."]),
        ("<table><tr><td>Rent<td>400<tr><td>Term<td>Long</table>", ["| Rent: 400", "| Term: Long"]),
        ("<table><tr><td><h1>Mill</h1><td>Old.</table>", ["# Mill", "Old."]),
        (
            "<table><tr><th rowspan=2>Town<th colspan=2>Fare<tr><th>Day<th>Night"
            "<tr><td rowspan=2>Ely<td>1<td>2<tr><td><td>4</table>",
            ["| Town: Ely; Fare Day: 1; Fare Night: 2", "| Town: Ely; Fare Night: 4"],
        ),
    ],
)
def test_structure(html, blocks):
    assert shape(read("a.html", html)) == blocks


def test_a_section_goes_on_after_a_box():
    document = read("a.html", f"<h1>Mill</h1><aside><h2>Weirs</h2>{STORY}</aside><p>Sold.")
    assert [block.section for block in document.blocks[2:]] == [("Mill", "Weirs"), ("Mill",)]


def test_limits_of_nesting_and_of_tables():
    assert "nested too deeply" in refusal("a.html", "<div>x" * 5000)
    assert "nested too deeply" in refusal("a.md", ">" * 500 + " Deep.\n\nShallow.")
    wide = "<tr><th>a<th>b<tr>" + "<td colspan=999>x" * 3000
    assert "cells" in refusal("a.html", f"<table>{wide}</table>")


def test_markdown():
    source = (
        "---\ntitle: 'The mill'\n---\n# History\nIt was *sold*[^1] ~~twice~~\nto [Dale](http://example.com).![a](a.png)\n\n"
        "- flour\n- `bread`\n\n```\ncode()\n```\n\n<script>run()</script>\n\n|A|B|\n|-|-|\n|1|2|\n\n[^1]: Cheaply.\n"
    )
    document = read("a.md", source)
    assert document.title == "The mill"
    assert shape(document) == [
        *("# History", "It was sold to Dale.", "- flour <1", "- bread <1"),
        *("$ code() <1", "| A: 1; B: 2 <1", "^ Cheaply."),
    ]
    assert [block.line for block in document.blocks] == [4, 5, 8, 9, 12, 19, 21]


@pytest.mark.parametrize(
    "line",
    [
        "Set the <title> first.",
        "Use <script> tags.",
        "<script> is a tag.",
        "If a <b and c> d.",
        "Close <style> with `</style>`.",
    ],
)
def test_a_stray_tag_in_markdown_is_text(line):
    assert read("a.md", f"{line}\n\n{STORY}").text == f"{line.replace('`', '')}\n{STORY}"


BOOK = {
    "META-INF/container.xml": "<container><rootfile full-path='b/book.opf'/></container>",
    "b/book.opf": "<package><title>Mills</title><item id='a' href='a%201.xhtml'/><item id='b' href='b.xhtml'/>"
    "<itemref idref='b'/><itemref idref='a'/></package>",
    "b/s.css": ".draft { display: none }",
    "b/a 1.xhtml": "<html><head><title/><link href='s.css'/></head>"
    "<body><p>Then.</p><p class='draft'>No.</p></body></html>",
    "b/b.xhtml": "<html><body><h1>One</h1><p>First.</p></body></html>",
}


def test_epub():
    document = read("a.epub", zipped(BOOK))
    assert (document.title, shape(document)) == ("Mills", ["# One", "First.", "Then."])
    locked = BOOK | {"META-INF/encryption.xml": "<a><b URI='b/b.xhtml'/></a>"}
    assert "encrypted" in refusal("a.epub", zipped(locked))


SOURCES = {
    "a.rst": "Mill\n====\n\nIt made 10\\ :sup:`6` :term:`sacks <sack>` of :func:`~a.b.flour`:\n\n- rye\n\n"
    ".. toctree::\n\n   other\n\n.. include:: SECRET\n\n.. raw:: html\n   :file: SECRET\n",
    "a.adoc": "== Mill\n\n\nIt made 10^6^ sacks of [line-through]#bad# flour:\n\n* rye\n\ninclude::SECRET[]\n",
    "a.tex": "\\section{Mill}\n\n% A remark.\nIt made $10^6$ sacks of \\sout{bad} flour:\n\\begin{itemize}\n"
    "\\item rye\\end{itemize}\\input{SECRET}",
}


@pytest.mark.parametrize("name", SOURCES)
def test_markup_is_read_without_the_files_that_it_names(tmp_path, name):
    other = write(tmp_path / "other.tex", "Private.")
    document, loss = read_with_loss(name, SOURCES[name].replace("SECRET", str(other)))
    assert shape(document) == ["# Mill", "It made 10⁶ sacks of flour:", "- rye <1"]
    assert [block.line for block in document.blocks] == [1, 4, 6] and "includes are not read" in loss


def test_the_fields_below_a_title_are_read():
    document = read("a.rst", "Mill\n====\n\n:Status: Shut\n:orphan:\n\n#. Sell\n#. Leave\n")
    assert document.text.split("\n") == ["Mill", "Status", "Shut", "1. Sell", "2. Leave"]
    assert document.blocks[-1].line == 8


def test_asciidoc_shows_the_branch_whose_condition_holds():
    source = (
        ":flood:\n\nifdef::flood[]\nShut.\nendif::[]\nifndef::flood[]\nOpen.\nendif::[]\n\n"
        "ifdef::draft[]\nNo.\nendif::[]\nifndef::draft[Final.]\n"
    )
    document, loss = read_with_loss("a.adoc", source)
    assert document.text == "Shut.\nFinal." and loss.endswith("draft")


def test_an_unknown_latex_command_is_named():
    document, loss = read_with_loss("a.tex", "It was \\mine{sold to Dale} as \\cite{deed} says.")
    assert document.text == "It was as [deed] says." and "\\mine" in loss


def test_a_footnote_stands_in_the_section_of_its_mark():
    source = r"\section{A} Sold:\footnote{Cheaply.} \begin{itemize}\item rye\end{itemize} \section{B} Shut."
    assert shape(read("a.tex", source)) == ["# A", "Sold:", "^ Cheaply.", "- rye <1", "# B", "Shut."]
