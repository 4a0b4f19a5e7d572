"""The keys under which a corpus word may stand for a word of a headword."""

import re
from collections.abc import Iterator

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
# The library gives one lemma a form, and these English forms have another.
SECOND_LEMMAS = {
    **{"' s": "be", "an": "a", "left": "leave", "ground": "grind", "wound": "wind", "lay": "lie"},
    **{"bit": "bite", "shot": "shoot", "thought": "think", "bound": "bind", "bore": "bear"},
    **{"born": "bear", "rose": "rise", "lit": "light", "felt": "feel", "broke": "break"},
    **{"leaves": "leaf", "lives": "life", "got": "get", "stuck": "stick", "spoke": "speak"},
}
ENGLISH_ENDING = re.compile(r"(.{2,}?)(?:ing|ed|s)")
# The library's names for languages that treebanks name otherwise.
LIBRARY_CODES = {"no": "nb", "hr": "hbs", "sr": "hbs", "bs": "hbs", "sme": "se"}


def base_language(code: str) -> str:
    """`en` for `en-GB` or `en_ewt`."""
    return re.split("[-_]", code.lower())[0]


def can_lemmatise(language: str) -> bool:
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    language = base_language(language)
    return LIBRARY_CODES.get(language, language) in SUPPORTED_LANGUAGES


def guess_lemma(form: str, language: str) -> str:
    """The library's lemma, or the form in a language that it lacks."""
    # Imported on demand, and a language's dictionary is loaded by its first word.
    import simplemma

    if not form.strip() or not can_lemmatise(language):
        return form
    language = base_language(language)
    return simplemma.lemmatize(form, LIBRARY_CODES.get(language, language))


def cited_reflexive(key: str, language: str) -> str:
    cited, forms = REFLEXIVES.get(language, ("", ""))
    return cited if key.replace(" ", "") in forms.split() else key


class LemmaKeys(dict[tuple[str, str], tuple[str, ...]]):
    """The keys of each (form, lemma), worked out once. Where the lemma is `_`, it is guessed."""

    def __init__(self, language: str) -> None:
        self.language = language

    def __missing__(self, word: tuple[str, str]) -> tuple[str, ...]:
        form, lemma = word
        key = match_key(form)
        lemmas = self._guesses(form, key) if lemma == EMPTY else lemma.split("|")
        keys = (key, cited_reflexive(key, self.language), *map(match_key, lemmas))
        self[word] = tuple(dict.fromkeys(filter(None, keys)))
        return self[word]

    def _guesses(self, form: str, key: str) -> Iterator[str]:
        yield (lemma := guess_lemma(form, self.language))
        if not form.islower():
            yield (lemma := guess_lemma(form.lower(), self.language))
        if self.language != "en":
            return
        yield SECOND_LEMMAS.get(key, "")
        # "Meeting" and "means" are lemmas too, so the library leaves them as they are.
        if lemma == key and len(key) > 3 and (ending := ENGLISH_ENDING.fullmatch(key)):
            stem = ending[1]
            yield stem
            if not key.endswith("s"):
                yield stem[:-1] if stem[-1] == stem[-2] else f"{stem}e"
