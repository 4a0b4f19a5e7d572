"""Finding entries that inflect, have slots, or are open to gaps and reordering.

Every spelling matches as written. Beyond that, each frame is filed under its rarest term, and is
looked for only in a sentence that has all its terms, so the size of the lexicon hardly matters.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Generic

from annotation.treebank import gaps
from annotation.treebank.arcs import Arcs
from annotation.treebank.frames import REFLEXIVE, SPLITTING, Frame, Places, frames_of
from annotation.treebank.lemmas import LemmaKeys, base_language
from annotation.treebank.matching import Contractions, Matcher, Value
from annotation.treebank.mwes import Positions
from annotation.treebank.sentence import Sentence
from lexicon.sources.flexibility import FIXED, OPEN

Present = dict[str, list[Positions]]  # the terms that a sentence has, and where


class FlexibleMatcher(Generic[Value]):
    def __init__(self, spellings: Iterable[tuple[str, Value, str]], language: str) -> None:
        """Index the spellings, each with the value that it stands for and its flexibility."""
        spellings = list(spellings)
        self.language = base_language(language)
        self.exact = Matcher((spelling, value) for spelling, value, _ in spellings)
        self.keys = self.exact.keys
        self._lemmas = LemmaKeys(self.language)
        self._frames: dict[str, list[tuple[frozenset[str], Frame, Value]]] = defaultdict(list)
        self._terms: set[str] = set()
        self.inflects = any(flexibility != FIXED for *_, flexibility in spellings)
        key_of = self.keys.__getitem__
        counts = Counter(key_of(word) for spelling, *_ in spellings for word in spelling.split())
        for spelling, value, flexibility in spellings:
            for frame in frames_of(spelling, flexibility, self.language, key_of):
                rarest = min(frame.terms, key=lambda t: (t == REFLEXIVE, counts[t], -len(t)))
                self._frames[rarest].append((frozenset(frame.terms), frame, value))
                self._terms.update(frame.terms)
        self.is_exact = not self._frames
        self._prefixes = {prefix for term in self._terms for prefix in _prefixes(term)}
        self._anchors = {key for term in self._frames for key in (term, *_prefixes(term))}

    def find(self, sentence: Sentence, *, contracted: bool = True) -> list[tuple[Positions, Value]]:
        """Each match, by the sentence's own lemmas and dependency tree where it has them.

        It saves time to say that the sentence is not `contracted`.
        """
        contractions = sentence.contractions if contracted else {}
        exact = self.exact.find(sentence.forms, contractions)
        found = [(tuple(range(start, end)), value) for start, end, value in exact]
        keys = list(map(self.keys.__getitem__, sentence.forms))
        if not (candidates := self._candidates(sentence, keys, contractions)):
            return found
        written = {(p, value) for positions, value in found for p in positions}
        is_open = any(frame.flexibility == OPEN for frame, *_ in candidates)
        arcs = Arcs(sentence, keys) if is_open and sentence.heads[0] is not None else None
        for frame, value, places in candidates:
            for match in self._matches(frame, places, keys, arcs):
                # "Pull someone's leg" as written is not also a match with "someone's" in its slot.
                if not all((p, value) in written for p in match):
                    found.append((match, value))
        return list(dict.fromkeys(found))

    def find_in_words(self, forms: Sequence[str]) -> list[tuple[Positions, Value]]:
        """Each match, from the words alone."""
        sentence = Sentence()
        sentence.forms = list(forms)
        return self.find(sentence)

    def may_match(self, sentence: Sentence) -> bool:
        """A quicker test that errs only towards yes. It ignores contractions."""
        keys = list(map(self.keys.__getitem__, sentence.forms))
        if self.exact.occurs(keys):
            return True
        candidates = self._candidates(sentence, keys, {})
        return any(f.flexibility == OPEN or gaps.adjacent(f, at, keys) for f, _, at in candidates)

    def lookup(self, sentence: Sentence, positions: Positions) -> list[Value]:
        """The values that these words are a form of, wherever they stand. Exact spellings win."""
        if exact := self.exact.lookup([sentence.forms[p] for p in positions]):
            return list(exact)
        words, keys = set(positions), list(map(self.keys.__getitem__, sentence.forms))
        return [
            value
            for frame, value, places in self._candidates(sentence, keys, sentence.contractions)
            if _fills([[s for s in spans if words.issuperset(s)] for spans in places], frame, words)
        ]

    def _matches(
        self, frame: Frame, places: Places, keys: list[str], arcs: Arcs | None
    ) -> list[Positions]:
        if frame.flexibility != OPEN or len(places) == 1:
            return gaps.adjacent(frame, places, keys)
        if arcs is None:
            return gaps.with_gaps(frame, places, keys, self.language)
        # Trees have mistakes, so words that stand just as in the headword need no arcs.
        found = gaps.adjacent(frame, places, keys) + arcs.find(frame, places)
        if self.language in SPLITTING and not found:
            return list(filter(arcs.is_clause, gaps.with_gaps(frame, places, keys, self.language)))
        return found

    def _candidates(
        self, sentence: Sentence, keys: list[str], contractions: Contractions
    ) -> list[tuple[Frame, Value, Places]]:
        """The frames all of whose terms are in the sentence."""
        if not self.inflects and self._anchors.isdisjoint(keys):
            return []
        present = self._present(sentence, contractions)
        terms = set(present)
        return [
            (frame, value, [_places(frame, t, present[t], keys) for t in frame.terms])
            for term in present
            for needed, frame, value in self._frames.get(term, ())
            if needed <= terms
        ]

    def _present(self, sentence: Sentence, contractions: Contractions) -> Present:
        lemmas = sentence.column("LEMMA") if self.inflects else [None] * len(sentence.forms)
        words = list(map(self._lemmas.__getitem__, zip(sentence.forms, lemmas, strict=True)))
        present: Present = defaultdict(list)
        for position, keys in enumerate(words):
            for key in keys:
                if key in self._terms:
                    present[key].append((position,))
                if key in self._prefixes:
                    for term, end in self._continued(key, words, position + 1):
                        present[term].append(tuple(range(position, end)))
        for start, (end, form) in contractions.items():
            if start < end <= len(words) and (key := self.keys[form]) in self._terms:
                present[key] = sorted([*present[key], tuple(range(start, end))])
        return present

    def _continued(
        self, key: str, words: list[tuple[str, ...]], end: int
    ) -> Iterator[tuple[str, int]]:
        """The terms that a corpus has cut into several words, as it may "ding-dong"."""
        begun = [key]
        while begun and end < len(words):
            longer, end = [f"{first} {key}" for first in begun for key in words[end]], end + 1
            yield from ((term, end) for term in longer if term in self._terms)
            begun = [term for term in longer if term in self._prefixes]


def _places(frame: Frame, term: str, spans: list[Positions], keys: list[str]) -> list[Positions]:
    if frame.flexibility != FIXED or term == REFLEXIVE:
        return spans
    return [span for span in spans if " ".join(keys[p] for p in span) == term]


def _prefixes(term: str) -> Iterator[str]:
    while term := term.rpartition(" ")[0]:
        yield term


def _fills(places: Places, frame: Frame, words: set[int]) -> bool:
    """Whether each term takes some of the words, and none is left. Only an open frame reorders."""
    chosen: list[Positions] = []
    for spans in sorted(places, key=len) if frame.flexibility == OPEN else places:
        taken = set(chain(*chosen))
        if not (span := next((s for s in spans if taken.isdisjoint(s)), None)):
            return False
        chosen.append(span)
    in_order = frame.flexibility == OPEN or chosen == sorted(chosen)
    return in_order and sum(map(len, chosen)) == len(words)
