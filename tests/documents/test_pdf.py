import pytest

from qfsdb.documents.files import read_documents
from tests.corpora.samples import column, pdf, write
from tests.documents.reading import LONG, read, shape


def paged(*pages, **options):
    document = read("a.PDF", pdf(*pages, **options))
    return list(zip(document.pages, document.text.split("\n"), strict=True))


def test_pdf_loses_its_furniture_and_keeps_sentences_whole():
    bodies = [
        column("History", size=16, top=690)
        + column(f"{LONG} a well-", f"known baker. {LONG} inves-", "tors.", "", f"{LONG} a man", f"{LONG}")
        + column("1 A footnote.", size=7, top=130),
        column(f"Mr. Dale, who paid. {LONG}", "her."),
        column("The end."),
    ]
    pages = [
        column("Mill Report 2024", top=750) + body + column(f"Page {n} of 3", top=40, left=280)
        for n, body in enumerate(bodies, 1)
    ]
    assert paged(*pages) == [
        (1, "History"),
        (1, f"{LONG} a well-known baker. {LONG} investors."),
        (1, f"{LONG} a man {LONG} Mr. Dale, who paid."),
        (2, f"{LONG} her."),
        (1, "1 A footnote."),
        (3, "The end."),
    ]


def test_pdf_headers_that_change_with_the_chapter():
    names = ["Mills", "Dams", "Weirs"]
    pages = [column(f"{name} {n}", top=730) + column(f"Fact {n}.") for n, name in enumerate(names, 7)]
    assert paged(*pages) == [(1, "Fact 7."), (2, "Fact 8."), (3, "Fact 9.")]


def test_pdf_headers_that_change_on_every_page():
    names = ["Mills", "Dams", "Weirs", "Locks", "Boats"]
    pages = [column(f"About {name}", top=760) + column(f"{name} are old.") for name in names]
    assert [text for _, text in paged(*pages)] == [f"{name} are old." for name in names]


def test_contents_go_whole():
    entries = [f"1.{n} Part . . . . . {n}" for n in range(1, 7)]
    chapter = column("1 Mills", top=620) + column("1", top=620, left=500)
    contents = column("Contents", top=650) + chapter + column("1.0 A title that is", *entries, top=608)
    assert paged(contents, column("Old.")) == [(2, "Old.")]


def test_a_heading_above_a_name_in_lower_case():
    content = pdf(column("Usage", size=16, top=680).replace("/F", "/B") + column("mill grinds rye."))
    assert shape(read("a.pdf", content)) == ["# Usage", "mill grinds rye."]


def test_a_font_without_a_name_is_code_by_its_widths():
    page = column(f"{LONG} him:") + column("grind(flour, speed)", top=630).replace("/F", "/N")
    assert shape(read("a.pdf", pdf(page))) == [f"{LONG} him:", "$ grind(flour, speed) <0"]


def test_pdf_body_text_near_the_edge_is_kept():
    pages = [column(f"Output rose {n} percent.", top=760) for n in (4, 9)]
    assert paged(*pages) == [(1, "Output rose 4 percent."), (2, "Output rose 9 percent.")]


def test_pdf_columns_and_turned_pages():
    left = column("The mill by the river had stood idle", "for a decade when it was sold to")
    page = left + column("Mr. Dale, a baker from the coast.", "", "He ran it.", left=320)
    sold = "The mill by the river had stood idle for a decade when it was sold to Mr. Dale, a baker from the coast."
    assert paged(page) == [(1, sold), (1, "He ran it.")]
    turned = f"0 1 -1 0 700 0 cm\n{page}"
    assert paged(turned, page_entries="/Rotate 90") == [(1, sold), (1, "He ran it.")]


def test_scanned_pages_among_others_are_named(tmp_path):
    picture = "BI /W 1 /H 1 /BPC 8 /CS /G ID a EI"
    (document,), (entry,) = read_documents([write(tmp_path / "a.pdf", pdf(column("Text."), "", picture))])
    assert document.text == "Text." and entry.endswith("OCR if scanned: 3")


def shifted(before, text, after, rise=4, top=660, size=10):
    small = f"/F {0.65 * size} Tf {rise} Ts ({text}) Tj"
    return f"BT /F {size} Tf 72 {top} Td ({before}) Tj {small} /F {size} Tf 0 Ts ({after}) Tj ET\n"


@pytest.mark.parametrize(
    ("page", "blocks"),
    [
        (shifted("It held 10", "6", " germs."), ["It held 10⁶ germs."]),
        (shifted("It held 10", "-3", " grams."), ["It held 10⁻³ grams."]),
        (shifted("It gives off CO", "2", " at night.", rise=-2), ["It gives off CO₂ at night."]),
        (shifted("It was sold.", "12", " Then it shut."), ["It was sold. Then it shut."]),
        (
            shifted("The flood killed 12", "3", " people in the town.")
            + shifted("", "3", "Or more.", top=90, size=8),
            ["The flood killed 12 people in the town.", "^ Or more."],
        ),
        (
            column("It shut.")
            + "BT /F 10 Tf 108 660 Td (\262) Tj ET BT /F 8 Tf 72 90 Td (\262) Tj (In May.) Tj ET",
            ["It shut.", "^ In May."],
        ),
        (column("It shut.", "", "(continues on next page)"), ["It shut."]),
        (column("It costs 900 400 pounds.") + "108 663 m 124 663 l S", ["It costs 400 pounds."]),
        (
            column("It costs 400 pounds.") + "72 658 m 160 658 l S 10 663 m 600 663 l S",
            ["It costs 400 pounds."],
        ),
        (
            column("Seen.") + "1 g " + column("White.", top=600) + "0 g 3 Tr " + column("Unseen.", top=500),
            ["Seen."],
        ),
        ("60 650 200 30 re f 1 g " + column("White on black."), ["White on black."]),
        (column("Seen.") + column("7", top=140), ["Seen."]),
        (
            column(r"\020\034ve\021 di\033erent \035oods in 2\0253 days."),
            ["“five” different floods in 2–3 days."],
        ),
        (column("Seen.") + column("Off the page.", left=900), ["Seen."]),
        (
            column("1 Mills", size=14, top=690)
            + column("1.1 Dams", size=14)
            + column(f"{LONG}:", "- flour", "- salt", top=630),
            ["# 1 Mills", "## 1.1 Dams", f"{LONG}:", "- flour <2", "- salt <2"],
        ),
        (
            "".join(
                column(ticket, top=top) + column(refund, top=top, left=200)
                for top, ticket, refund in [
                    (660, "Ticket", "Refund"),
                    (646, "Saver", "0%"),
                    (632, "Flex", "50%"),
                ]
            ),
            ["| Ticket: Saver; Refund: 0%", "| Ticket: Flex; Refund: 50%"],
        ),
    ],
)
def test_what_a_page_shows(page, blocks):
    assert shape(read("a.pdf", pdf(page))) == blocks


@pytest.mark.parametrize(
    ("head", "tail", "word"),
    [
        ("statically-", "typed", "statically-typed"),
        ("steam-", "driven", "steam-driven"),
        ("govern-", "ments", "governments"),
        ("end-of-", "stream", "end-of-stream"),
        ("with-", "out", "without"),
        ("car-", "pet", "carpet"),
        ("hetero-", "skedastic", "heteroskedastic"),
        ("https://example.org/old-", "mill", "https://example.org/old-mill"),
    ],
)
def test_a_hyphen_at_the_end_of_a_line(head, tail, word):
    assert read("a.pdf", pdf(column(f"{LONG} {head}", f"{tail} now."))).text == f"{LONG} {word} now."


def test_a_footer_on_one_page_stays_out_of_the_sentence():
    pages = column(LONG, LONG, top=200) + column("Draft for the board", top=50), column("a baker.")
    assert [text for _, text in paged(*pages)] == [f"{LONG} {LONG} a baker.", "Draft for the board"]


def test_bookmarks_make_headings():
    mark = "/Outlines << /First << /Title (History) /Dest [4 0 R /Fit] >> >>"
    content = pdf(column("History", f"{LONG} him."), catalog=mark)
    assert shape(read("a.pdf", content)) == ["# History", f"{LONG} him."]


def test_form_values_follow_their_labels():
    def field(entries, bottom):
        return (
            f"<< /Subtype /Widget /FT /Tx /T ({bottom}) /Rect [140 {bottom} 300 {bottom + 14}] {entries} >>"
        )

    fields = field("/V (Dale)", 657) + field("/V (400)", 597) + field("/V (Hidden) /F 2", 500)
    page = column("Buyer:") + column("Price:", top=600)
    content = pdf(page, page_entries=f"/Annots [{fields}]", catalog="/AcroForm << /Fields [] >>")
    assert read("a.pdf", content).text == "Buyer: Dale\nPrice: 400"
