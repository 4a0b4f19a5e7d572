"""Turning a line's surroundings into what the classifier weighs. No Django.

A *facet* is one thing known of a line, such as the word after it. A *cue* is a rule of thumb with a
weight of its own before anything is labelled; labels then correct it.
"""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from annotation.treebank.context import ACROSS, WHOLE

Facets = Mapping[str, str]

# How far each facet's weights may move on little evidence: their prior variance, relatively.
FREEDOM = {
    **dict.fromkeys(("pattern", "pos", "tags", "phrase", "fit", "relation"), 2.0),
    **dict.fromkeys(("parent", "next", "capital"), 1.0),
    **dict.fromkeys(("left tag", "right tag", "left pos", "right pos"), 1.0),
    **dict.fromkeys(("gap", "gap pos", "gap verb"), 1.0),
    **dict.fromkeys(("left", "right", "gap word"), 0.5),
    **dict.fromkeys(("left pos 2", "right pos 2"), 0.3),
}
# Where these are missing the sentence starts or ends, which is worth knowing.
ALWAYS = frozenset({"left pos", "right pos", "left pos 2", "right pos 2"})

# Tags and categories by their names in UD, Penn and STREUSLE. Other tag sets simply meet no cue.
PREPOSITIONS = frozenset({"ADP", "IN", "P"})
SUBORDINATORS = frozenset({"SCONJ"})
COORDINATORS = frozenset({"CCONJ", "CC"})
ADVERBS = frozenset({"ADV", "RB"})
CONNECTIVES = PREPOSITIONS | SUBORDINATORS | COORDINATORS
FUNCTION_WORDS = CONNECTIVES | ADVERBS
HEADS = {
    "ADVP": ADVERBS,
    "QP": ADVERBS,
    "PP": PREPOSITIONS,
    "SBAR": SUBORDINATORS,
    "CONJP": COORDINATORS,
}
CLAUSES = frozenset({"S", "SQ", "SINV", "SBARQ", "ROOT"})
VERBS = frozenset({"VB", "VBZ", "VBP", "VBD"})
DETERMINERS = frozenset({"DET", "DT"})
NOUNS = frozenset({"NOUN", "PROPN", "NN", "NNS", "NNP"})
ADJECTIVES = frozenset({"ADJ", "JJ"})
ENDINGS = frozenset({"", "PUNCT", ".", ",", ":"})
# "Rely on" always crosses a boundary, since the preposition hangs from the noun.
VERB_AND_PREPOSITION = re.compile(r"VERB \+ ADP case→\S+ \S+→1")

Cue = tuple[str, float]  # its name, and its log odds against `literal`


@dataclass
class Case:
    """An occurrence, as the classifier sees it."""

    pk: int
    entry: int
    categories: Sequence[str]
    facets: Facets
    often_literal: bool = False
    tagger: tuple[str, float] | None = None  # its label, and its probability of any MWE
    label: str = ""

    @cached_property
    def features(self) -> dict[str, float]:
        """Each feature, with its freedom."""
        facets, pos = self.facets, self._pos
        features = {
            f"{name}={value}": freedom
            for name, freedom in FREEDOM.items()
            if (value := facets.get(name, "")) or name in ALWAYS
        }
        return features | {
            "": 4.0,
            f"first={pos[0]}": 1.0,
            f"last={pos[-1]}": 1.0,
            f"place={facets.get('phrase')} {facets.get('fit')}": 1.0,
            f"ahead={facets.get('right pos')} {facets.get('right pos 2')}": 0.5,
        }

    @cached_property
    def cues(self) -> list[dict[str, float]]:
        """For each category."""
        of_any = dict(self._cues_of_any())
        return [of_any | dict(self._cues_of(category)) for category in self.categories]

    @cached_property
    def _pos(self) -> list[str]:
        return self.facets["pos"].split(" ")

    def _cues_of_any(self) -> Iterator[Cue]:
        facet, first, last = self.facets.get, self._pos[0], self._pos[-1]
        yield "listed", 1.0
        if self.often_literal:
            yield "often literal", -0.7
        if self.tagger:
            chance = min(max(self.tagger[1], 0.01), 0.99)
            step = round(math.log(chance / (1 - chance)))
            yield f"tagger {step}", step - 1.0
        if facet("gap verb"):
            yield "a verb in the gap", -1.5
        if facet("fit") == WHOLE:
            return
        if facet("gap") == "wide":
            yield "a wide gap", -1.5
        if facet("fit") == ACROSS and not VERB_AND_PREPOSITION.fullmatch(self.facets["pattern"]):
            yield "crosses a boundary", -3.0
        if facet("phrase") in CLAUSES or " (S " in self.facets["pattern"]:
            yield "part of a clause", -3.0
        if last in DETERMINERS and facet("right pos") in NOUNS | ADJECTIVES:
            yield "determines the next word", -3.0
        if (
            first in NOUNS
            and last in PREPOSITIONS
            and facet("left pos") in DETERMINERS | ADJECTIVES
        ):
            yield "ends a noun phrase", -2.0

    def _is_shaped_like(self, category: str) -> bool:
        pattern, last = self.facets["pattern"], self.facets.get("tags", "").rpartition(" ")[2]
        is_particle = last in ("RP", "RB", "ADV") or "compound:prt" in pattern
        if category == "IAV":
            return self._pos[-1] in PREPOSITIONS and not is_particle
        return category == "IRV" or (category.startswith("VPC") and is_particle)

    def _cues_of(self, category: str) -> Iterator[Cue]:
        facet = self.facets.get
        tags = facet("tags", "").split(" ")
        if self.tagger and self.tagger[0] == category and len(self.categories) > 1:
            yield "tagger's category", 1.5
        if len(self.categories) > 1 and self._is_shaped_like(category.removeprefix("V.")):
            yield "verbal category's shape", 1.5
        if category in (self._pos[0], tags[0]):
            yield "first word's category", 0.4
        if category in (self._pos[-1], tags[-1]):
            yield "last word's category", 0.8
        if category in HEADS.get(facet("phrase", ""), ()):
            yield "phrase's category", 0.8
        if category in CONNECTIVES and facet("right pos", "") in ENDINGS:
            yield "connects nothing", -1.5
        if category in SUBORDINATORS and facet("next") in ("S", "VP", "SBAR"):
            yield "opens a clause", 1.5
        if category in FUNCTION_WORDS and tags[0] == "RP":
            yield "a verb's particle", -2.0
        if category in FUNCTION_WORDS and facet("fit") != WHOLE and not VERBS.isdisjoint(tags):
            yield "holds a verb", -2.0
