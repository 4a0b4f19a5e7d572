"""How far an entry's words may stray from its headword, and the default for each category."""

from collections.abc import Iterable
from functools import lru_cache

from lexicon.sources.categories import category
from workbench.core.schemes import PARSEME_VERBAL

FIXED, INFLECTING, OPEN = "fixed", "inflecting", "open"
# Each allows all that the ones before it do.
FLEXIBILITIES = {FIXED: "Fixed", INFLECTING: "Inflecting", OPEN: "Open to gaps and reordering"}

SYNONYMS = {label.lower(): name for name, label in FLEXIBILITIES.items()} | {
    **dict.fromkeys(["", "-", "default", "by category"], ""),
    **dict.fromkeys(["inflected", "inflects", "semi-fixed"], INFLECTING),
    **dict.fromkeys(["flexible", "gappy", "gaps"], OPEN),
}

# By Wiktionary's names, and two of STREUSLE's that have none there.
BY_CATEGORY = {
    **dict.fromkeys(["Noun", "Adjective", "Phrase", "Proverb", "AUX", "DISC"], INFLECTING),
    **dict.fromkeys(["Verb", "Idiom"], OPEN),
}


@lru_cache(maxsize=1024)
def _of_category(name: str) -> str:
    if name.removeprefix("V.") in PARSEME_VERBAL:  # STREUSLE writes V.VID
        return OPEN
    return BY_CATEGORY.get(category(name), FIXED)


def default_flexibility(categories: Iterable[str]) -> str:
    """The most that any of them allows. They may be Wiktionary's names or any scheme's."""
    return freest(map(_of_category, categories)) or FIXED


def freest(flexibilities: Iterable[str]) -> str:
    return max(flexibilities, key=["", *FLEXIBILITIES].index, default="")


def typed_flexibility(cell: str) -> str | None:
    """What a word list's cell means: empty to follow the category, None if it is no flexibility."""
    typed = cell.strip().lower()
    return SYNONYMS.get(typed, typed if typed in FLEXIBILITIES else None)
