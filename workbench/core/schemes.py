"""Category schemes: what each calls Wiktionary's parts of speech. No Django."""

import re
from collections.abc import Collection

# The label of an expression that has no category.
UNCATEGORISED = "MWE"
LITERAL, UNSURE = "literal", "unsure"

SCHEMES = {
    "penn": "Penn",
    "ud": "UD",
    "parseme": "PARSEME",
    "streusle": "STREUSLE",
    "own": "Our own",
}

# Wiktionary: Penn, UD, STREUSLE
TABLE = {
    "Adjective": ("JJ", "ADJ", "ADJ"),
    "Adverb": ("RB", "ADV", "ADV"),
    "Conjunction": ("CC", "SCONJ", "SCONJ"),
    "Determiner": ("DT", "DET", "DET"),
    "Interjection": ("UH", "INTJ", "INTJ"),
    "Noun": ("NN", "NOUN", "N"),
    "Numeral": ("CD", "NUM", "NUM"),
    "Preposition": ("IN", "ADP", "P"),
    "Prepositional phrase": ("PP", "ADV", "PP"),
    "Pronoun": ("PRP", "PRON", "PRON"),
    "Proper noun": ("NNP", "PROPN", "N"),
    "Verb": ("VB", "VERB", "V.VID"),
}
# Wiktionary has one category for all of these, the commonest first.
PARSEME = ("VID", "VPC.full", "VPC.semi", "LVC.full", "LVC.cause", "IAV", "IRV", "MVC")
VERBAL = {"parseme": PARSEME, "streusle": tuple(f"V.{name}" for name in PARSEME[:6])}
PARSEME_VERBAL = frozenset(
    {*PARSEME, "LS.ICV"} | {"ID", "LVC", "VPC", "IReflV", "OTH"}  # the last are edition 1.0's
)
# What a scheme has beyond the categories that Wiktionary's map to.
PRESETS = {
    "parseme": (*PARSEME, "LS.ICV"),
    "streusle": (*VERBAL["streusle"], "AUX", "CCONJ", "INF.P", "SYM"),
}
MORE_MAPPINGS = {
    "parseme": dict.fromkeys(("Verb", "Idiom"), "VID"),
    "streusle": {"Idiom": "V.VID", "Phrase": "DISC", "Proverb": "DISC", "Postposition": "P"},
}
STREUSLE_ONLY = frozenset({"N", "P", "DISC", "INF.P", "V.VID", "V.VPC.full", "V.LVC.full"})
# These would break a cupt code, a MISC attribute or a bracketed tree.
RESERVED = re.compile(r"[\s;|()]+")


def default_mapping(scheme: str) -> dict[str, str]:
    column = {"penn": 0, "ud": 1, "parseme": 1, "streusle": 2}.get(scheme)
    mapping = {} if column is None else {pos: names[column] for pos, names in TABLE.items()}
    return mapping | MORE_MAPPINGS.get(scheme, {})


def alternatives(scheme: str, categories: Collection[str]) -> list[str]:
    """The scheme's verbal categories but the first that an entry has. None if it has none."""
    verbal = VERBAL.get(scheme, ())
    first = next((name for name in categories if name in verbal), None)
    return [name for name in verbal if name != first] if first else []


def as_category(name: str) -> str:
    """A name made fit for every file format, and distinct from the labels that are no category."""
    category = RESERVED.sub("_", name.strip()) or UNCATEGORISED
    return category.capitalize() if category in (LITERAL, UNSURE) else category


def is_verbal_only(categories: Collection[str]) -> bool:
    return bool(categories) and PARSEME_VERBAL.issuperset(categories)


def guess_scheme(gold_categories: Collection[str], *, has_upos: bool) -> str:
    """The scheme that suits a project's first corpus."""
    if not STREUSLE_ONLY.isdisjoint(gold_categories):
        return "streusle"
    if not PARSEME_VERBAL.isdisjoint(gold_categories):
        return "parseme"
    for scheme in ("ud", "penn"):
        if not set(default_mapping(scheme).values()).isdisjoint(gold_categories):
            return scheme
    return "ud" if has_upos else "penn"
