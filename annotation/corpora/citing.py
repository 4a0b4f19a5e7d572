"""Tying some words of a sentence to an entry, whatever their inflection."""

from annotation.models import Sentence
from annotation.treebank.headwords import cite
from annotation.treebank.mwes import Mwe, Positions
from lexicon.models import Entry
from lexicon.sources.flexibility import OPEN
from lexicon.sources.keys import match_key
from workbench.core.models import Project


def is_open(project: Project, entry: Entry) -> bool:
    return entry.flexibility_with(entry.readings.of(project)) == OPEN


def headword_for(project: Project, sentence: Sentence, span: Positions, category: str) -> str:
    """“Take into account” for “took … into account”, unless the lexicon has the words as written."""
    written = " ".join(sentence.forms[position] for position in span).lower()
    if Entry.objects.of(project).filter(key=match_key(written)).exists():
        return written
    return cite(sentence.source, Mwe(span, category), sentence.edition.corpus.language).headword
