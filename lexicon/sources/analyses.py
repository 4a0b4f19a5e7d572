"""What a tag dictionary holds: for each form, the analyses that it can have."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from lexicon.sources.keys import normalised

# Hebrew points and accents; Arabic short vowels, shadda, sukun, dagger alef and tatweel.
VOWEL_MARKS = re.compile(
    "[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7\u064b-\u0652\u0670\u0640]"
)
LONGEST_FORM = 200
Features = tuple[tuple[str, str], ...]  # category and value, sorted


class Analysis(NamedTuple):
    form: str
    lemma: str
    features: Features
    times: int = 0  # the training words that have it, in a dictionary made from a corpus

    @property
    def text(self) -> str:
        return written(self.features)


TagDictionary = Mapping[str, Sequence[Analysis]]  # by `lookup_key`


def lookup_key(form: str) -> str:
    """The form uncapitalised, and without the vowel marks that Arabic and Hebrew text leaves out."""
    bare = VOWEL_MARKS.sub("", normalised(form)).replace("ٱ", "ا")
    return uncapitalised(bare) or form


def uncapitalised(form: str) -> str:
    """Capitals inside a word stay: in Buckwalter's transliteration they are letters of their own."""
    end = len(form) if form.isupper() else 1
    # Turkish İ would otherwise become an i with a second dot.
    return form[:end].replace("İ", "i").lower() + form[end:]


def features_of(bundle: Mapping[str, str | None] | None) -> Features:
    return tuple(sorted((name, value) for name, value in (bundle or {}).items() if value))


def written(features: Iterable[tuple[str, str]]) -> str:
    return "|".join(f"{category}={value}" for category, value in features)


def read_features(text: str) -> Features:
    """The reverse of `written`."""
    return tuple(item.partition("=")[::2] for item in text.split("|"))


def counted(words: Iterable[tuple[str, Mapping[str, str | None] | None]]) -> Iterator[Analysis]:
    """The analyses of a corpus's words, from each one's form and bundle, where that is decided."""
    counts = Counter(
        (lookup_key(form), features_of(bundle))
        for form, bundle in words
        if bundle and None not in bundle.values() and len(form) <= LONGEST_FORM
    )
    for (form, features), times in counts.items():
        yield Analysis(form, "", features, times)


def by_key(analyses: Iterable[Analysis]) -> dict[str, list[Analysis]]:
    found: dict[str, list[Analysis]] = {}
    for analysis in analyses:
        found.setdefault(lookup_key(analysis.form), []).append(analysis)
    return found
