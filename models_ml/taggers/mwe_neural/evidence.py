"""What the lexicon and the training gold say of each word, as named clues.

A clue tells a word's place in a match, and the match's category, or its expression's record: how
often training had it as an MWE, and how often not. It never names the expression, so what is learnt
from one match holds for all. A training sentence is given the record of the other folds alone, in
which an MWE that occurs once is as unknown as a new one will be when tagging.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import NamedTuple
from zlib import crc32

from annotation.treebank.mwes import Mwe, Positions, is_contiguous
from models_ml.taggers.mwe_neural import habits
from models_ml.taggers.mwe_neural.finding import Finder, Lexicon, Match, key_of, learnt_keys
from models_ml.taggers.mwe_neural.habits import rough
from models_ml.taggers.protocol import Example, TrainingData

FOLDS = 10
# An expression's key -> its uses. Each is named by its category or NOT, after GAPPED if it is.
Record = Mapping[str, Mapping[str, int]]
NOT, GAPPED = "\t", "\n"


class Hint(NamedTuple):
    """Some words, and what is known of them."""

    positions: Positions
    facts: list[str]
    is_match: bool = True  # else they are a word or a pair, and the facts are their habits

    def clues(self) -> Iterator[tuple[int, str]]:
        first, last = self.positions[0], self.positions[-1]
        places = dict.fromkeys(range(first, last), "gap") | dict.fromkeys(self.positions, "inside")
        places |= {first: "first", last: "last"} if last > first else {first: "single"}
        for position, place in places.items():
            for fact in self.facts:
                yield position, f"{place} {fact}"


@dataclass
class Evidence:
    lexicon: Lexicon
    flexibilities: Mapping[str, str]
    learnt: list[str]  # the keys of the training MWEs
    record: Record
    habit_counts: Mapping[str, int]
    language: str

    @cached_property
    def listed_habits(self) -> Counter[str]:
        return habits.in_lexicon(self.lexicon)

    @cached_property
    def finder(self) -> Finder:
        return Finder(self.lexicon, self.flexibilities, self.learnt, self.language)

    @classmethod
    def learn(cls, data: TrainingData) -> tuple["Evidence", list[list[Hint]]]:
        """Also each training sentence's hints, in which it has no say itself."""
        train, learnt = data.train, learnt_keys(data.train, data.language)
        record: dict[str, Counter[str]] = {}
        counts: Counter[str] = Counter()
        evidence = cls(data.lexicon, data.flexibilities, learnt, record, counts, data.language)
        matches = [evidence.finder.find(example.forms) for example in train]
        folds = [crc32(ascii(list(example.forms)).lower().encode()) % FOLDS for example in train]
        own: dict[tuple[int, str], Counter[str]] = defaultdict(Counter)
        own_counts: dict[int, Counter[str]] = defaultdict(Counter)
        for example, found, fold in zip(train, matches, folds, strict=True):
            counts.update(counted := sorted(habits.in_gold(example, data.language)))
            own_counts[fold].update(counted)
            for name, use in evidence._uses(example, found):
                record.setdefault(name, Counter())[use] += 1
                own[fold, name][use] += 1
        return evidence, [
            [_hint(m, record.get(m.key, Counter()) - own[fold, m.key]) for m in found]
            + evidence._habits(example.forms, own_counts[fold])
            for example, found, fold in zip(train, matches, folds, strict=True)
        ]

    def hints(self, forms: Sequence[str], asked: Iterable[Mwe] = ()) -> list[Hint]:
        """What is `asked` about and not matched counts as listed: the lexicon has grown since."""
        found = self.finder.find(forms)
        hints = [_hint(match, self.record.get(match.key, {})) for match in found]
        matched = {hint.positions for hint in hints if hint.facts}
        new = sorted({mwe.positions for mwe in asked} - matched)
        hints += [_hint(Match(span, "", ["?"], True), {}) for span in new]
        return hints + self._habits(forms, Counter())

    def _habits(self, forms: Sequence[str], left_out: Counter[str]) -> list[Hint]:
        def gold(name: str) -> int:
            return self.habit_counts.get(name, 0) - left_out[name]

        if not (self.habit_counts or self.lexicon):
            return []
        found = habits.facts(forms, self.language, gold, self.listed_habits)
        return [Hint(positions, facts, is_match=False) for positions, facts in found]

    def _uses(self, example: Example, found: Iterable[Match]) -> Iterator[tuple[str, str]]:
        for positions, category in example.mwes:
            yield key_of(example.forms, positions, self.language), _manner(positions) + category
        gold = {mwe.positions for mwe in example.mwes}
        for match in found:
            if match.positions not in gold and is_ruled_out(example, match.positions):
                yield match.key, _manner(match.positions) + NOT


def is_ruled_out(example: Example, span: Positions) -> bool:
    """For words that are no gold MWE: whether someone has said so."""
    complete = example.open_words is not None and not set(span).issubset(example.open_words)
    return complete or span in example.literals


def _manner(positions: Positions) -> str:
    return "" if is_contiguous(positions) else GAPPED


def _hint(match: Match, uses: Mapping[str, int]) -> Hint:
    positions, manner = match.positions, _manner(match.positions)
    gap = rough(positions[-1] - positions[0] + 1 - len(positions))
    kind, facts = "gapped" if gap else "whole", []
    mwes = {use.removeprefix(GAPPED) for use in uses} - {NOT}
    if match.listed:
        facts.append(f"listed gap {gap} words {min(len(positions), 3)} exact {match.exact}")
        facts += [f"listed {kind} as {category}" for category in match.listed]
    if mwes:
        facts.append(f"learnt gap {gap}")
        facts += [f"learnt {kind} as {category}" for category in sorted(mwes)]
    if facts:
        against = uses.get(manner + NOT, 0)
        alike = sum(n for use, n in uses.items() if use.startswith(GAPPED) == bool(gap)) - against
        facts.append(f"{kind} for {rough(alike)} against {rough(against)}")
        if alike + against:
            facts.append(f"share {round(4 * alike / (alike + against))}")
    return Hint(positions, facts)


def spelling_clues(form: str) -> list[str]:
    """An encoder's pieces blur case and endings, which tell much of a word's tag."""
    kinds = (
        "X" if c.isupper() else "x" if c.isalpha() else "9" if c.isdigit() else c for c in form
    )
    shape = "".join(kind for kind, _ in groupby(kinds))[:5]
    return [f"word {form.lower()}", f"ending {form[-3:].lower()}", f"shape {shape}"]
