"""The order in which to show the open lines, so that early decisions teach most.

A wrong suggestion costs a key, and is most likely on an entry's first lines. So a screen takes only
a few lines of an entry that has few labels, from the entries that have most to gain: those with the
most lines left. An entry's share of the screen grows with its labels.

Within an entry, one line of each common context that has no label yet comes first, since its label
carries over to the rest. Then come the surest lines, and the doubtful ones wait for what those teach.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence

from annotation.learning.cases import Evidence
from annotation.learning.classifier import Classifier
from annotation.learning.features import Case

SCREEN_LINES = 25
FIRST_SHARE = 3
LABELS_FOR_A_LINE = 8
# Only this many of an entry's lines are compared at a time, whatever the size of the corpus.
POOL = 75
COMMON = 3
# Further rounds are kept in reserve: a busy team may use up a plan before the next is made.
RESERVE = 4


def shares(evidence: Evidence, length: int) -> dict[int, int]:
    """The entries for a plan of this length, in order, each with its lines on a screen."""
    found: dict[int, int] = {}
    for entry, left in sorted(evidence.open.items(), key=lambda item: (-item[1], item[0])):
        earned = evidence.labelled[entry] // LABELS_FOR_A_LINE
        found[entry] = min(max(FIRST_SHARE, earned), SCREEN_LINES, left)
        length -= found[entry]
        if length <= 0:
            break
    return found


def plan(
    evidence: Evidence, classifier: Classifier, share: dict[int, int], length: int
) -> list[int]:
    """Occurrence ids: a share of each entry in turn, round after round."""
    by_entry = defaultdict(list)
    for case in evidence.open_cases(list(share), POOL):
        by_entry[case.entry].append(case)
    places = [
        (number // share[entry], rank, number, case.pk)
        for rank, entry in enumerate(share)
        for number, case in enumerate(_ranked(by_entry[entry], classifier))
    ]
    return [place[-1] for place in sorted(places)[: RESERVE * length]]


def _ranked(cases: Sequence[Case], classifier: Classifier) -> list[Case]:
    surest = sorted(cases, key=lambda case: -round(classifier.guess(case).confidence, 3))
    new: Counter[tuple[str, str]] = Counter()
    first: dict[tuple[str, str], Case] = {}
    for case in surest:
        context = case.facets["pattern"], case.facets.get("right pos", "")
        if not classifier.has_met(case, "pattern", "right pos"):
            new[context] += 1
            first.setdefault(context, case)
    leading = [first[context] for context, size in new.most_common() if size >= COMMON]
    return list({case.pk: case for case in [*leading, *surest]}.values())
