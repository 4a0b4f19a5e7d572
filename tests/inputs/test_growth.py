"""Files on which a reader once took time or memory far out of proportion to their size.

None is timed. Each now takes a moment, and took many minutes or gigabytes.
"""

import pytest

from tests.inputs.mutating import outcome
from tests.inputs.readers import FRENCH, KAIKKI, SAMPLES, SHEET, json_lines
from tests.lexicon.sources.samples import adverb, dump, page

N = 900_000
NOUN = "===Noun===\n{{en-noun|x}}\n# A\n"
FILES = {
    "spaces in a tree": ("a.ptb", f"(S (NP{' ' * N}(NN far)))", "far"),
    "brackets that only open": ("a.ptb", "(" * 200_000 + "\n(S (NN far))", "far"),
    "templates that only open": (
        "give_up.wiki",
        adverb("\n# ".join(["{{w|" * 1_250] * 500)),
        "w|",
    ),
    "a long first label": ("a.ptb", f"({'S' * 250_000} b c", "not a treebank"),
    "many marks on a tag": ("a.ptb", f"(S (N{'-MWE=1:a' * 30_000}; far))", "far"),
    "spaces in a redirect": ("en.xml", dump(page("a b", f"#REDIRECT{' ' * N}")), "Saw 1 page"),
    "an open link": ("give_up.wiki", f"{adverb()}===Alternative forms===\n[[{'a' * N}", "Surely"),
    "an open French link": ("un_peu.wiki", f"{FRENCH}* {{{{lien|{'a' * N}", "un pou"),
    "many titles in a page": (
        "en.xml",
        dump(page("a b").replace("<ns>", "<title>a b</title>" * 200_000 + "<ns>")),
        "Surely",
    ),
    "a long title over many headings": (
        "en.xml",
        dump(page("a " * N, f"==English==\n{NOUN * 100_000}")),
        "a headword may have 255",
    ),
    "many glosses with many labels": (
        "kaikki.jsonl",
        json_lines(KAIKKI | {"senses": [{"glosses": ["Far"] * 60_000, "tags": ["b"] * 60_000}]}),
        "Far",
    ),
    "spaces among features": ("unimorph.tsv", f"go\twent\tV{' ' * N}PST\n", "line 1"),
    "a tall stack of accents": ("list.txt", "a b" + "\u0301\u0323" * 240_000, "may have 255"),
    "a row past the end of a sheet": ("list.xlsx", SHEET.replace('"2"', f'"{10**12}"'), "damaged"),
    "one wide row over many": ("english.tsv", "x\t" * 50_000 + "a\tb\n" * 2_000, "no row has"),
}


@pytest.mark.parametrize("kind", FILES)
def test_it_is_read_or_refused_in_a_moment(tmp_path, kind):
    name, text, expected = FILES[kind]
    sample = SAMPLES[name]
    assert expected in str(outcome(sample, tmp_path / name, sample.pack(text.encode())))
