import pytest

from qfsdb.text import wordnet
from qfsdb.text.senses import first_sense, word_senses
from tests.texts import document_set


def test_synonyms():
    assert wordnet.synonyms("astronaut", "NOUN") == {"spaceman", "cosmonaut"}
    assert "purchase" in wordnet.synonyms("buy", "VERB")
    assert "ready to hand" in wordnet.synonyms("handy", "ADJ")
    assert "rapidly" in wordnet.synonyms("quickly", "ADV")
    assert "icecream" in wordnet.synonyms("ice cream", "NOUN")


def test_the_first_and_last_entries_are_found():
    assert wordnet.senses("'hood", "NOUN") and wordnet.senses("zyrian", "NOUN")


def test_hypernyms_and_hyponyms_are_one_step_away():
    related = wordnet.hypernyms_and_hyponyms("dog", "NOUN")
    assert {"canine", "poodle"} <= related
    assert related.isdisjoint({"animal", "dog"})


@pytest.mark.parametrize(
    "lemma, pos", [("dog", "PROPN"), ("zzzz", "NOUN"), ("", "NOUN"), (" ", "NOUN"), ("犬", "VERB")]
)
def test_what_wordnet_lacks_has_no_relatives(lemma, pos):
    assert wordnet.synonyms(lemma, pos) == wordnet.hypernyms_and_hyponyms(lemma, pos) == frozenset()


def test_people_and_verbs():
    assert all(map(wordnet.is_person, ["teacher", "woman", "person"]))
    assert not any(map(wordnet.is_person, ["dam", "dog", "zzzz"]))
    assert wordnet.is_verb("describe") and not wordnet.is_verb("description")


@pytest.mark.parametrize(
    "text, meaning",
    [
        ("The bass is a fish, like the perch and the trout.", "fish"),
        ("The singer is a bass, not a baritone or a tenor, with a fine voice.", "voice"),
    ],
)
def test_a_noun_takes_the_sense_that_fits_its_neighbours(text, meaning):
    chosen = word_senses(document_set(text))["bass"]
    (offset,) = (each for each in wordnet.senses("bass", "NOUN") if wordnet.noun_sense_name(each) == chosen)
    assert meaning in wordnet.synset(offset, "NOUN").definition


def test_without_links_the_first_sense_wins_and_other_words_have_none():
    assert word_senses(document_set("Mary saw the bank and a blorptex.")) == {"bank": "bank.n.01"}
    assert first_sense("cosmonaut") == "astronaut.n.01"
    assert first_sense("blorptex") is None
