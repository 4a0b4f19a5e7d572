"""What helps in tagging one word: its suggestions, its analyses, and its form in like contexts."""

from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from annotation.corpora.labelled import Labelled
from annotation.corpora.revisions import UNREVISED, revisions_of
from annotation.editor import editing
from annotation.models import Corpus, Sentence
from annotation.morphology.choosing import column_of, seen_bundles
from annotation.morphology.suggestions import Suggested, judged, suggested_in
from annotation.review.concordance import Concordance, concordance
from annotation.review.scope import Scope
from annotation.treebank.sentence import EMPTY
from annotation.treebank.tags import bundle_text, read_bundle
from lexicon.dictionaries.lookup import analyses_of
from lexicon.sources.analyses import lookup_key
from lexicon.sources.keys import match_key
from workbench.core import bulk

LIKENESS = {
    "pos": "the same POS on both sides",
    "before": "the same word before",
    "any": "any context",
}
LINES, CONTEXT_WORDS = 50, 7
MOST_SENTENCES = 2_000  # read in search of like contexts


class Choice(NamedTuple):
    bundle: str
    probability: float
    current: bool  # whether the word has it
    values: list[tuple[str, bool]]  # each with whether it differs from the word's


class Line(NamedTuple):
    sentence: str
    position: int
    form: str
    text: Concordance
    bundle: str  # its tags or, if it has none, its suggestion
    change: str  # what the group's bundle would change in it


class Seen:
    """A sentence's bundles as a reader sees them. A word without tags has its suggestion's."""

    def __init__(
        self, scope: Scope, item: Labelled, column: str, suggested: Suggested | None
    ) -> None:
        self.forms, self.column = item.sentence.forms, column
        self.own = seen_bundles(scope, item, column)
        best = (
            [read_bundle(word[0][0], column) for word in suggested.ranked]
            if suggested
            else self.own
        )
        self.shown = [own or guess for own, guess in zip(self.own, best, strict=True)]

    def context(self, position: int, likeness: str) -> object:
        if likeness == "before":
            return position and lookup_key(self.forms[position - 1])
        sides = (position - 1, position + 1) if likeness == "pos" else ()
        return [0 <= side < len(self.forms) and self.shown[side].get(self.column) for side in sides]


def help_for(scope: Scope, item: Labelled, position: int) -> dict[str, Any]:
    editing.check_words(sentence := item.sentence, [position])
    suggested = suggested_in(scope.project, [sentence]).get(sentence.pk)
    language = Corpus.objects.get(edition=sentence.edition_id).language
    return {
        "version": suggested and suggested.version,
        "suggestions": _choices(scope, item, position, suggested) if suggested else [],
        "analyses": analyses_of(scope.project, language, sentence.forms[position]),
    }


def _choices(scope: Scope, item: Labelled, position: int, suggested: Suggested) -> list[Choice]:
    column = suggested.column
    own = seen_bundles(scope, item, column)[position]
    bundles = [read_bundle(tag, column) for tag, _ in suggested.ranked[position]]
    usual = own or bundles[0]
    return [
        Choice(
            tag,
            probability,
            bundle == own,
            [(v if k == column else f"{k}={v}", usual.get(k) != v) for k, v in bundle.items()],
        )
        for (tag, probability), bundle in zip(suggested.ranked[position], bundles, strict=True)
    ]


def group_for(scope: Scope, item: Labelled, position: int, likeness: str) -> dict[str, Any]:
    """This word's bundle, and the corpus's words of its form that wait for the reader in a like context."""
    editing.check_words(item.sentence, [position])
    suggested = suggested_in(scope.project, [item.sentence]).get(item.sentence.pk)
    seen = Seen(scope, item, column_of(item, suggested), suggested)
    lines = _lines(scope, item.sentence, seen, position, likeness)
    found = list(islice(lines, LINES + 1))
    bundle = seen.shown[position]
    return {
        "bundle": bundle_text(bundle) if bundle else "",
        "lines": found[:LINES],
        "more": len(found) > LINES,
    }


def _lines(scope: Scope, anchor: Sentence, like: Seen, word: int, likeness: str) -> Iterator[Line]:
    key, wanted = lookup_key(anchor.forms[word]), like.context(word, likeness)
    sentences = Sentence.objects.filter(edition=anchor.edition_id).defer("folded")
    pages = bulk.pages(sentences.containing([match_key(anchor.forms[word])]), 2 * LINES)
    for page in islice(pages, MOST_SENTENCES // (2 * LINES)):
        revisions, suggestions = (
            revisions_of([s.key for s in page]),
            suggested_in(scope.project, page),
        )
        for sentence in page:
            item = Labelled(sentence, [], revisions.get(sentence.key, UNREVISED))
            seen = Seen(scope, item, like.column, suggestions.get(sentence.pk))
            done = judged(scope, item.revision) | ({word} if sentence == anchor else set())
            for position, form in enumerate(sentence.forms):
                same = lookup_key(form) == key and seen.context(position, likeness) == wanted
                if same and position not in done:
                    yield _line(sentence, position, seen.shown[position], like.shown[word])


def _line(sentence: Sentence, position: int, had: dict[str, str], new: dict[str, str]) -> Line:
    text = concordance(sentence.forms, (position,), CONTEXT_WORDS)
    changed = [name for name in had | new if had.get(name) != new.get(name)]
    change = ", ".join(f"{had.get(name, EMPTY)} → {new.get(name, EMPTY)}" for name in changed)
    key = f"{sentence.key:x}"
    return Line(key, position, sentence.forms[position], text, bundle_text(had), change)
