"""Files as people have them, each with its right result.

A case packs many oddities into one import, since it runs three times. The readers' own tests take
them one by one.
"""

import bz2
import gzip
import lzma
from typing import NamedTuple

from tests.annotation.entities.test_files import IOB_FILES, lines
from tests.annotation.treebank.test_brackets import CATS, DOGS, TRACED
from tests.annotation.treebank.test_conllu import ODD
from tests.inputs.readers import SHEET, as_sheet, workbook
from tests.lexicon.sources.samples import adverb, dump, page, revision
from tests.samples import conllu, cupt


class Case(NamedTuple):
    kind: str
    files: dict[str, str | bytes]
    # What must then hold, by the name of an export format or of a way to look at the project.
    gives: dict[str, object] | None = None  # None if the files must be refused
    says: tuple[str, ...] = ()
    options: dict[str, object] = {}
    entries: tuple[str, ...] = ()  # in the lexicon beforehand


def as_saved(text, ending):
    """The same text, in each of the ways in which programs leave it."""
    return {
        f"a{ending.upper()}": f"\n\n{text}".replace("\n", "\r\n").encode("utf-8-sig"),
        f"b{ending}.GZ": gzip.compress(text.rstrip().encode()),
        f"c{ending}.bz2": bz2.compress(text.replace("\n\n", "\n\n\n").encode()),
        f"d{ending}.xz": lzma.compress(text.encode()),
    }


CAFE = conllu("a/X b/X café/X")
UNNAMED = conllu("because/SCONJ of/ADP rain/NOUN")
MARKED = cupt("took/V/1:LVC;2:VID a/D/_ long/A walk/N/1 off/P/2 aufmachen/V/3:VPC")
REORDERED = "# global.columns = FORM PARSEME:MWE ID\nof\t1:ADV\t1\ncourse\t1\t2\n\n"
ODD_TREES = [
    f"*x* Copyright (C) 1990 *x*\n{CATS}",
    "( (NP (NNS Cats)) (VP (VBP sleep)) )",
    TRACED,
    "( (S (-NONE- *)) )",
    "(ROOT (NN friend(s)))",
]
BROKEN_TREES = f"{DOGS}\n{CATS})\n{DOGS}\n{CATS[:-1]}\n{DOGS}\n"
SPLIT_WORDS = conllu(
    "As/X well/X as/X that/X",
    "at/X six/X o'/X clock/X",
    "🙂/X do/X n’t/X mention/X it/X",
    "de\u0301ja\u0300/X vu/X",
)

CORPORA = {
    "CoNLL-U, however it was saved": Case(
        "corpus",
        as_saved(ODD * 2, ".conllu"),
        {"conllu": ODD * 8, "words": [["do", "n't", "10 000", "_", "#"]] * 8},
        ("a.CONLLU, line 14: duplicate sent_id",),
    ),
    "no ids and no heads": Case(
        "corpus",
        {"a.conllu": UNNAMED * 2},
        {"conllu": UNNAMED * 2, "patterns": ["SCONJ ADP"] * 2},
        entries=("because of",),
    ),
    "another encoding, named": Case(
        "corpus",
        {"a.conllu": CAFE.encode("cp1252")},
        {"conllu": CAFE},
        options={"encoding": "cp1252"},
    ),
    "another encoding, not named": Case(
        "corpus", {"a.conllu": CAFE.encode("cp1252")}, says=("a.conllu, line 3", "--encoding")
    ),
    "nine columns, in the second file": Case(
        "corpus",
        {"a.conllu": ODD, "b.conllu": ODD.replace("\t1:obj\t_", "\t1:obj")},
        says=("b.conllu, line 8", "9 columns"),
    ),
    "a head beyond the sentence": Case(
        "corpus", {"a.conllu": ODD.replace("\t1\tobj", "\t9\tobj")}, says=("a.conllu, line 8",)
    ),
    "cupt with overlaps and gaps": Case("corpus", {"a.cupt": MARKED}, {"cupt": MARKED}),
    "cupt with its own columns": Case("corpus", {"a.cupt": REORDERED}, {"cupt": REORDERED}),
    "trees in any layout": Case(
        "corpus",
        {"a.mrg": " ".join(ODD_TREES)},
        {
            "ptb": "".join(f"{tree}\n\n" for tree in ODD_TREES).replace("(s)", "-LRB-s-RRB-"),
            "words": [["Cats", "sleep"], ["Cats", "sleep"], ["as", "well"], [], ["friend(s)"]],
            "matched": ["as well"],
        },
        entries=("as well",),
    ),
    "a broken tree": Case("corpus", {"a.ptb": BROKEN_TREES}, says=("a.ptb, line 3", "surplus")),
    "broken trees, skipped": Case(
        "corpus",
        {"a.ptb": BROKEN_TREES},
        {"ptb": f"{DOGS}\n\n" * 3},
        ("line 3: the tree that opens here has a surplus", "line 7: the tree that opens here is"),
        {"skip_invalid": True},
    ),
    "IOB of every kind": Case(
        "corpus",
        {f"{number}.txt": text for number, text in enumerate(IOB_FILES.values())},
        {"iob2": lines("{word}\t{tag}") * len(IOB_FILES)},
    ),
    "words as treebanks cut and spell them": Case(
        "corpus",
        {"a.conllu": SPLIT_WORDS},
        {"matched": ["As well as", "six o' clock", "do n’t mention it", "de\u0301ja\u0300 vu"]},
        entries=("as well as", "six o'clock", "don't mention it", "déjà vu"),
    ),
    "a skipped record whose fault quotes what is not text": Case(
        "corpus",
        {"a.jsonl": '{"tokens": ["a"]}\n{"tokens": ["b"], "tags": ["\\u0000\\ud800"]}\n'},
        {"words": [["a"]]},
        ("a.jsonl, line 2",),
        {"skip_invalid": True},
    ),
    "too many words": Case(
        "corpus",
        {"a.conllu": conllu("a/X " * 5_001)},
        says=("line 1", "5,000 words", "WORKBENCH_MAX_SENTENCE_WORDS"),
    ),
    "too deep a tree": Case(
        "corpus",
        {"a.ptb": "(X " * 501 + "(NN a)" + ")" * 501},
        says=("line 1", "500 levels", "WORKBENCH_MAX_TREE_DEPTH"),
    ),
    "too long a line": Case(
        "corpus",
        {"a.conllu": ODD + conllu("a" * 1_000_001 + "/X")},
        says=("line 12", "WORKBENCH_MAX_LINE_BYTES"),
    ),
    "as long a line of trees": Case(
        "corpus",
        {"a.ptb": "(S (NN a))" + " " * 1_000_001 + "(S (NN b))"},
        {"words": [["a"], ["b"]]},
    ),
}

HEADINGS = """\
==English==
=== Adverb ===
# ''Unclosed.
===Etymology 2===
====Preposition====
# Near.
===Verb 2===
# Act.
==French==
===Noun===
# Chose.
"""
PAGES = [
    page("a bit", HEADINGS),
    page("in 2012", adverb("{{context|rare}} {{term|so}}"), namespace=None),
    page("in 2018", adverb("{{context|rare|lang=en}} {{term|so|lang=en}}")),
    page("in 2024", adverb("{{lb|en|rare}} {{m|en|so}}") + "# {{&lit|en|in|2024}}"),
    page("a bitt", "#REDIRECT [[a bit]]"),
    page("a byt", adverb("{{alt form|en|a bit}}")),
    page("long " * 60),
    page("of late", revisions=[revision(adverb("Old.")), revision(adverb("Less old."), 2)]),
]
LATER_PART = dump(page("of late", revisions=[revision(adverb("New."), 3, "2021-01-01")]))
ENTITY = '<!DOCTYPE a [<!ENTITY e "a bit">]>'

LEXICONS = {
    "a dump of every age, in parts": Case(
        "lexicon",
        {"1.xml.gz": gzip.compress(LATER_PART.encode()), "2.XML": dump(*PAGES)},
        {
            "entries": {
                "a bit": {"Adverb": "Unclosed.", "Preposition": "Near.", "Verb": "Act."},
                **{f"in {year}": {"Adverb": "so"} for year in (2012, 2018, 2024)},
                "of late": {"Adverb": "New."},
            },
            "variants": ["a bitt\na byt"],
            "literal": ["in 2024"],
        },
        ("a headword may have 255",),
        {"pos": "all"},
    ),
    "a download cut short": Case(
        "lexicon", {"a.xml.bz2": bz2.compress(dump(*PAGES).encode())[:-20]}, says=("incomplete",)
    ),
    "a dump that yields nothing": Case(
        "lexicon",
        {"a.xml": dump(page("un peu", adverb(language="French")))},
        says=("Saw 1 page", "French (1)"),
    ),
    "word lists of every kind": Case(
        "lexicon",
        {
            "a.CSV": "\ufeffMy list\r\n\r\nHeadword;POS\r\n  a  bit ; adv \r\n;\r\n",
            "b.tsv.gz": gzip.compress(b"headword\tpos\n\nas well\tAdverb"),
            "c.xlsx": workbook(["My list"], [], ["Headword", "POS"], [" at all ", "adv"]),
            "d.txt": "\n of course \n\n",
        },
        {
            "entries": {name: {"Adverb": ""} for name in ("a bit", "as well", "at all")}
            | {"of course": {"": ""}}
        },
    ),
    "too large a page": Case(
        "lexicon",
        {"a.xml.gz": gzip.compress(dump(page("a bit", "a" * 10_000_000)).encode(), 1)},
        says=("line 3", "“a bit”", "WORKBENCH_MAX_PAGE_BYTES"),
    ),
    "XML entities in a dump": Case(
        "lexicon", {"a.xml": ENTITY + dump(page("x")).replace(">x<", ">&e;<")}, says=("entities",)
    ),
    "XML entities in a workbook": Case(
        "lexicon", {"a.xlsx": as_sheet(ENTITY + SHEET.replace("a bit", "&e;"))}, says=("damaged",)
    ),
}
CASES = CORPORA | LEXICONS
