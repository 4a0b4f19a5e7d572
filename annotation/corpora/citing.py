"""Tying some words of a sentence to an entry, whatever their inflection."""

from annotation.models import Sentence
from annotation.treebank.flexible import FlexibleMatcher
from annotation.treebank.headwords import cite
from annotation.treebank.mwes import Mwe, Positions
from lexicon.models import Entry
from workbench.core.models import Project


def is_matched(project: Project, entry: Entry, sentence: Sentence, span: Positions) -> bool:
    """Whether matching finds the entry on these words by itself."""
    spellings = Entry.objects.filter(pk=entry.pk).flexible_spellings(project)
    matcher = FlexibleMatcher(spellings, sentence.edition.corpus.language)
    return (span, entry.pk) in matcher.find(sentence.source)


def headword_for(sentence: Sentence, span: Positions, category: str) -> str:
    """“Take into account” for “took … into account”, if the category is one that inflects."""
    return cite(sentence.source, Mwe(span, category), sentence.edition.corpus.language).headword
