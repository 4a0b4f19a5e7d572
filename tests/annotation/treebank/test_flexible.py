"""Matching by lemma, across gaps and along arcs. A match is shown as its words."""

import pytest

from annotation.treebank.flexible import FlexibleMatcher
from annotation.treebank.headwords import Citation, cite, new_entries
from annotation.treebank.mwes import Mwe
from annotation.treebank.patterns import pattern_of
from annotation.treebank.read import read
from annotation.treebank.sentence import Sentence, from_words
from lexicon.sources.flexibility import FIXED, INFLECTING, OPEN, default_flexibility
from tests.benchmarks import matching as benchmark
from tests.data import DATA, needs_data
from tests.samples import parsed
from workbench.core.inputs import InputFile

ENGLISH = {
    "take into account": OPEN,
    "make a decision": OPEN,
    "pull someone's leg": OPEN,
    "give up": OPEN,
    "rely on": OPEN,
    "take on": OPEN,
    "kick oneself": OPEN,
    "hot dog": INFLECTING,
    "at best": FIXED,
    "on one's own": FIXED,
    "by oneself": FIXED,
    "or something": FIXED,
    "ding-dong battle": INFLECTING,
}


def found(sentence, entries=ENGLISH, language="en"):
    matcher = benchmark.matcher_of(entries.items(), language)
    matches = matcher.find(sentence)
    assert matcher.may_match(sentence, matcher.keys.of(sentence.forms)) or not matches
    assert all(entry in matcher.lookup(sentence, span) for span, entry in matches)
    return [" ".join(sentence.forms[p] for p in span) for span, _ in sorted(matches)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("She took her advice into account", ["took into account"]),
        ("She took the long and rather dull report into account", []),
        ("She took it . Into account", []),
        ("A decision was made", ["A decision made"]),
        ("He gave it up and she gives up", ["gave up", "gives up"]),
        ("Up he gave", []),
        ("You are pulling my leg", ["pulling leg"]),
        ("He pulled the poor man 's leg", ["pulled leg"]),
        ("He pulled a leg", []),
        ("To pull someone 's leg", ["pull someone 's leg"]),
        ("They kicked themselves", ["kicked themselves"]),
        ("Two hot dogs", ["hot dogs"]),
        ("A hot brown dog", []),
        ("Ding - dong battles", ["Ding - dong battles"]),
        ("On her own , by herself", ["On own", "by herself"]),
        ("On the own", []),
        ("At least or better", []),
        ("A cat or something", ["or something"]),
    ],
)
def test_words_alone_are_lemmatised_and_gaps_are_bounded(text, expected):
    assert found(from_words(text.split())) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "took/take/VERB/0/root the/the/DET/7/det long/long/ADJ/7/amod and/and/CCONJ/6/cc "
            "rather/rather/ADV/6/advmod dull/dull/ADJ/3/conj report/report/NOUN/1/obj "
            "into/into/ADP/9/case account/account/NOUN/1/obl",
            ["took into account"],
        ),
        (
            "A/a/DET/2/det decision/decision/NOUN/4/nsubj:pass was/be/AUX/4/aux:pass "
            "made/make/VERB/0/root",
            ["A decision made"],
        ),
        (
            "made/make/VERB/0/root tea/tea/NOUN/1/obj after/after/ADP/5/case a/a/DET/5/det "
            "decision/decision/NOUN/3/nmod",
            [],
        ),
        (
            "on/on/ADP/2/case whom/who/PRON/4/obl we/we/PRON/4/nsubj rely/rely/VERB/0/root",
            ["on rely"],
        ),
        ("On/on/ADP/2/case deck/deck/NOUN/4/obl we/we/PRON/4/nsubj took/take/VERB/0/root", []),
        (
            "relied/rely/VERB/0/root so/so/ADV/3/advmod much/much/ADV/1/advmod on/on/ADP/5/case "
            "her/she/PRON/1/obl",
            ["relied on"],
        ),
        ("took/take/VERB/0/root tea/tea/NOUN/1/obj on/on/ADP/4/case deck/deck/NOUN/1/obl", []),
    ],
    ids=["long gap", "passive", "chance", "relative", "fronted", "past a noun", "has its object"],
)
def test_a_tree_finds_linked_words_only(text, expected):
    assert found(Sentence(parsed(text).strip())) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Sie lehnte/lehnen den Plan gestern ohne Grund ab .", ["lehnte ab"]),
        ("Sie lehnte/lehnen den Plan , der neu war , ab .", ["lehnte ab"]),
        ("Sie lehnte/lehnen dort , ab und zu", []),
        ("weil sie ihn ablehnte/ablehnen", ["ablehnte"]),
        ("weil er eine große Rolle spielte/spielen", ["eine Rolle spielte"]),
        ("Ich freue/freuen mich", ["freue mich"]),
    ],
)
def test_german_verbs_split_and_move(text, expected, monkeypatch):
    # The library's German dictionary takes seconds to load, and these words bring their lemmas.
    monkeypatch.setattr("annotation.treebank.lemmas.can_lemmatise", lambda language: False)
    words = [word.split("/") for word in text.split()]
    sentence = from_words([w[0] for w in words], LEMMA=[w[-1] for w in words])
    entries = dict.fromkeys(["ablehnen", "eine Rolle spielen", "sich freuen"], OPEN)
    assert found(sentence, entries, "de") == expected


def test_slots_work_in_a_lexicon_of_fixed_entries_alone():
    entries = {name: free for name, free in ENGLISH.items() if free == FIXED}
    sentence = from_words(["On", "Ann's", "own", "or", "by", "herself", "at", "better"])
    assert found(sentence, entries) == ["On own", "by herself"]
    cut_up = from_words(["一边", "走", "一", "边"])
    assert found(cut_up, {"一边 … 一边": FIXED}, "zh") == ["一边 一 边"]


@pytest.mark.parametrize("code", ["eng", "en-GB", "EN_ewt"])
def test_a_language_is_known_by_any_of_its_codes(code):
    assert found(from_words(["gave", "it", "up"]), language=code) == ["gave up"]


def test_the_default_follows_the_category_in_any_scheme():
    names = ["Adverb", "PP", "", "Noun", "N", "Proverb", "Verb", "VB", "LVC.full", "V.VID"]
    expected = [FIXED] * 3 + [INFLECTING] * 3 + [OPEN] * 4
    assert [default_flexibility([name]) for name in names] == expected
    assert default_flexibility(["Adverb", "Verb"]) == OPEN


def test_active_and_passive_share_a_headword_and_differ_in_pattern():
    active, gapped, passive = (
        Sentence(parsed(text).strip())
        for text in (
            "made/make/VERB/0/root plans/plan/NOUN/1/obj",
            "makes/make/VERB/0/root big/big/ADJ/3/amod plans/plan/NOUN/1/obj",
            "plans/plan/NOUN/3/nsubj:pass were/be/AUX/3/aux made/make/VERB/0/root",
        )
    )
    places = [(active, (0, 1)), (gapped, (0, 2)), (passive, (0, 2))]
    assert {cite(s, Mwe(span, "LVC.full"), "en") for s, span in places} == {("make plan", OPEN)}
    assert [pattern_of(s, span, is_open=True).shape for s, span in places] == [
        "VERB + NOUN obj→1",
        "VERB + NOUN obj→1",
        "NOUN nsubj:pass→2 + VERB",
    ]


def test_gaps_open_a_fixed_category_only_where_they_are_common():
    plain, gapped = (("ADP", Citation("with regard to", free)) for free in (FIXED, OPEN))
    assert set(new_entries([gapped, *[plain] * 9]).values()) == {("with regard to", "")}
    assert set(new_entries([gapped, plain]).values()) == {("with regard to", OPEN)}


def test_matches_grow_no_faster_than_a_repetitive_sentence():
    matcher = FlexibleMatcher([("give up", 0, OPEN)], "en")
    forms = ["gave", "up"] * 500
    chained = from_words(forms, HEAD=[str(n) for n in range(1_000)], DEPREL=["obj"] * 1_000)
    assert len(matcher.find_in_words(forms)) == 500
    assert len(matcher.find(chained)) < 1_000


@needs_data
def test_it_finds_streusles_gold():
    sentences = list(read(InputFile(DATA / "mwe/streusle/streusle.dev.cupt.gz")))
    matcher = benchmark.matcher_of(benchmark.cited(sentences, "en"), "en")
    share, candidates = benchmark.score(sentences, matcher, words_alone=False)
    assert share > 95 and candidates < 1.5
