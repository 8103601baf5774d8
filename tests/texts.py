"""Parsed values from plain strings, for tests of algorithms."""

from functools import cache

from qfsdb.features import FEATURE_GROUPS
from qfsdb.features.table import FeatureTable
from qfsdb.text.parsed import DocumentSet, ParsedDocument, ParsedTopic
from qfsdb.text.parser import parse

_parse = cache(parse)


def sentence(text):
    (only,) = _parse(text)
    return only


def document(text, **metadata):
    return ParsedDocument(_parse(text), **metadata)


def document_set(*texts):
    return DocumentSet([document(text) for text in texts])


def topic(question, *texts, title=""):
    return ParsedTopic(document_set(*filter(None, [title, question])), document_set(*texts))


def features(parsed_topic, *names):
    groups = [FEATURE_GROUPS[name] for name in names]
    return FeatureTable.of(
        group(parsed_topic.documents if group.question_free else parsed_topic) for group in groups
    )
