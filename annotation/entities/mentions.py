"""All the mentions of one string in a language's corpora, and which string to review next."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from annotation import gold
from annotation.corpora.labelled import Labelled, labelled
from annotation.editor import completing
from annotation.entities import marks
from annotation.entities.models import EntitySuggestion
from annotation.models import Corpus, Judgment, Layer, Sentence, positions
from annotation.review.concordance import Concordance, concordance
from annotation.review.scope import Scope
from annotation.treebank.entities import OUTSIDE, Span, overlap, spelled
from workbench.core.ids import parse_id

LINES = 20


class Line(NamedTuple):
    sentence: str
    start: int
    text: Concordance
    status: str  # a mark's; or `open`, `outside` any entity, or `inside` one with other edges
    type: str = ""
    confidence: float | None = None

    @property
    def waits(self) -> bool:
        return self.status in ("open", "suggested", "proposed")


class Group(NamedTuple):
    words: str
    lines: list[Line]
    total: int
    page: int

    @property
    def first(self) -> int:
        return (self.page - 1) * LINES + 1

    @property
    def last(self) -> int:
        return min(self.total, self.page * LINES)


class Next(NamedTuple):
    sentence: str
    start: int
    end: int
    type: str
    waiting: int
    cursor: str


@dataclass
class Answered:
    """Tells quickly, without reading any sentence, which spans no longer wait for a reader."""

    scope: Scope

    @cached_property
    def _finished(self) -> set[int]:
        return completing.finished(self.scope, Layer.ENTITIES)

    @cached_property
    def _spans(self) -> dict[int, dict[Span, bool]]:
        """By sentence key, each with whether it is an entity."""
        project, found = self.scope.project, defaultdict[int, dict[Span, bool]](dict)
        judgments = Judgment.objects.standing().filter(project=project, layer=Layer.ENTITIES)
        if project.annotators_per_item > 1 and not self.scope.curates:
            judgments = judgments.filter(user=self.scope.user)
        for target, answers in gold.collect(judgments.exclude(positions="")).items():
            words = positions.from_text(target.positions)
            values = {answers.adjudicated} if answers.adjudicated else {*answers.votes.values()}
            found[target.sentence_key][words[0], words[-1] + 1] = values != {OUTSIDE}
        return found

    def __call__(self, key: int, span: Span) -> bool:
        return key in self._finished or any(
            other == span or (is_entity and overlap(other, span))
            for other, is_entity in self._spans.get(key, {}).items()
        )


def _editions(scope: Scope, sentence: Sentence) -> list[int]:
    language = sentence.edition.corpus.language
    return Corpus.objects.of(scope.project).filter(language=language).edition_ids()


def group_for(scope: Scope, sentence: Sentence, start: int, end: int, page: int = 1) -> Group:
    """A page of the mentions of these words. Suggested ones come first, and answered ones last."""
    marks.check_span(sentence, start, end)
    words, editions = sentence.forms[start:end], _editions(scope, sentence)
    joined, answered = "\t".join(words), Answered(scope)
    offered = EntitySuggestion.objects.filter(edition__in=editions, words=joined)
    suggested = set(
        offered.values_list("sentence", "start") if scope.project.show_suggestions else ()
    )
    rows = Sentence.objects.filter(edition__in=editions, words__contains=joined)
    ranked = sorted(
        (answered(key, (place, place + len(words))), (pk, place) not in suggested, pk, place)
        for pk, key, forms in rows.values_list("pk", "key", "words")
        for place in _starts(forms.split("\t"), words)
    )
    page = max(1, min(page, -(-len(ranked) // LINES)))
    wanted = [row[2:] for row in ranked[(page - 1) * LINES : page * LINES]]
    return Group(spelled(" ".join(words)), _lines(scope, wanted, len(words)), len(ranked), page)


def _starts(forms: list[str], words: list[str]) -> Iterator[int]:
    free = 0
    for place, form in enumerate(forms):
        if form == words[0] and place >= free and forms[place : place + len(words)] == words:
            free = place + len(words)
            yield place


def _lines(scope: Scope, places: list[tuple[int, int]], length: int) -> list[Line]:
    sentences = Sentence.objects.filter(pk__in={pk for pk, _ in places})
    items = {item.sentence.pk: item for item in labelled(sentences)}
    seen = marks.marks_in(scope, list(items.values()))
    # A file that has no entity at all was given its O tags only so that it could be annotated.
    blank = set(sentences.filter(edition__entity_counts={}).values_list("pk", flat=True))
    return [
        _line(scope, items[pk], seen[pk], (start, start + length), blank=pk in blank)
        for pk, start in places
    ]


def _line(scope: Scope, item: Labelled, seen: list[marks.Mark], span: Span, *, blank: bool) -> Line:
    text = concordance(item.sentence.forms, tuple(range(*span)))
    runs = [(spelled(words), inside) for words, inside in text.runs]
    text = Concordance(spelled(text.left), runs, spelled(text.right), text.direction)
    place = (f"{item.sentence.key:x}", span[0], text)
    near = [mark for mark in seen if marks.answers_for(mark, span)]
    if same := next((mark for mark in near if mark.span == span), None):
        return Line(*place, same.status, same.type, same.confidence)
    if near:
        return Line(*place, "inside", near[0].type)
    undecided = blank or item.sentence.source.entities.undecided.issuperset(range(*span))
    waits = undecided and item.revision.waits_for(scope.user.pk, Layer.ENTITIES)
    return Line(*place, "open" if waits else "outside")


def most_suggested(scope: Scope, sentence: Sentence, after: str = "") -> Next | None:
    """The string with the most suggestions that wait for this reader, past the cursor `after`."""
    if not scope.project.show_suggestions:
        return None
    answered, counts, surest = Answered(scope), Counter[str](), {}
    rows = EntitySuggestion.objects.filter(edition__in=_editions(scope, sentence))
    columns = ("sentence__key", "start", "end", "category", "words")
    for key, start, end, category, words in rows.order_by("confidence", "pk").values_list(*columns):
        if not answered(key, (start, end)):
            counts[words] += 1
            surest[words] = (f"{key:x}", start, end, category)
    passed, _, last = after.partition(" ")
    ranks = ((-count, words) for words, count in counts.items())
    later = [rank for rank in ranks if not after or rank > (-(parse_id(passed) or 0), last)]
    if not later:
        return None
    _, words = min(later)
    return Next(*surest[words], counts[words], f"{counts[words]} {words}")
