"""The headword for an MWE that a corpus marks, the same for all its inflections and orders."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from annotation.treebank.frames import SPLITTING, is_possessive
from annotation.treebank.lemmas import CITED_REFLEXIVES, base_language, sound_lemma
from annotation.treebank.mwes import Mwe
from annotation.treebank.sentence import EMPTY, Sentence
from lexicon.sources.categories import category
from lexicon.sources.flexibility import OPEN, default_flexibility, freest
from lexicon.sources.keys import match_key

VERBS = ("VERB", "AUX", "VB")
NOUNS = ("NOUN", "NN", "NNS")
OWNER_SLOT = "one's"
LONGEST = 255
# One “due in large part to” does not open “due to” to gaps. This share of its uses would.
GAPPED_SHARE = 0.2

Key = tuple[str, ...]


class Citation(NamedTuple):
    headword: str
    flexibility: str  # what it takes to match this occurrence

    @property
    def key(self) -> Key:
        """Equal for the occurrences of one expression."""
        keys = match_key(self.headword.replace(f" {OWNER_SLOT} ", " ")).split()
        return tuple(sorted(keys) if self.flexibility == OPEN else keys)


def cite(sentence: Sentence, mwe: Mwe, language: str) -> Citation:
    language, positions = base_language(language), mwe.positions
    flexibility = default_flexibility([mwe.category])
    words = {p: sentence.forms[p].lower() for p in positions}
    for position in _inflected(sentence, mwe, flexibility):
        words[position] = _lemma(sentence, position, language)
    if flexibility == OPEN:
        words = {p: CITED_REFLEXIVES.get((language, match_key(w)), w) for p, w in words.items()}
    has_gap = False
    for previous, position in pairwise(positions):
        gap = sentence.forms[previous + 1 : position]
        if len(gap) == 1 and flexibility != OPEN and is_possessive(match_key(gap[0])):
            words[position] = f"{OWNER_SLOT} {words[position]}"
        else:
            has_gap |= bool(gap)
    cited = _ordered(sentence, mwe, words, language) if flexibility == OPEN else words.values()
    return Citation(" ".join(cited)[:LONGEST], OPEN if has_gap else flexibility)


def commonest(citations: Sequence[Citation]) -> Citation:
    """One citation for all the occurrences of an expression."""
    headword = Counter(citation.headword for citation in citations).most_common(1)[0][0]
    return Citation(headword, freest(citation.flexibility for citation in citations))


class NewEntry(NamedTuple):
    headword: str
    flexibility: str  # empty where its categories give enough


def new_entries(marked: Sequence[tuple[str, Citation]]) -> dict[Key, NewEntry]:
    """The entry for each expression, from the category and citation of each of its occurrences."""
    alike, uses = defaultdict(list), defaultdict(list)
    for _, citation in marked:
        alike[citation.key].append(citation)
    headwords = {key: commonest(citations).headword for key, citations in alike.items()}
    for category_name, citation in marked:
        uses[headwords[citation.key]].append((category_name, citation.flexibility))
    return {key: NewEntry(name, _own_flexibility(uses[name])) for key, name in headwords.items()}


def _own_flexibility(uses: list[tuple[str, str]]) -> str:
    categories, needs = zip(*uses, strict=True)
    has_gaps = needs.count(OPEN) >= GAPPED_SHARE * len(needs)
    return OPEN if has_gaps and default_flexibility(categories) != OPEN else ""


def _inflected(sentence: Sentence, mwe: Mwe, flexibility: str) -> list[int]:
    """The words to cite by their lemmas. “Fried eggs” is “fried egg”, not “fry egg”."""
    tags = sentence.tags
    nouns = [p for p in mwe.positions if tags[p] in (*NOUNS, EMPTY)]
    if flexibility != OPEN:
        heads = [p for p in nouns if sentence.heads[p] not in mwe.positions]
        return heads[-1:] if category(mwe.category) == "Noun" else []
    # With no verb among them, it has been tagged as something else, as participles often are.
    return _verbs(sentence, mwe) + nouns if _verbs(sentence, mwe) else _open_class(sentence, mwe)


def _open_class(sentence: Sentence, mwe: Mwe) -> list[int]:
    return [p for p in mwe.positions if sentence.tags[p] not in ("PRON", "DET", "ADP")]


def _verbs(sentence: Sentence, mwe: Mwe) -> list[int]:
    return [p for p in mwe.positions if sentence.tags[p].startswith(VERBS)]


def _lemma(sentence: Sentence, position: int, language: str) -> str:
    form, lemma = sentence.forms[position], sentence.column("LEMMA")[position]
    lemma = sound_lemma(form, lemma, language)
    is_sound = len(match_key(lemma).split()) == len(match_key(form).split())
    return (lemma if is_sound else form).lower()


def _ordered(sentence: Sentence, mwe: Mwe, words: dict[int, str], language: str) -> list[str]:
    """English cites the verb first. German cites it last, with its particle joined to it."""
    if len(verbs := _verbs(sentence, mwe)) != 1:
        return list(words.values())
    [verb], relations = verbs, sentence.column("DEPREL")
    rest = [p for p in words if p != verb]
    if language in SPLITTING:
        is_pair = len(rest) == 1 and "VPC" in mwe.category
        particle = [p for p in rest if is_pair or relations[p] == "compound:prt"][-1:]
        joined = "".join(words[p] for p in (*particle, verb))
        return [*(words[p] for p in rest if p not in particle), joined]
    if language == "en" and "VID" not in mwe.category:
        return [words[p] for p in (verb, *rest)]
    return list(words.values())
