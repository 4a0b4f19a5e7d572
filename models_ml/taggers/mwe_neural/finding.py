"""The matches, inflected and gapped, of listed expressions and of those learnt from gold."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from annotation.treebank.flexible import FlexibleMatcher
from annotation.treebank.lemmas import guess_lemma
from annotation.treebank.mwes import Positions
from annotation.treebank.sentence import Sentence
from lexicon.sources.flexibility import OPEN, default_flexibility
from models_ml.taggers.protocol import Example

Lexicon = Mapping[str, Sequence[str]]


class Match(NamedTuple):
    positions: Positions
    key: str
    listed: Sequence[str] = ()  # the lexicon's categories for it
    exact: bool = False  # whether it is written as the lexicon has it


@lru_cache(maxsize=100_000)
def _lemma(form: str, language: str) -> str:
    return guess_lemma(form.lower(), language).lower()


def lemmas_of(forms: Iterable[str], language: str) -> list[str]:
    return [_lemma(form, language) for form in forms]


def key_of(forms: Sequence[str], positions: Positions, language: str) -> str:
    return " ".join(lemmas_of((forms[position] for position in positions), language))


def learnt_keys(train: Iterable[Example], language: str) -> list[str]:
    return sorted({key_of(e.forms, mwe.positions, language) for e in train for mwe in e.mwes})


class Finder:
    def __init__(
        self,
        lexicon: Lexicon,
        flexibilities: Mapping[str, str],
        learnt: Iterable[str],
        language: str,
    ) -> None:
        """Every learnt key is open to gaps, lest a sentence's own gap be why it is matched."""
        self.lexicon, self.language = lexicon, language
        listed = (
            (text, text, flexibilities.get(text) or default_flexibility(names))
            for text, names in lexicon.items()
        )
        self.listed = FlexibleMatcher(listed, language)
        self.learnt = FlexibleMatcher(((key, key, OPEN) for key in learnt), language)

    def knows(self, forms: Sequence[str], positions: Positions) -> bool:
        """Whether these words are a form of some expression, however far apart they stand."""
        sentence = Sentence()
        sentence.forms = list(forms)
        return any(matcher.lookup(sentence, positions) for matcher in (self.listed, self.learnt))

    def find(self, forms: Sequence[str]) -> list[Match]:
        spellings: dict[tuple[Positions, str], set[str]] = defaultdict(set)
        spellings.update((match, set()) for match in self.learnt.find_in_words(forms))
        for span, text in self.listed.find_in_words(forms):
            spellings[span, key_of(forms, span, self.language)].add(text)
        return [
            Match(
                span,
                key,
                sorted({name for text in texts for name in self.lexicon[text]}),
                bool(self.listed.exact.lookup([forms[position] for position in span])),
            )
            for (span, key), texts in sorted(spellings.items())
        ]
