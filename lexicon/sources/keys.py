"""The form under which headwords and corpus words are compared.

A key is the text's pieces, folded and joined by spaces. Pieces end wherever some treebank ends a
word, so "o'clock" has the same key whether a corpus keeps it whole or cuts it in two.
"""

import unicodedata
from typing import Literal

import regex

LOOKALIKES = str.maketrans({"’": "'", "‘": "'", "ʼ": "'", "‐": "-", "‑": "-", "\u00ad": None})
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
LETTER = rf"[[\p{{L}}\p{{M}}\p{{N}}]--[{UNSPACED}]]"
# The Penn Treebank cuts each of these after its third letter.
TWO_PIECES = ("cannot", "gonna", "wanna", "gotta", "lemme", "gimme")
PENN_CLITIC = "|".join(rf"\b{word[:3]}(?={word[3:]}\b)" for word in TWO_PIECES)
PIECE = regex.compile(rf"{PENN_CLITIC}|{LETTER}+(?=n't\b)|{LETTER}+|[^\s\u200c]", regex.V1)
MANY_MARKS = regex.compile(r"(\p{M}{100})")


def normalised(text: str, form: Literal["NFC", "NFKC"] = "NFC") -> str:
    """Python sorts combining marks in quadratic time, so a run longer than any word's is cut."""
    if len(text) < 200:
        return unicodedata.normalize(form, text)
    return "".join(unicodedata.normalize(form, piece) for piece in MANY_MARKS.split(text))


def match_key(text: str) -> str:
    if text.isascii() and text.isalnum() and text.lower() not in TWO_PIECES:
        return text.lower()
    # Case folding gives Turkish İ a combining dot, which would keep it apart from i.
    folded = normalised(text).replace("İ", "i").casefold()
    return " ".join(PIECE.findall(normalised(folded).translate(LOOKALIKES)))
