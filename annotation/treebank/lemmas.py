"""The keys under which a corpus word may stand for a word of a headword."""

import re
from collections.abc import Iterator
from functools import cache

from annotation.languages.codes import shortest
from annotation.treebank.matching import WordKeys
from annotation.treebank.sentence import EMPTY
from lexicon.sources.keys import match_key

# The reflexive as a headword cites it, and its forms.
REFLEXIVES = {
    "en": (
        "oneself",
        "myself yourself himself herself itself ourselves yourselves themselves themself thyself",
    ),
    "de": ("sich", "mich mir dich dir uns euch"),
    "nl": ("zich", "me mij je ons"),
    "fr": ("se", "me te nous vous s' m' t'"),
    "es": ("se", "me te nos os"),
    "it": ("si", "mi ti ci vi"),
}
CITED_REFLEXIVES = {
    (language, match_key(form)): cited
    for language, (cited, forms) in REFLEXIVES.items()
    for form in forms.split()
}
# The library gives one lemma a form, and these English forms have another.
SECOND_LEMMAS = {
    **{"' s": "be", "an": "a", "left": "leave", "ground": "grind", "wound": "wind", "lay": "lie"},
    **{"bit": "bite", "shot": "shoot", "thought": "think", "bound": "bind", "bore": "bear"},
    **{"born": "bear", "rose": "rise", "lit": "light", "felt": "feel", "broke": "break"},
    **{"leaves": "leaf", "lives": "life", "got": "get", "stuck": "stick", "spoke": "speak"},
    **{"gone": "go", "done": "do", "fed": "feed", "drunk": "drink"},
}
ENGLISH_ENDING = re.compile(r"(?=.*[aeiouy].*(?:ing|ed|s)$)(.{3,})(?:ing|ed|s)")
# The library's names for languages that treebanks name otherwise.
LIBRARY_CODES = {"no": "nb", "hr": "hbs", "sr": "hbs", "bs": "hbs", "sh": "hbs"}

# A form with its lemma, where `_` asks for a guess, or a form alone where no lemma is wanted.
Word = tuple[str, str] | str


@cache
def base_language(code: str) -> str:
    """`en` for `en-GB`, `en_ewt` or `eng`."""
    base = re.split("[-_]", code.lower())[0]
    return shortest(base) if len(base) == 3 else base


def _library_code(language: str) -> str:
    return LIBRARY_CODES.get(base := base_language(language), base)


@cache
def can_lemmatise(language: str) -> bool:
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    return _library_code(language) in SUPPORTED_LANGUAGES


def guess_lemma(form: str, language: str) -> str:
    """The library's lemma, or the form in a language that it lacks."""
    # Imported on demand, and a language's dictionary is loaded by its first word.
    import simplemma

    if not form.strip() or not can_lemmatise(language):
        return form
    return simplemma.lemmatize(form, _library_code(language))


def sound_lemma(form: str, lemma: str, language: str) -> str:
    """A file's lemma, unless it has none, or a lemmatiser's non-word where the library has a word."""
    import simplemma

    if lemma == EMPTY:
        return guess_lemma(form, language)
    if lemma.isalpha() and can_lemmatise(language):
        code = _library_code(language)
        if not simplemma.is_known(lemma, code):
            guess = guess_lemma(form, language)
            return guess if guess.strip() and simplemma.is_known(guess, code) else lemma
    return lemma


class LemmaKeys(dict[Word, tuple[str, ...]]):
    """The keys of each word, worked out once."""

    def __init__(self, language: str, keys: WordKeys) -> None:
        self.language, self._keys = language, keys

    def __missing__(self, word: Word) -> tuple[str, ...]:
        form, lemma = (word, None) if isinstance(word, str) else word
        key = self._keys[form]
        lemmas = [] if lemma is None else self._lemmas(form, key, lemma)
        keys = (
            key,
            CITED_REFLEXIVES.get((self.language, key)),
            *map(self._keys.__getitem__, lemmas),
        )
        self[word] = tuple(dict.fromkeys(filter(None, keys)))
        return self[word]

    def _lemmas(self, form: str, key: str, lemma: str) -> Iterator[str]:
        yield sound_lemma(form, lemma, self.language)
        if lemma != EMPTY:
            yield from lemma.split("|")
            return
        if not form.islower():
            yield guess_lemma(form.lower(), self.language)
        if self.language != "en":
            return
        yield SECOND_LEMMAS.get(key, "")
        # "Meeting" and "means" are lemmas too, so the library leaves them as they are.
        if ending := ENGLISH_ENDING.fullmatch(key):
            stem = ending[1]
            yield stem
            if not key.endswith("s"):
                yield stem[:-1] if stem[-1] == stem[-2] else f"{stem}e"
