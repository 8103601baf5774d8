"""Putting text that nobody has vouched for into a prompt."""

import re

TAGS = ("sources", "documents", "references", "summary", "units")
# One of our own tags, or a control token such as <|im_end|>, which local servers obey even within a message.
_OPENS_MARKUP = re.compile(
    rf"<(?=[|｜]|\s*/?\s*(?:{'|'.join(TAGS)}|s|think|start_of_turn|end_of_turn)\s*>)|\[(?=/?INST\])",
    re.IGNORECASE,
)


def fenced(tag: str, text: str) -> str:
    """The text between tags that nothing in it can close."""
    assert tag in TAGS
    return f"<{tag}>\n{inert(text)}\n</{tag}>"


def inert(text: str) -> str:
    return _OPENS_MARKUP.sub("‹", text)
