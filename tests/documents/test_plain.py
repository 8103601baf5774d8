import pytest

from tests.documents.reading import LONG, read, read_with_loss, shape


@pytest.mark.parametrize(
    ("text", "paragraphs"),
    [
        (f"{LONG}\nMr. Dale.\n\nHe ran it.", [f"{LONG} Mr. Dale.", "He ran it."]),
        (f"History\n=======\n{LONG}\nMr. Dale.", ["History", f"{LONG} Mr. Dale."]),
        (f"History\n{LONG}\nMr. Dale.\nHe ran it.", ["History", f"{LONG} Mr. Dale.", "He ran it."]),
        (
            f"Steps:\n- {LONG}\n  Mr. Dale\n- flour\n1. bread",
            ["Steps:", f"{LONG} Mr. Dale", "flour", "1. bread"],
        ),
        (f"{LONG}\n- of all people - Dale.", [f"{LONG} - of all people - Dale."]),
        (f"  {LONG} him.\n{LONG} her.\n  Next.", [f"{LONG} him. {LONG} her.", "Next."]),
        (
            f"{LONG} {LONG} {LONG} him.\n{LONG} her.\nEnd.",
            [f"{LONG} {LONG} {LONG} him.", f"{LONG} her.", "End."],
        ),
        ("ALL CAPITALS\n\n. . .", ["ALL CAPITALS", ". . ."]),
    ],
)
def test_text(text, paragraphs):
    assert read("a.txt", text).text.split("\n") == paragraphs


@pytest.mark.parametrize(
    ("text", "blocks"),
    [
        (
            "Mill\n====\nOld.\n\nDam\n---\nNew.\n\nWeir\n====\nLow.",
            ["# Mill", "Old.", "## Dam", "New.", "# Weir", "Low."],
        ),
        (
            "1. Terms\n\n1.1 Rent\n\nIt is due.\n\n2. End\n\nNever.",
            ["# 1. Terms", "## 1.1 Rent", "It is due.", "# 2. End", "Never."],
        ),
        (
            "Article I\n\nSection 1\n\nOne.\n\nArticle II\n\nTwo.",
            ["# Article I", "## Section 1", "One.", "# Article II", "Two."],
        ),
        (
            "Buy:\n\n1. Flour\n\n2. Salt\n\nThen bake.",
            ["Buy:", "- 1. Flour <0", "- 2. Salt <0", "Then bake."],
        ),
        (f"2. Sale of Goods. {LONG} {LONG}.", ["# 2. Sale of Goods.", f"{LONG} {LONG}."]),
        ("Buy:\n- flour\n  - rye\n- salt", ["Buy:", "- flour <0", "- rye <1", "- salt <0"]),
        ("Run:\n\n    $ mill --grind\n\n    It is slow.", ["Run:", "$ $ mill --grind <0", "It is slow."]),
        ("Run this code:\n----\nx = f(1);\n----\nDone.", ["Run this code:", "$ x = f(1); <0", "Done."]),
        ("--------------------\nThe mill is shut.\n--------------------\n", ["The mill is shut."]),
        ("He wrote:\n> It is\n> shut.\nIt is not.", ["He wrote:", "> It is shut.", "It is not."]),
        (
            "1. Rent\n\n  1. Pay it.\n  2. Keep the slip.\n\n2. End\n\nNever.",
            ["# 1. Rent", "- 1. Pay it.", "- 2. Keep the slip.", "# 2. End", "Never."],
        ),
        ("1. Open the gate.\n\nTake care.", ["- 1. Open the gate.", "Take care."]),
        (
            "4. Care\n\nDo this.\n\n1. Open Gate\n\nSlowly.\n\n2. Shut Gate\n\nFirmly.\n\n5. End\n\nNo.",
            [
                "# 4. Care",
                "Do this.",
                "- 1. Open Gate <1",
                "Slowly.",
                "- 2. Shut Gate <3",
                "Firmly.",
                "# 5. End",
                "No.",
            ],
        ),
        (
            f"1. Pay.\n2. Name the Chair.\n   {LONG} him.",
            ["- 1. Pay.", "- 2. Name the Chair.", f"{LONG} him. <1"],
        ),
        (
            f"1.1.\xa0{LONG}\nDale?\n\n\xa0\xa0\xa0 Not at all\n\n    It is old.",
            [f"# 1.1. {LONG} Dale?", "Not at all", "It is old."],
        ),
        ("Contents\n\n1. Rent .... 2\n2. End .... 3\n\n1. Rent\n\nDue.", ["# 1. Rent", "Due."]),
        ("Contents\n\n- flour\n- salt", ["# Contents", "- flour", "- salt"]),
        ('[caption="Rule: "]\n==========\nPay first\n==========\n', ["Pay first"]),
        ("************\n* It is    *\n* shut.    *\n************", ["It is shut."]),
        ("Run it so.\n\n$ mill -a\nDone", ["Run it so.", "$ $ mill -a <0", "$ Done <0"]),
        ("It shut.^[1] So.\n\n^[1] In May.", ["It shut. So.", "^ In May."]),
        (f"09:00 {LONG}\n09:05 {LONG}", [f"09:00 {LONG}", f"09:05 {LONG}"]),
    ],
)
def test_structure(text, blocks):
    assert shape(read("a.txt", text)) == blocks


@pytest.mark.parametrize(
    ("head", "tail", "joined"),
    [
        ("mill-", "wright", "mill-wright"),
        ("mill-", "and dam-owners", "mill- and dam-owners"),
        ("/usr/", "share/mill", "/usr/share/mill"),
        ("/usr/", "only", "/usr/ only"),
        ("example.", "org", "example.org"),
    ],
)
def test_a_word_at_the_end_of_a_line(head, tail, joined):
    assert read("a.txt", f"{LONG} {head}\n{tail}").text == f"{LONG} {joined}"


def test_text_in_pages_loses_its_headers_and_its_divided_words():
    def page(number):
        return (
            f"\nGuide        {number}\n\nend. The {LONG} de-\ncade, {LONG} ri-\nver, {LONG} recol-\nlected\n"
            + "\n" * 50
        )

    document = read("a.txt", "".join(map(page, range(5))))
    assert "Guide" not in document.text and document.text.count("recollected end.") == 4


def test_blocks_know_their_lines():
    assert [block.line for block in read("a", f"Mill\n====\n\n{LONG}\nhim.\n- a\n- b").blocks] == [1, 4, 6, 7]


@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
def test_csv(delimiter):
    text = 'Fares||\n\nTicket|Refund|Note\nSaver||"No, never;\nsorry"\n\nFlex|1.5|\n'.replace("|", delimiter)
    document = read("a.csv", text)
    assert shape(document) == [
        "Fares",
        "| Ticket: Saver; Note: No, never; sorry <0",
        "| Ticket: Flex; Refund: 1.5 <0",
    ]
    assert [block.line for block in document.blocks] == [1, 4, 7]


def test_csv_of_keys_and_values_or_with_decimal_commas():
    assert read("a.csv", "Rent,400\nTerm,2 years").text == "Rent: 400\nTerm: 2 years"
    assert read("a.csv", "Item;Cost\nTea;1,5\nJam;2,5").text == "Item: Tea; Cost: 1,5\nItem: Jam; Cost: 2,5"


def test_csv_with_rows_above_its_header():
    assert (
        read("a.csv", "Made,1 May\nTown,Day,Night\nEly,1,2").text
        == "Made: 1 May\nTown: Ely; Day: 1; Night: 2"
    )
    assert read("a.csv", ",Out,,Back\nTown,Day,Night,Day trip\nEly,1,2,3").text == (
        "Town: Ely; Out Day: 1; Out Night: 2; Back Day trip: 3"
    )


VTT = """WEBVTT

NOTE not spoken

a1
00:01.000 --> 00:02.000 align:left
<v Ann Lee>The mill was

00:02.000 --> 00:03.000
<v Ann Lee><i>sold</i> &amp; shut.</v>

01:00:04.500 --> 01:00:05.000
<v Bob>Why?
"""
SRT = """1
00:00:01,000 --> 00:00:02,000
Ann Lee: The mill was

2
00:00:02,000 --> 00:00:03,000
<i>sold</i> & shut.

3
01:00:04,500 --> 01:00:05,000
Bob: Why?
"""


@pytest.mark.parametrize(("name", "text"), [("a.vtt", VTT), ("a.srt", SRT)])
def test_transcripts(name, text):
    document = read(name, text)
    assert (document.text, document.speakers) == ("The mill was sold & shut.\nWhy?", ("Ann Lee", "Bob"))
    assert [block.time for block in document.blocks] == [1, 3604.5]


MAIL = """From: Ann <ann@example.org>
Subject: =?iso-8859-2?q?=A3=F3d=BC?= mill
Date: Mon, 04 Mar 2024 10:00:00 +0000
Content-Type: multipart/mixed; boundary=A

--A
Content-Type: multipart/alternative; boundary=B

--B
Content-Type: text/plain

It costs 900 400.
--B
Content-Type: text/html; charset=iso-8859-2
Content-Transfer-Encoding: quoted-printable

<p>It costs <s>900</s> 400 z=B3.
--B--
--A
Content-Type: application/pdf
Content-Disposition: attachment; filename=deed.pdf

x
--A--
"""


def test_mail():
    document, loss = read_with_loss("a.eml", MAIL)
    assert shape(document) == [
        "# Łódź mill",
        "| From: Ann <ann@example.org>; Date: Mon, 04 Mar 2024 10:00:00 +0000",
        "It costs 400 zł.",
    ]
    assert str(document.date) == "2024-03-04" and "deed.pdf" in loss
