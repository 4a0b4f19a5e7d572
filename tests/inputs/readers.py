"""Every reader, with a sound sample of each kind of file that it takes."""

import io
import json
import zipfile
from collections.abc import Callable
from dataclasses import asdict
from typing import NamedTuple

import openpyxl

from annotation.languages import wals
from annotation.treebank.entities import Annotation, Entity
from annotation.treebank.read import read
from annotation.treebank.write import write
from annotation.treebank.write_entities import with_entities
from annotation.treebank.write_record import Habits, record_text
from lexicon.sources import table
from lexicon.sources.dictionaries import read_analyses
from lexicon.sources.read import read_lexicon
from models_ml.word_order.parallel import english_in
from tests.annotation.treebank.test_conllu import ODD
from tests.lexicon.sources.samples import dump, page
from tests.samples import cupt
from workbench.core.backups import archive
from workbench.core.inputs import ignore_progress


def corpus(file):
    """Also what an import and an export ask of each sentence."""
    sentences = list(read(file, on_invalid=(skipped := []).append))
    habits = Habits.of(sentence.record for sentence in sentences if sentence.record)
    for sentence in sentences:
        assert len(sentence.heads) == len(sentence.codes) == len(sentence.forms)
        assert (sentence.root.end if sentence.root else 0) == len(sentence.leaves.words)
        assert all(end <= len(sentence.forms) for end, _ in sentence.contractions.values())
        record_text(sentence, Annotation([Entity(0, 1, "PER")] if sentence.forms else []), habits)
        assert with_entities(sentence, sentence.entities).forms == sentence.forms
    layouts = [sentence.columns for sentence in sentences if sentence.rows]
    coded = [(sentence, sentence.codes) for sentence in sentences]
    written = ["".join(write(each, coded, layouts)) for each in ("conllu", "cupt", "ptb", "iob2")]
    return written, list(map(str, skipped))


def lexicon(file, language="en"):
    harvest = read_lexicon([file], language=language, pos="all")
    return [asdict(entry) for entry in harvest.entries], harvest.notes


def dictionary(file):
    return list(read_analyses(file, "en"))


def languages(file):
    return list(wals.read(file, ignore_progress))


def parallel(file):
    return english_in(file, ["Ол келді .", "Мен бардым ."], ignore_progress)


def backup(file):
    with archive.opened(file.path) as (zipped, manifest):
        steps = {(app, name) for app, name in manifest["migrations"]}
        files = [zipped.read(archive.FILES + name).hex() for name in manifest["files"]]
        columns = [", ".join(each["columns"]) for each in manifest["tables"].values()]
        return list(map(ascii, [steps, files, columns, archive.describe(archive.counts(manifest))]))


def json_lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def zipped(members):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as file:
        for name, text in members.items():
            file.writestr(name, text)
    return content.getvalue()


def workbook(*rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


with zipfile.ZipFile(io.BytesIO(workbook(["headword"]))) as _book:
    BOOK = {name: _book.read(name) for name in _book.namelist()}


def as_sheet(xml):
    return zipped(BOOK | {"xl/worksheets/sheet1.xml": xml})


def as_backup(manifest):
    return zipped({archive.MANIFEST: manifest, "files/models/1": "weights"})


TREE = "(ROOT (S (NP-SBJ (PRP It)) (VP (VBD fell))))"
SHEET = (
    '<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><sheetData>'
    '<row r="1"><c r="A1" t="inlineStr"><is><t>headword</t></is></c></row>'
    '<row r="2"><c r="A2" t="inlineStr"><is><t>a bit</t></is></c><c r="B2"><v>3</v></c></row>'
    "</sheetData></worksheet>"
)
MANIFEST = {
    **{"format": 1, "version": "0.1.0", "created": "2020-01-01"},
    **{"migrations": [["core", "0001_initial"]], "files": ["models/1"], "missing": ["models/2"]},
    "tables": {"core_project": {"columns": ["id", "name"], "rows": 1}},
}
OWN_RECORD = {
    **{"corpus": "a", "split": "dev", "language": "en", "in_corpus": True, "words": ["a", "bit"]},
    "rows": cupt("a/DET bit/NOUN").strip(),
    **{"columns": [], "tree": "(NP (DT a) (NN bit))", "iob": "", "ner_tags": ["O", "B-X"]},
    "occurrences": [{"positions": [0, 1], "state": "settled", "label": "RB", "imported": None}],
    "revised_tags": [{"position": 0, "field": "XPOS", "value": "RB"}],
}
KAIKKI = {
    **{"word": "a bit", "pos": "adv", "lang": "English", "lang_code": "en"},
    "senses": [
        {"glosses": ["Slightly."], "tags": ["informal"], "examples": [{"text": "A bit odd."}]},
        {"glosses": ["Form of a tad"], "alt_of": [{"word": "a tad"}]},
    ],
    "forms": [{"form": "a bitt", "tags": ["alternative"]}, {"form": "bits", "tags": ["plural"]}],
}
ENGLISH = """\
==English==
===Alternative forms===
* {{alt|en|give upp}}, [[giv up]]
===Verb===
{{en-verb|give<,,gave,given> up}}
# {{lb|en|transitive}} To [[stop|end]] &amp; {{w|Quit|{{m|en|quit}}}}.<ref>A</ref> <!-- B -->
#: {{ux|en|I '''give up'''.}} <b>[//x y]</b>
# (''slang'') {{alt form|en|give in}} {{place|en|city|c/X}} {{given name|en|male|from=Y}}
# {{&lit|en|give|up}}
"""
FRENCH = """\
== {{langue|fr}} ==
=== {{S|adverbe|fr}} ===
# {{lexique|droit|fr}} Variante de {{lien|à peu|fr}}.
#* ''Un peu.''
==== {{S|variantes}} ====
* [[un pou]]
"""
GERMAN = """\
== ab und zu ({{Sprache|Deutsch}}) ==
=== {{Wortart|Adverb|Deutsch}} ===
{{Nebenformen}}
:''alt:'' [[ab und an]]
{{Bedeutungen}}
:[1] {{K|ugs.}} [[manchmal]]
{{Beispiele}}
:[1] Er kommt ''ab und zu''.
"""


class Sample(NamedTuple):
    read: Callable
    text: str
    pack: Callable = bytes  # from the text's bytes to the file's


SAMPLES = {
    "a.conllu": Sample(corpus, ODD + ODD.replace("Checked", "MWE=1:X|NER=B-PER")),
    "a.cupt": Sample(corpus, cupt("took/V/1:LVC;2:VID a/D/_ walk/N/1 off/P/2", "so/X")),
    "a.conllulex": Sample(
        corpus,
        "1\ta\ta\tDET\tDT\t_\t2\tdet\t_\t_\t1:1\tADV\ta bit\t_\t_\t_\t_\t_\tB-ADV\n"
        "2\tbit\tbit\tNOUN\tNN\t_\t0\troot\t_\t_\t1:2\t_\t_\t_\t_\t_\t_\t_\tI_\n\n",
    ),
    "a.ptb": Sample(
        corpus,
        f"*x* Header *x*\n{TREE}\n( (S (-NONE- *)\n  (NN-MWE=1:X friend(s))) )\n{TREE}",
    ),
    "a.iob": Sample(
        corpus, "-DOCSTART- -X- -X- O\n\n# SYM O O\nAda NNP I-NP I-PER\n\nBo NNP O B-X\n"
    ),
    "wikiann.iob2": Sample(corpus, "en:Ada\tB-PER\nen:Bo\tI-PER\n\nen:sang\tO\n"),
    "uner.iob2": Sample(corpus, "# sent_id = 1\n1\tAda\tS-PER\t-\t-\n2\tsang\tO\t-\t-\n\n"),
    "own.jsonl": Sample(corpus, json_lines(OWN_RECORD)),
    "entities.jsonl": Sample(
        corpus,
        json_lines(
            {"id": 1, "tokens": ["Ada", "sang"], "ner_tags": ["B-PER", "O"]},
            {"text": "Ada sang.", "spans": [{"start": 0, "end": 3, "label": "PER"}]},
            {"text": "Bo sang", "tokens": [{"text": "Bo"}, "sang"], "label": [[0, 2, "PER"]]},
        ),
    ),
    "en.xml": Sample(
        lexicon, dump(page("give up", ENGLISH), page("giv up", "#REDIRECT [[give up]]"))
    ),
    "give_up.wiki": Sample(lexicon, ENGLISH),
    "un_peu.wiki": Sample(lambda file: lexicon(file, "fr"), FRENCH),
    "ab_und_zu.wiki": Sample(lambda file: lexicon(file, "de"), GERMAN),
    "kaikki.jsonl": Sample(lexicon, json_lines(KAIKKI, {"title": "a bi", "redirect": "a bit"})),
    "list.csv": Sample(lexicon, 'sep=;\nMine\nHeadword;POS;Gloss\n"a bit";adv;"A\n""tad"""\n'),
    "list.txt": Sample(lexicon, "# Mine\na bit\nof course\n"),
    "export.tsv": Sample(
        lexicon,
        "\t".join([*table.COLUMNS, "flexibility"])
        + "\na bit\tAdverb\t'=A\\n | B\\x0b\tx\ty\ta bitt\tyes\tsite\turl\t7\topen\n",
    ),
    "export.jsonl": Sample(
        lexicon,
        json_lines(
            {"headword": "a bit", "readings": [{"pos": "Adverb", "glosses": ["A"]}]}
            | {"variants": ["a bitt"], "source": "s", "revision": 7, "flexibility": "open"}
        ),
    ),
    "list.xlsx": Sample(lexicon, SHEET, as_sheet),
    "unimorph.tsv": Sample(dictionary, "go\twent\tV;PST\ngo\tgoes\tV;3;SG;PRS\n"),
    "forms.csv": Sample(dictionary, 'form,lemma,feats,upos\n"went",go,Tense=Past Mood=Ind,VERB\n'),
    "forms.jsonl": Sample(dictionary, json_lines(KAIKKI)),
    "81A.csv": Sample(languages, "name,iso,family,genus,order\nKazakh,kaz,Altaic,Turkic,SOV\n"),
    "english.tsv": Sample(parallel, "kk\ten\nОл келді.\tHe came.\nМен бардым.\tI went.\n"),
    "english.txt": Sample(parallel, "He came.\nI went.\n"),
    "backup.zip": Sample(backup, json.dumps(MANIFEST), as_backup),
}
