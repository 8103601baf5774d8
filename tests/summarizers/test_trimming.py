import pytest

from qfsdb.summarizers import readability
from qfsdb.summarizers.selection import TOO_SHORT
from qfsdb.summarizers.trimming import applied, shorter_forms, tidied
from qfsdb.text.parsed import DocumentSet
from tests.texts import document, document_set


def printed(documents):
    rewrites = tidied(documents, True)
    for sentence, rewrite in zip(documents.sentences, rewrites):
        assert applied(sentence.text, rewrite.edits) == rewrite.text
    return [rewrite.text for rewrite in rewrites]


@pytest.mark.parametrize(
    ("said", "written"),
    [
        ("So , um , we need a a new battery .", "We need a new battery."),
        ("We could we could use the re remote for the T_V_ .", "We could use the remote for the TV."),
        ("The case is , you know , made of rubber .", "The case is made of rubber."),
        ("If it breaks , uh we 're in trouble .", "If it breaks, we're in trouble."),
        ("Do you know the price ?", "Do you know the price?"),
        ("The lens is 35 mm wide.", "The lens is 35 mm wide."),
        ("We open in twenty twenty.", "We open in twenty twenty."),
        ("So far the theme works.", "So far the theme works."),
        ("We need the s bu bu button in blue .", "We need the button in blue."),
        ("Um .", "Um ."),
    ],
)
def test_speech_loses_its_disfluencies(said, written):
    assert printed(DocumentSet([document(said, speakers=("A",))])) == [written]


def test_prose_keeps_what_would_be_mended_in_speech():
    text = "They measured I_max on Bora Bora."
    assert printed(document_set(text)) == [text]


@pytest.mark.parametrize(("opens", "closes"), ['""', "“”"])
def test_a_quotation_is_closed_in_every_sentence(opens, closes):
    text = f"Ann said, {opens}The dam is safe. The cracks are old. Go home.{closes} Nobody left."
    lines = printed(document_set(text))
    assert lines[0] == f"Ann said, {opens}The dam is safe.{closes}"
    assert lines[1].strip('"“”') == lines[1][1:-1] == "The cracks are old."
    assert lines[2:] == [f"{opens}Go home.{closes}", "Nobody left."]


def test_inches_open_no_quotation_and_bullets_and_citations_go():
    text = 'The pipe is 12" wide.\n- Engineers replaced the pipe.[2][3]'
    assert printed(document_set(text)) == ['The pipe is 12" wide.', "Engineers replaced the pipe."]


@pytest.mark.parametrize(
    ("text", "shorter"),
    [
        ("The dam (built in 1931) holds the lake.", "The dam holds the lake."),
        ("The dam, which was built in 1931, holds the lake.", "The dam holds the lake."),
        ("The council closed the bridge and sent traffic north.", "The council closed the bridge."),
        ("The council closed the bridge, and the police diverted traffic.", "The police diverted traffic."),
    ],
)
def test_asides_can_go(text, shorter):
    forms = shorter_forms(document_set(text), 0)
    assert shorter in [form.text for form in forms]
    assert all(applied(text, form.edits) == form.text for form in forms)


@pytest.mark.parametrize(
    "text",
    [
        "The tablets are useful when the fever is high.",
        "The tablets (not for children) lower a fever.",
        "The dam will fail if the river rises and the gates jam.",
        "Some patients improved, but no trial has been run.",
        "The driver did not drink and drive.",
        "The Water Board (WB) owns the dam.",
    ],
)
def test_nothing_goes_that_the_rest_depends_on(text):
    assert shorter_forms(document_set(text), 0) == []


GOOD = "The council closed the old bridge on Monday."


@pytest.mark.parametrize(
    ("text", "flaw"),
    [
        ("Engineers found deep cracks in two of the piers.", None),
        ("Click here to read the full report on the bridge.", readability.BOILERPLATE),
        ("This etext was produced from a magazine of 1962.", readability.BOILERPLATE),
        ("Bridges Roads Tunnels Ferries Cycle Paths Parking Permits", readability.FRAGMENT),
        ("of the piers that were cracked by the frost.", readability.FRAGMENT),
        ("Engineers found cracks.", TOO_SHORT),
        ("I think that would be a good idea.", readability.VAGUE),
        ("Who will pay for the repairs to the bridge?", readability.QUESTION),
        ("Engineers found cracks (some of them very deep.", readability.HALF_OPEN),
        ("The mayor said 'Engineers found cracks in the piers.", readability.HALF_OPEN),
        ("She found deep cracks in two of the piers.", readability.DANGLING),
        ("That is the reason for the cracks in the piers.", readability.DANGLING),
    ],
)
def test_reading_rules(text, flaw):
    found = readability.flaws(document_set(GOOD, text), 100, min_words=6, smoothing=True)
    assert found == ({1: flaw} if flaw else {})


def test_a_half_open_quotation_is_barred_when_it_may_not_be_mended():
    documents = document_set(
        GOOD, '"Engineers found cracks in the piers. Repairs will take the whole winter."'
    )
    assert readability.flaws(documents, 100, min_words=6, smoothing=True) == {}
    assert readability.flaws(documents, 100, min_words=6, smoothing=False) == dict.fromkeys(
        [1, 2], readability.HALF_OPEN
    )


def test_rules_give_way_in_notes_but_boilerplate_stays_out():
    notes = document_set(
        "bridge closed monday for repairs to the piers", "All rights reserved by the county council."
    )
    assert readability.flaws(notes, 100, min_words=6, smoothing=True) == {1: readability.BOILERPLATE}
