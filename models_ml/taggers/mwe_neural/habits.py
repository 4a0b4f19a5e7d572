"""How a word, or a pair of neighbours, behaves in other MWEs, which tells of those that are new.

"Bar" ends many, so "salad bar" may be one. The counts are of lemmas, in the lexicon's spellings and
in the training sentences whose MWEs are all marked.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise

from annotation.treebank.mwes import Positions
from models_ml.taggers.mwe_neural.finding import lemmas_of
from models_ml.taggers.protocol import Example

ENDS = {"begins": 0, "ends": -1}


def in_gold(example: Example, language: str) -> Iterator[str]:
    """What to count for a training sentence."""
    if example.open_words is None or example.open_words:
        return
    lemmas = lemmas_of(example.forms, language)
    yield from (f"word {lemma}" for lemma in lemmas)
    yield from (f"pair {first} {second}" for first, second in pairwise(lemmas))
    for span in {mwe.positions for mwe in example.mwes}:
        yield from (f"{end} {lemmas[span[at]]}" for end, at in ENDS.items())
        yield from (f"joined {lemmas[p]} {lemmas[q]}" for p, q in pairwise(span) if q == p + 1)


def in_lexicon(spellings: Iterable[str]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for words in (spelling.lower().split() for spelling in spellings):
        if len(words) > 1:
            counts.update(f"{end} {words[at]}" for end, at in ENDS.items())
            counts.update(f"joined {first} {second}" for first, second in pairwise(words))
    return counts


def facts(
    forms: Sequence[str], language: str, gold: Callable[[str], int], listed: Counter[str]
) -> Iterator[tuple[Positions, list[str]]]:
    lemmas = lemmas_of(forms, language)
    for position, lemma in enumerate(lemmas):
        seen = gold(f"word {lemma}")
        known = [f"seen {rough(seen, 5)}"]
        for end in ENDS:
            share = gold(f"{end} {lemma}") / (seen + 1)
            known += [f"{end} {round(4 * share**0.5)}"] * bool(seen)
            known += [f"{end} listed {rough(listed[f'{end} {lemma}'], 10)}"] * bool(listed)
        yield (position,), known
    for position, pair in enumerate(map(" ".join, pairwise(lemmas))):
        written = " ".join(forms[position : position + 2]).lower()
        seen, joined = gold(f"pair {pair}"), gold(f"joined {pair}")
        entries = listed[f"joined {pair}"] or listed[f"joined {written}"]
        known = [f"joined {rough(joined)} apart {rough(seen - joined)}"] * bool(seen)
        known += [f"joined listed {rough(entries)}"] * bool(entries)
        if known:
            yield (position, position + 1), known


def rough(count: int, most: int = 3) -> int:
    """0, 1, 2 to 3, 4 to 7 and so on, as 0, 1, 2, 3."""
    return min(count.bit_length(), most)
