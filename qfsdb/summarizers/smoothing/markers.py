"""Drops discourse markers that point to earlier text (section 3.1.2).

Markers that relate two parts of one sentence (although, because, while) stay, and so do those whose loss
would change what is claimed (otherwise, or, nor, at least).
"""

import re
from bisect import bisect_left

from qfsdb.summarizers.summary import Edit
from qfsdb.text.parsed import Sentence

# Set off by commas, these are markers wherever they stand in a sentence's first clause.
_PARENTHETICAL = (
    "however|meanwhile|moreover|furthermore|nevertheless|nonetheless|therefore|consequently|though"
    "|in addition|for example|for instance|on the other hand|by contrast|in contrast|as a result|in turn"
)
# Without their comma these are something else: However hard, Instead of, In addition to, So far.
_OPENING_WITH_COMMA = (
    f"{_PARENTHETICAL}|accordingly|additionally|after all|all the same|also|and|anyhow|anyway"
    "|at any rate|at the same time|besides|but|conversely|even so|finally|further|hence|in any case"
    "|in any event|in fact|in other words|in particular|in short|in the meantime|indeed|instead|lastly"
    "|likewise|meantime|next|on the contrary|plus|rather|secondly|separately|similarly|so|still|that is"
    "|that said|then|then again|thirdly|thus|what is more|what['’]s more|yet"
)
_OPENING = re.compile(
    rf"(?:(?:{_OPENING_WITH_COMMA}) ?, ?"
    r"|(?:but(?! for\b)|and(?! so (?:on|forth)\b)|meanwhile|moreover|furthermore|nevertheless|nonetheless"
    r"|therefore|consequently) (?![,.])"
    r"|(?P<before_subject>so|yet|then|thus|hence|also|however) (?![,.]))",
    re.IGNORECASE,
)
_INSIDE = re.compile(rf" ?, (?:{_PARENTHETICAL}) ?(?:,|(?=[.!?]$))")
_SUBJECTS = ("nsubj", "nsubjpass", "expl")


def marker_edits(sentence: Sentence, quoted: list[bool], substitution: Edit | None) -> list[Edit]:
    """In order. They never overlap `substitution`, the sentence's pronoun edit."""
    edits = []
    end = _end_of_opening(sentence, quoted)
    if end:
        first = sentence.words[bisect_left(sentence.starts, end)]
        is_replaced = substitution is not None and substitution.start == end
        if first.islower() and first[0].isalpha() and not is_replaced:
            edits.append(Edit(0, end + 1, first[0].upper(), "marker"))
        else:
            edits.append(Edit(0, end, "", "marker"))
    if (match := _INSIDE.search(sentence.text, end)) and (edit := _inner_edit(sentence, quoted, match)):
        edits.append(edit)
    return edits


def _end_of_opening(sentence: Sentence, quoted: list[bool]) -> int:
    end = 0
    while match := _OPENING.match(sentence.text, end):
        token = bisect_left(sentence.starts, match.end())
        rest = sentence.words[token:]
        if sum(word[0].isalnum() for word in rest) < 2 or sentence.starts[token] != match.end():
            break
        if quoted[token - 1] or not (rest[0][0].isalnum() or quoted[token]):
            break
        if match["before_subject"] and not _opens_subject(sentence, token):
            break
        if not any(tag.startswith(("VB", "MD")) and not flag for tag, flag in zip(sentence.tags, quoted)):
            break
        if sentence.entities[token].startswith("I-") or sentence.deps[token - 1] == "compound":
            break
        end = match.end()
    return end


def _opens_subject(sentence: Sentence, token: int) -> bool:
    if sentence.tags[token] not in ("PRP", "PRP$", "DT", "EX", "NNP", "NN", "NNS"):
        return False
    if sentence.words[token].lower() == "another":
        return False
    while sentence.deps[token] in ("det", "poss", "compound"):
        token = sentence.heads[token]
    return sentence.deps[token] in _SUBJECTS


def _inner_edit(sentence: Sentence, quoted: list[bool], match: re.Match[str]) -> Edit | None:
    first, after = bisect_left(sentence.starts, match.start()), bisect_left(sentence.starts, match.end())
    if not first or any(quoted[first:after]) or after == len(sentence.words):
        return None
    # After a second clause has begun, the marker relates the two.
    root = sentence.deps.index("ROOT") if "ROOT" in sentence.deps else 0
    subjects = [token for token in range(first) if sentence.deps[token] in _SUBJECTS]
    main_subjects = [token for token in subjects if sentence.heads[token] == root]
    if {";", ":", "but"} & set(sentence.words[:first]) or (root < first and subjects != main_subjects):
        return None
    if not match[0].endswith(","):
        return Edit(match.start(), match.end(), " " * match[0].endswith(" "), "marker")
    is_example = "example" in match[0] or "instance" in match[0]
    if is_example and root < first:
        return None
    # One comma stays after an opening phrase or an aside, and before a new clause.
    joins_clause = sentence.pos[after] in ("VERB", "AUX", "ADV") or sentence.words[after] == "that"
    is_aside = bool(main_subjects) and "," in sentence.words[main_subjects[0] : first]
    keeps_comma = is_aside or not joins_clause or sentence.tags[after] == "VBG"
    keeps_comma |= not main_subjects and sentence.pos[0] in ("ADP", "ADV", "SCONJ")
    return Edit(match.start(), match.end(), "," * keeps_comma, "marker")
