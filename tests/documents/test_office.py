import datetime
import io
import subprocess
import zipfile

import docx
import openpyxl
import pptx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from qfsdb.documents.questions import read_questions
from qfsdb.resources.pandoc import pandoc_program
from tests.corpora.samples import word_file, write, zipped
from tests.documents.reading import read, read_with_loss, refusal, shape


def saved(document):
    document.save(stream := io.BytesIO())
    return stream.getvalue()


def edited(content, changes):
    with zipfile.ZipFile(io.BytesIO(content)) as package:
        parts = {name: package.read(name) for name in package.namelist()}
    for old, new in changes.items():
        assert any(old.encode() in part for part in parts.values())
        parts = {name: part.replace(old.encode(), new.encode()) for name, part in parts.items()}
    return zipped(parts)


def run(text, settings=""):
    return f"<w:r><w:rPr>{settings}</w:rPr><w:t xml:space='preserve'>{text}</w:t></w:r>"


def word(*paragraphs):
    document = docx.Document()
    document.styles.add_style("Secret", 2).font.hidden = True
    document.styles.add_style("toc 1", 1).style_id = "Sommaire1"
    for paragraph in paragraphs:
        document.element.body.insert(-1, parse_xml(f"<w:p {nsdecls('w', 'm')}>{paragraph}</w:p>"))
    return saved(document)


def test_what_a_docx_shows():
    box = (
        "<w:r><w:pict><v:shape xmlns:v='urn:schemas-microsoft-com:vml'><v:textbox><w:txbxContent>"
        f"<w:p>{run('Boxed.')}</w:p></w:txbxContent></v:textbox></v:shape></w:pict></w:r>"
    )
    content = word(
        "<w:pPr><w:pStyle w:val='Sommaire1'/></w:pPr>" + run("Contents 3"),
        run("10") + run("6", "<w:vertAlign w:val='superscript'/>"),
        run("5 ") + "<w:r><w:sym w:font='Symbol' w:char='F06D'/></w:r>" + run("g"),
        run("If ") + "<m:oMath><m:r><m:t>x&lt;2</m:t></m:r></m:oMath>",
        run("9", "<w:strike/>") + run("8", "<w:dstrike/>") + run("4", "<w:strike w:val='0'/>"),
        run("No", "<w:vanish/>") + run("No", "<w:rStyle w:val='Secret'/>") + run("Yes"),
        f"<w:del><w:r><w:delText>Shut</w:delText></w:r></w:del><w:ins>{run('Sold')}</w:ins>",
        f"<w:fldSimple w:instr='DATE'>{run('May')}</w:fldSimple>"
        f"<w:sdt><w:sdtContent>{run(' 5')}</w:sdtContent></w:sdt>",
        box,
    )
    assert read("a.docx", content).text.split("\n") == [
        "10⁶",
        "5 μg",
        "If x < 2",
        "4",
        "Yes",
        "Sold",
        "May 5",
        "Boxed.",
    ]


def test_white_text_shows_only_on_shading():
    white = "<w:color w:val='FFFFFF'/>"
    content = word(run("No", white), "<w:pPr><w:shd w:fill='000080'/></w:pPr>" + run("Yes", white))
    assert read("a.docx", content).text == "Yes"


def test_the_structure_of_a_docx():
    paragraphs = ("Title", "The mill"), ("Heading 2", "Goods"), (None, "It sells:"), ("List Bullet", "flour")
    document = docx.Document(io.BytesIO(word_file(*paragraphs)))
    document.sections[0].header.paragraphs[0].text = "Draft"
    for cell, text in zip(document.add_table(2, 2)._cells, ["Sack", "Price", "Rye", "4"]):
        cell.text = text
    found = read("a.DOCX", saved(document))
    assert shape(found) == ["# The mill", "## Goods", "It sells:", "- flour <2", "| Sack: Rye; Price: 4 <2"]
    assert found.title == "The mill"


def test_words_automatic_numbers_are_written_out(tmp_path):
    document = docx.Document()
    levels = "".join(
        f"<w:lvl w:ilvl='{depth}'><w:start w:val='1'/><w:numFmt w:val='{style}'/><w:lvlText w:val='{text}'/></w:lvl>"
        for depth, (style, text) in enumerate(
            [("decimal", "%1."), ("decimal", "%1.%2"), ("lowerLetter", "(%3)")]
        )
    )
    restart = "<w:lvlOverride w:ilvl='0'><w:startOverride w:val='7'/></w:lvlOverride>"
    numbering = document.part.numbering_part.element
    numbering.insert(
        0, parse_xml(f"<w:abstractNum {nsdecls('w')} w:abstractNumId='90'>{levels}</w:abstractNum>")
    )
    for name, more in (90, ""), (91, restart):
        numbering.append(
            parse_xml(f"<w:num {nsdecls('w')} w:numId='{name}'><w:abstractNumId w:val='90'/>{more}</w:num>")
        )
    document.styles["Heading 1"].element.pPr.get_or_add_numPr().get_or_add_numId().val = 90
    for text, name, depth in [
        ("Rent", 0, 0),
        ("When?", 90, 1),
        ("Cash?", 90, 2),
        ("End", 0, 0),
        ("Why?", 90, 1),
        ("Who?", 91, 0),
    ]:
        paragraph = document.add_paragraph(text, None if name else "Heading 1")
        if name:
            own = paragraph._p.get_or_add_pPr().get_or_add_numPr()
            own.get_or_add_numId().val, own.get_or_add_ilvl().val = name, depth
    assert shape(read("a.docx", saved(document))) == [
        *("# 1. Rent", "- 1.1 When?", "- (a) Cash? <1", "# 2. End", "- 2.1 Why?", "- 7. Who?")
    ]
    assert read_questions(write(tmp_path / "q.docx", saved(document)))[:3] == ["Rent", "When?", "Cash?"]


def test_a_strict_docx_with_a_dead_link():
    changes = {
        "http://schemas.openxmlformats.org/wordprocessingml/2006/main": "http://purl.oclc.org/ooxml/wordprocessingml/main",
        'Target="fontTable.xml"': 'Target="NULL"',
    }
    assert read("a.docx", edited(word(run("No", "<w:vanish/>") + run("Yes")), changes)).text == "Yes"


def test_a_docx_cannot_read_another_file(tmp_path):
    entity = (
        f"<!DOCTYPE a [<!ENTITY e SYSTEM '{write(tmp_path / 'b.txt', 'Private').as_uri()}'>]><w:document "
    )
    assert (
        read("a.docx", edited(word(run("Yes HERE")), {"<w:document ": entity, "HERE": "&e;"})).text == "Yes"
    )


def test_odt():
    source = "# Mill\n\nIt made 10^6^ ~~bad~~ HERE:\n\n1. rye\n"
    made = subprocess.run(
        [pandoc_program(), "-t", "odt", "-o", "-"], input=source.encode(), capture_output=True, check=True
    )
    changes = {
        "HERE": "<text:span text:style-name='H'>No</text:span><text:date>sacks</text:date>"
        "<office:annotation><text:p>No</text:p></office:annotation>",
        "</office:styles>": "<style:style style:name='H' style:family='text'>"
        "<style:text-properties text:display='none'/></style:style></office:styles>",
    }
    assert shape(read("a.odt", edited(made.stdout, changes))) == [
        "# Mill",
        "It made 10⁶ sacks:",
        "- 1. rye <1",
    ]
    restarted = changes | {"<text:list-item>": "<text:list-item text:start-value='3'>"}
    assert shape(read("a.odt", edited(made.stdout, restarted)))[-1] == "- rye <1"


def test_rtf():
    source = (
        r"{\rtf1\ansi\ansicpg1250{\fonttbl{\f0 Arial;}{\f1\fcharset2 Symbol;}{\f2\fcharset204 Arial;}}"
        r"\pard\f0 z\'b3oty {\f2 \'e4\'e0} "
        r"\u8364\'80 \u322?a{\uc0\u322 a} 10{\super 6} {\v No}{\strike No}5 {\f1 m}g\par}"
    )
    assert read("a.rtf", source).text == "złoty да € łała 10⁶ 5 μg"


def test_an_rtf_item_has_the_number_that_was_shown():
    lists = (
        r"{\*\listtable{\list{\listlevel\levelnfc0\levelstartat1}\listid1}}"
        r"{\*\listoverridetable{\listoverride\listid1\ls1}}"
    )
    item = r"{\listtext\pard\plain\f0 \hich\af0 4.2\tab}\pard\ls1\ilvl0 Pay.\par"
    assert shape(read("a.rtf", rf"{{\rtf1{lists}\pard Do:\par{item}{item}}}")) == [
        "Do:",
        *["- 4.2 Pay. <0"] * 2,
    ]


def deck():
    slides = pptx.Presentation()
    for title in "Draft", "Mill":
        slide = slides.slides.add_slide(slides.slide_layouts[1])
        slide.shapes.title.text = title
    slides.slides[0]._element.set("show", "0")
    slide.placeholders[1].text = "Flour"
    inner = slide.placeholders[1].text_frame.add_paragraph()
    inner.level = 1
    for text, settings in ("9", {"strike": "sngStrike"}), ("10", {}), ("6", {"baseline": "30000"}):
        piece = inner.add_run()
        piece.text = text
        piece._r.get_or_add_rPr().attrib.update(settings)
    for cell, text in zip(
        slide.shapes.add_table(2, 2, 0, 0, 9, 9).table.iter_cells(), ["Sack", "Price", "Rye", "4"]
    ):
        cell.text = text
    slide.notes_slide.notes_text_frame.text = "Go slowly."
    return saved(slides)


def test_pptx():
    document = read("a.pptx", deck())
    assert shape(document) == ["# Mill", "- Flour", "- 10⁶ <1", "| Sack: Rye; Price: 4", "^ Go slowly."]
    assert {block.slide for block in document.blocks} == {2}


def test_the_numbers_of_a_slides_items():
    numbered = '<a:pPr lvl="1"><a:buAutoNum type="alphaLcParenR" startAt="2"/></a:pPr>'
    assert "- b) 10⁶ <1" in shape(read("a.pptx", edited(deck(), {'<a:pPr lvl="1"/>': numbered})))


def workbook(value=0.5, number_format="0%"):
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title = "Fares"
    for row in ["From", "Refund", "Cost"], ["Draft", 1, 1], [datetime.date(2024, 3, 1), value, 9]:
        sheet.append(row)
    sheet["B3"].number_format = number_format
    sheet.row_dimensions[2].hidden = sheet.column_dimensions["C"].hidden = True
    book.create_sheet("Private").append(["No"])
    book["Private"].sheet_state = "hidden"
    return saved(book)


@pytest.mark.parametrize(
    ("value", "number_format", "shown"),
    [
        (0.5, "0%", "50%"),
        (0.1 + 0.2, "General", "0.3"),
        (1234.565, '"$"#,##0.00', "$1,234.57"),
        (-5, "#,##0_);[Red](#,##0)", "(5)"),
        (-5, "0;[Red]0", "-5"),
        (2.5, "0.0\\ [$€-407]", "2.5 €"),
        (501, "00000", "00501"),
        (2_500_000, '0.0,,"M"', "2500000"),
    ],
)
def test_xlsx(value, number_format, shown):
    document = read("a.xlsx", workbook(value, number_format))
    assert shape(document) == ["# Fares", f"| From: 2024-03-01; Refund: {shown}"]
    assert document.blocks[1].line == 3


def test_a_formula_without_a_value_is_named():
    assert "formulas" in read_with_loss("a.xlsx", workbook("=1+1"))[1]


def test_a_vast_merged_cell_is_refused_before_it_is_built():
    merged = '</sheetData><mergeCells><mergeCell ref="A1:XFD999999"/></mergeCells>'
    assert "cells" in refusal("a.xlsx", edited(workbook(), {"</sheetData>": merged}))
