"""Category names as people and tools write them, and the choice of categories to import."""

from functools import lru_cache

from lexicon.sources.keys import normalised
from lexicon.sources.records import CATEGORIES, FUNCTION_CATEGORIES
from workbench.core.errors import UserError

# None stands for every category, known or not.
Selection = frozenset[str] | None

# Dictionary abbreviations, and the names of wiktextract, UD and the Penn Treebank. "PP" and "IN"
# are read as dictionaries use them; tags that span two categories, such as ADP, stay as typed.
ABBREVIATIONS = {
    "Abbreviation": "abbr, abbrev",
    "Adjective": "adj, jj, adjectival, adj noun, adj verb",
    "Adverb": "adv, rb, adverbial, adv phrase, adverbial phrase",
    "Article": "art",
    "Circumposition": "circumpos",
    "Conjunction": "conj, cconj, sconj, cc",
    "Determiner": "det, dt",
    "Interjection": "interj, intj, int, uh, excl, exclamation",
    "Noun": "n, nn",
    "Numeral": "num, cd, cardinal number, cardinal numeral, ordinal number",
    "Particle": "part",
    "Phrase": "phr",
    "Postposition": "postp, postpos",
    "Preposition": "prep",
    "Prepositional phrase": "pp, prep phrase, prep phr, preposition phrase",
    "Pronoun": "pron, prp",
    "Proper noun": "name, propn, nnp, prop n, proper name",
    "Proverb": "prov",
    "Punctuation mark": "punct",
    "Symbol": "sym",
    "Verb": "v, vb, phrasal verb",
}
NAMES = {
    **{f"{name.lower()}s": name for name in CATEGORIES},
    **{name.lower(): name for name in CATEGORIES},
    **{short: name for name, shorts in ABBREVIATIONS.items() for short in shorts.split(", ")},
}
SEPARATORS = str.maketrans("._-", "   ")


@lru_cache(maxsize=1024)
def known_category(typed: str) -> str | None:
    folded = normalised(typed, "NFKC").lower().translate(SEPARATORS)
    return NAMES.get(" ".join(folded.split()))


def category(typed: str) -> str:
    """Wiktionary's name for the category, or the name as typed if it has none."""
    return known_category(typed) or typed


def selection(pos: str) -> Selection:
    """The categories that "function", "all" or a comma list of names stands for."""
    names = [name.strip() for name in pos.split(",") if name.strip()] or [pos]
    if any(name.lower() == "all" for name in names):
        return None
    return frozenset(chosen for name in names for chosen in _named(name))


def _named(name: str) -> tuple[str, ...]:
    if name.lower() == "function":
        return FUNCTION_CATEGORIES
    if known := known_category(name):
        return (known,)
    names = ", ".join(sorted(CATEGORIES))
    raise UserError(f"“{name}” is not a category. Give function, all, or some of: {names}.")
