"""Basic word orders, the family tree, and the languages that come with the workbench. No Django."""

from collections.abc import Sequence
from typing import NamedTuple

ORDERS = ("SVO", "SOV", "VSO", "VOS", "OVS", "OSV")
SEPARATOR = " > "


class Typology(NamedTuple):
    name: str
    order: str  # empty where no order is dominant, or none is known
    lineage: str  # the branches from the root of the tree down to the language


def branches(lineage: str) -> list[str]:
    return [name for part in lineage.split(">") if (name := " ".join(part.split()))]


# The paper's nine families, under the two groupings that its text gives.
REST = "Non-Chinese"
CLOSE = f"{REST} > Uralic, Turkic and Austronesian"
SHIPPED = {
    "zh-yue": Typology("Cantonese", "SVO", "Chinese"),
    "zh": Typology("Chinese", "SVO", "Chinese"),
    "eu": Typology("Basque", "SOV", f"{REST} > Basque"),
    "ja": Typology("Japanese", "SOV", f"{REST} > Japanese"),
    "ko": Typology("Korean", "SOV", f"{REST} > Korean"),
    "mg": Typology("Malagasy", "VOS", f"{CLOSE} > Austronesian"),
    "hu": Typology("Hungarian", "SOV", f"{CLOSE} > Uralic"),
    "et": Typology("Estonian", "SVO", f"{CLOSE} > Uralic"),
    "fi": Typology("Finnish", "SVO", f"{CLOSE} > Uralic"),
    "uz": Typology("Uzbek", "SOV", f"{CLOSE} > Turkic"),
    "tr": Typology("Turkish", "SOV", f"{CLOSE} > Turkic"),
    "kk": Typology("Kazakh", "SOV", f"{CLOSE} > Turkic"),
    "ky": Typology("Kyrgyz", "SOV", f"{CLOSE} > Turkic"),
    "he": Typology("Hebrew", "VSO", f"{REST} > Afro-Asiatic > Semitic"),
    "ar": Typology("Arabic", "VSO", f"{REST} > Afro-Asiatic > Semitic"),
    "ta": Typology("Tamil", "SOV", f"{REST} > Dravidian"),
    "te": Typology("Telugu", "SOV", f"{REST} > Dravidian"),
    "en": Typology("English", "SVO", f"{REST} > Indo-European > Germanic"),
}
PLACES = {
    name: path[: depth + 1]
    for path in (branches(language.lineage) for language in SHIPPED.values())
    for depth, name in enumerate(path)
}


def grafted(path: Sequence[str]) -> str:
    """The lineage that puts a family, subfamily and genus beside their shipped relatives."""
    for depth in reversed(range(len(path))):
        if path[depth] in PLACES:
            return SEPARATOR.join([*PLACES[path[depth]], *path[depth + 1 :]])
    return SEPARATOR.join([REST, *path])
