"""Expressions that a tagger has found and no entry lists, gathered into candidates."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from annotation.curation import discovery, shapes
from annotation.curation.models import Candidate, Discovery, Dismissal
from annotation.models import Sentence
from annotation.treebank.flexible import FlexibleMatcher
from annotation.treebank.headwords import Citation, cite, commonest
from annotation.treebank.mwes import Mwe
from lexicon.models import Entry
from lexicon.sources.keys import match_key
from workbench.core.jobs.running import Run

EXAMPLES = 3
COLUMNS = (*discovery.COLUMNS, "expected", "flexibility")
Found = tuple[Sentence, Mwe, float]


class Sighting(NamedTuple):
    probability: float
    citation: Citation
    category: str
    tags: str
    example: list[int]


def offer(run: Run, search: Discovery, found: Iterable[Found]) -> None:
    """Entries of any status count as listed, so a rejected one never returns, however inflected."""
    project = run.project
    spellings = Entry.objects.of(project).flexible_spellings(project)
    listed = FlexibleMatcher(spellings, search.language)
    groups: dict[tuple[str, ...], list[Sighting]] = defaultdict(list)
    for sentence, mwe, probability in found:
        if not listed.lookup(sentence.source, mwe.positions):
            sighting = _sighting(sentence, mwe, probability, search.language)
            groups[sighting.citation.key].append(sighting)
    dismissed = set(Dismissal.objects.filter(project=project).values_list("key", flat=True))
    discovery.store(run, search, _candidates(groups.values(), dismissed), COLUMNS)
    with run.still_current():
        discovery.publish(search)


def _sighting(sentence: Sentence, mwe: Mwe, probability: float, language: str) -> Sighting:
    source, span = sentence.source, mwe.positions
    tags = (shapes.TAGS[shapes.tag_number(source.forms[p], source.tags[p])] for p in span)
    gap = sorted(set(range(span[0], span[-1])).difference(span))
    example = [sentence.pk, span[0], span[-1] + 1, *gap]
    return Sighting(probability, cite(source, mwe, language), mwe.category, " ".join(tags), example)


def _candidates(groups: Iterable[list[Sighting]], dismissed: set[str]) -> Iterator[Candidate]:
    for group in groups:
        group.sort(key=lambda sighting: -sighting.probability)
        citation = commonest([sighting.citation for sighting in group])
        # Another search may cite it in another order, and it must stay dismissed.
        keys = {match_key(sighting.citation.headword) for sighting in group}
        tags = _usual(sighting.tags for sighting in group)
        yield Candidate(
            text=citation.headword,
            key=min(keys & dismissed, default=match_key(citation.headword)),
            tags=tags,
            shape=_shape(tags),
            pos=_usual(sighting.category for sighting in group),
            count=len(group),
            fixed=0,
            log_likelihood=0,
            pmi=0,
            expected=round(sum(sighting.probability for sighting in group), 3),
            flexibility=citation.flexibility,
            examples=[sighting.example for sighting in group[:EXAMPLES]],
        )


def _shape(tags: str) -> str:
    """Unlike a counted sequence, a name that a tagger finds may hold punctuation or a possessive."""
    is_name = set(tags.split()) - {"PUNCT", "PART", "CCONJ", "NUM"} == {"PROPN"}
    return "name" if is_name else shapes.shape_of(tags)


def _usual(values: Iterable[str]) -> str:
    return Counter(values).most_common(1)[0][0]
