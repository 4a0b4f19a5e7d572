"""Finding entries that inflect, have slots, or are open to gaps and reordering.

Every spelling matches as written. Beyond that, each frame is filed under the rarest piece of its
keys, and is looked for only in a sentence that has them all. Most frames are never looked at.
"""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import chain
from typing import Generic

from annotation.treebank import gaps
from annotation.treebank.arcs import Arcs
from annotation.treebank.frames import REFLEXIVE, Frame, Places, frames_of
from annotation.treebank.lemmas import CITED_REFLEXIVES, LemmaKeys, Word, base_language
from annotation.treebank.matching import Contractions, Matcher, Value
from annotation.treebank.mwes import Positions
from annotation.treebank.sentence import Sentence
from lexicon.sources.flexibility import FIXED, OPEN

ANYWHERE = ""  # a piece that every sentence has
Present = dict[str, list[Positions]]  # the terms that a sentence has, and where


class WordPieces(dict[Word, tuple[str, ...]]):
    """The pieces of a word's keys that some frame has. Most words have none or one."""

    def __init__(self, lemmas: LemmaKeys, wanted: Container[str]) -> None:
        self.lemmas, self.wanted = lemmas, wanted

    def __missing__(self, word: Word) -> tuple[str, ...]:
        self[word] = tuple(filter(self.wanted.__contains__, _pieces(self.lemmas[word])))
        return self[word]


class FlexibleMatcher(Generic[Value]):
    def __init__(self, spellings: Iterable[tuple[str, Value, str]], language: str) -> None:
        """Index the spellings, each with the value that it stands for and its flexibility."""
        spellings = list(spellings)
        self.language = base_language(language)
        self.exact = Matcher((spelling, value) for spelling, value, _ in spellings)
        self.keys = self.exact.keys
        self._lemmas = LemmaKeys(self.language, self.keys)
        self._frames: dict[str, list[tuple[frozenset[str], Frame, Value]]] = defaultdict(list)
        self.inflects = any(flexibility != FIXED for *_, flexibility in spellings)
        key_of = self.keys.__getitem__
        frames = [
            (self._needed(frame), frame, value)
            for spelling, value, flexibility in spellings
            for frame in frames_of(spelling, flexibility, self.language, key_of)
        ]
        counts = Counter(" ".join(spelling for spelling, *_ in spellings).lower().split())
        for framed in frames:
            # Of pieces that are equally rare in the lexicon, the longest is rarest in text.
            self._frames[min(framed[0], key=lambda p: (counts[p], -len(p), p))].append(framed)
        self.is_exact, self._anchors = not frames, frozenset(self._frames)
        self._pieces = WordPieces(self._lemmas, set(chain(*(pieces for pieces, *_ in frames))))
        self._reflexives = {key for (_, key), name in CITED_REFLEXIVES.items() if name == REFLEXIVE}

    def find(self, sentence: Sentence, *, contracted: bool = True) -> list[tuple[Positions, Value]]:
        """Each match, by the sentence's own lemmas and dependency tree where it has them.

        It saves time to say that the sentence is not `contracted`.
        """
        contractions = sentence.contractions if contracted else {}
        exact = self.exact.find(sentence.forms, contractions)
        found = [(tuple(range(start, end)), value) for start, end, value in exact]
        keys = self.keys.of(sentence.forms)
        if not (candidates := self._candidates(sentence, keys, contractions)):
            return found
        written = {(p, value) for positions, value in found for p in positions}
        is_open = any(frame.flexibility == OPEN for frame, *_ in candidates)
        has_arcs = is_open and sentence.heads[0] is not None
        arcs = Arcs(sentence, keys, self.language) if has_arcs else None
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

    def may_match(self, sentence: Sentence, keys: list[str]) -> bool:
        """A quicker test that errs only towards yes. It takes the words' keys, and no contractions."""
        if self.exact.occurs(keys):
            return True
        if not (candidates := self._candidates(sentence, keys, {})):
            return False
        return any(f.flexibility == OPEN or gaps.adjacent(f, at, keys) for f, _, at in candidates)

    def lookup(self, sentence: Sentence, positions: Positions) -> list[Value]:
        """The values that these words are a form of, wherever they stand. Exact spellings win."""
        if exact := self.exact.lookup([sentence.forms[p] for p in positions]):
            return list(exact)
        words, keys = set(positions), self.keys.of(sentence.forms)
        return [
            value
            for frame, value, places in self._candidates(sentence, keys, sentence.contractions)
            if _fills([[s for s in spans if words.issuperset(s)] for spans in places], frame, words)
        ]

    def _needed(self, frame: Frame) -> frozenset[str]:
        """Where no entry inflects, only whole keys, which spares cutting up those of each sentence."""
        if self.inflects:
            return _pieces(frame.terms)
        return frozenset([term for term in frame.terms if " " not in term] or [ANYWHERE])

    def _matches(
        self, frame: Frame, places: Places, keys: list[str], arcs: Arcs | None
    ) -> list[Positions]:
        if frame.flexibility != OPEN or len(places) == 1:
            return gaps.adjacent(frame, places, keys)
        if arcs is None:
            return gaps.with_gaps(frame, places, keys, self.language)
        # Trees have mistakes, so words that stand just as in the headword need no arcs.
        found = gaps.adjacent(frame, places, keys) + arcs.find(frame, places)
        if found or self.language == "en":
            return found
        near = gaps.with_gaps(frame, places, keys, self.language)
        return [match for match in near if arcs.is_clause(match, split=frame.split)]

    def _candidates(
        self, sentence: Sentence, keys: list[str], contractions: Contractions
    ) -> list[tuple[Frame, Value, Places]]:
        """The frames all of whose terms are in the sentence."""
        words: Sequence[Word] = sentence.forms
        if self.inflects:
            words = list(zip(sentence.forms, sentence.column("LEMMA"), strict=True))
            pieces = set(chain.from_iterable(map(self._pieces.__getitem__, words)))
        else:
            pieces = {ANYWHERE, *keys}
            if not self._reflexives.isdisjoint(pieces):
                pieces.add(REFLEXIVE)
        for _, form in contractions.values():
            pieces.update(self._pieces[form])
        if not (anchors := pieces.intersection(self._anchors)):
            return []
        framed = [
            (frame, value)
            for piece in sorted(anchors)
            for needed, frame, value in self._frames[piece]
            if needed <= pieces
        ]
        if not framed:
            return []
        present = self._present({t for frame, _ in framed for t in frame.terms}, words)
        for start, (end, form) in contractions.items():
            if start < end <= len(words) and (key := self.keys[form]) in present:
                present[key] = sorted([*present[key], tuple(range(start, end))])
        return [
            (frame, value, places)
            for frame, value in framed
            if all(places := [_places(frame, t, present[t], keys) for t in frame.terms])
        ]

    def _present(self, terms: set[str], words: Sequence[Word]) -> Present:
        """A corpus may have cut one term into several words, as it may "ding-dong"."""
        present: Present = {term: [] for term in terms}
        prefixes = {prefix for term in terms if " " in term for prefix in _prefixes(term)}
        begun: list[tuple[str, int]] = []
        for position, keys in enumerate(map(self._lemmas.__getitem__, words)):
            if not begun and terms.isdisjoint(keys) and prefixes.isdisjoint(keys):
                continue
            runs = [(f"{first} {key}", start) for first, start in begun for key in keys]
            runs += [(key, position) for key in keys]
            for term, start in runs:
                if term in terms:
                    present[term].append(tuple(range(start, position + 1)))
            begun = [run for run in runs if run[0] in prefixes]
        return present


def _pieces(keys: Iterable[str]) -> frozenset[str]:
    return frozenset(" ".join(keys).split())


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
