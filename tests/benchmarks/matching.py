"""Measures flexible matching against gold MWEs: `python -m tests.benchmarks.matching`.

A file's lexicon holds one entry for each of its gold expressions, and the matcher never sees
which words are gold. `--speed` times one pass with lexicons of growing size instead.
"""

import argparse
import time
from collections import Counter, defaultdict

from annotation.treebank.flexible import FlexibleMatcher
from annotation.treebank.headwords import cite, new_entries
from annotation.treebank.read import read
from annotation.treebank.sentence import Sentence, from_words
from lexicon.sources.flexibility import FIXED, default_flexibility
from lexicon.sources.read import read_lexicon
from tests.data import DATA
from workbench.core.inputs import InputFile

# Tune on these, and report the others.
TUNING = {
    "streusle/streusle.train": "en",
    "parseme-en/en.train": "en",
    "parseme-de/de.dev": "de",
    "parseme-fa/fa.dev": "fa",
}
REPORTED = {
    "streusle/streusle.dev": "en",
    "streusle/streusle.test": "en",
    "parseme-en/en.test": "en",
    "parseme-de/de.test": "de",
    "parseme-fa/fa.test": "fa",
}


def cited(sentences, language):
    """The entries that importing the file makes."""
    marked = [(mwe.category, cite(s, mwe, language)) for s in sentences for mwe in s.mwes]
    entries, categories = new_entries(marked), defaultdict(set)
    for category, citation in marked:
        categories[entries[citation.key]].add(category)
    return [(e.headword, e.flexibility or default_flexibility(categories[e])) for e in categories]


def listed(sentences, language):
    """A plain list: the file's lemmas in their commonest order, as flexible as their category."""
    orders, categories = defaultdict(Counter), defaultdict(set)
    for sentence in sentences:
        for positions, category in sentence.mwes:
            lemmas, forms = sentence.column("LEMMA"), sentence.forms
            words = [(forms[p] if lemmas[p] == "_" else lemmas[p]).lower() for p in positions]
            key = tuple(sorted(words))
            orders[key][" ".join(words)] += 1
            categories[key].add(category)
    return [(orders[k].most_common(1)[0][0], default_flexibility(categories[k])) for k in orders]


def matcher_of(entries, language):
    return FlexibleMatcher([(headword, headword, free) for headword, free in entries], language)


def score(sentences, matcher, *, words_alone):
    """The share of gold MWEs found on exactly their words, and the candidates for each."""
    gold = found = candidates = 0
    for sentence in sentences:
        matches = matcher.find(from_words(sentence.forms) if words_alone else sentence)
        spans = {positions for positions, _ in matches}
        gold += len(sentence.mwes)
        found += sum(mwe.positions in spans for mwe in sentence.mwes)
        candidates += len(matches)
    return 100 * found / gold, candidates / gold


def sentences_of(name):
    return list(read(InputFile(DATA / f"mwe/{name}.cupt.gz")))


def recall(files):
    for name, language in files.items():
        sentences = sentences_of(name)
        print(f"{name}: {sum(len(sentence.mwes) for sentence in sentences):,} gold MWEs")
        for lexicon in (cited, listed):
            matcher = matcher_of(lexicon(sentences, language), language)
            for words_alone in (False, True):
                share, candidates = score(sentences, matcher, words_alone=words_alone)
                given = "words alone" if words_alone else "lemmas and arcs"
                print(f"  {lexicon.__name__:8}{given:17}{share:6.1f}%{candidates:6.2f} candidates")


def speed():
    harvest = read_lexicon([InputFile(DATA / "wiktionary/all-mwes.tsv")], pos="all")
    entries = [
        (entry.headword, default_flexibility(reading.pos for reading in entry.readings))
        for entry in harvest.entries
    ]
    parsed = [
        sentence
        for path in sorted(DATA.glob("treebanks/ewt/*.conllu.gz"))
        for sentence in read(InputFile(path))
    ]
    words = sum(len(sentence.forms) for sentence in parsed)
    matcher_of(entries[:1], "en").find_in_words(["loads", "the", "lemmatiser"])
    exact = [(headword, FIXED) for headword, _ in entries]
    for title, some in (("", entries[::100]), ("", entries[::10]), ("", entries), ("fixed", exact)):
        started = time.process_time()
        matcher = matcher_of(some, "en")
        built = time.process_time()
        matches = sum(len(matcher.find(Sentence(sentence.rows))) for sentence in parsed)
        print(
            f"{len(some):7,} entries {title:6} index {built - started:.2f} s; {words:,} words at "
            f"{words / (time.process_time() - built):,.0f} a CPU second; {matches:,} matches"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tuning", action="store_true", help="measure the files to tune on")
    parser.add_argument("--speed", action="store_true")
    options = parser.parse_args()
    if options.speed:
        speed()
    else:
        recall(TUNING if options.tuning else REPORTED)


if __name__ == "__main__":
    main()
