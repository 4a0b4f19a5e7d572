"""Some words of a sentence, with those to their left and right."""

from html import escape
from itertools import groupby
from typing import NamedTuple

from django.utils.safestring import SafeString

from annotation.treebank.drawing import is_right_to_left
from annotation.treebank.mwes import Positions

CONTEXT_WORDS = 14
# On a line, a longer gap shows only its ends, or it would push the other lines' context out.
GAP_WORDS = 5
MARKED, GAP = "<mark>{}</mark>", '<span class="gap">{}</span>'


class Concordance(NamedTuple):
    left: str
    # The expression's words and those in its gaps, in runs, each with whether it is the expression's
    runs: list[tuple[str, bool]]
    right: str
    direction: str

    @property
    def hit(self) -> SafeString:
        """The expression as HTML, with its own words marked."""
        return SafeString(
            " ".join(
                (MARKED if inside else GAP).format(escape(words))
                for words, inside in self.runs
                if words
            )
        )

    @property
    def aligned(self) -> SafeString:
        """The line as HTML in three columns. A template takes several times as long."""
        return SafeString(
            f'<span class="text" dir="{self.direction}">'
            f'<span class="left"><span>{escape(self.left)}</span></span>'
            f'<span class="hit">{self.hit}</span>'
            f'<span class="right">{escape(self.right)}</span></span>'
        )


def concordance(
    forms: list[str], span: Positions, context: int = CONTEXT_WORDS, *, whole: bool = False
) -> Concordance:
    context = len(forms) if whole else context
    start, end = span[0], span[-1] + 1
    runs = []
    for inside, run in groupby(range(start, end), span.__contains__):
        words = [forms[position] for position in run]
        if not inside and len(words) > GAP_WORDS and not whole:
            words[2:-2] = ["…"]
        runs.append((" ".join(words), inside))
    return Concordance(
        " ".join(forms[max(0, start - context) : start]),
        runs,
        " ".join(forms[end : end + context]),
        "rtl" if is_right_to_left(forms) else "ltr",
    )
