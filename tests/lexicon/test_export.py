import csv
import io
import json
import re

import openpyxl
import pytest
from lxml import etree

from annotation.lexicons import views
from lexicon.models import Entry, Reading
from lexicon.services.local import add_entry
from tests.annotation.labels import give
from tests.lexicon.lexicons import changes, entry, held
from workbench.core.models import Job

PAGE, API = "/projects/pilot/lexicon/export/", "/api/projects/pilot/lexicon-export/"
AWKWARD = '=1+1\n"Quoted" | <b> & \\n\x01\n#N/A'


@pytest.fixture
def exported(project, people, import_dump, command, tmp_path):
    import_dump({"a bit": {"Adverb": "Slightly.", "Alternative forms": "[[a bitt]]"}})
    entry("as well").readings.update(glosses=AWKWARD, labels="-ish", examples='"Yes," he said.')
    Entry.objects.filter(headword="as well as").update(status="rejected")
    give(people.bob, "It", "a bit", "RB")
    add_entry(project, headword="our own", pos="RB", source="corpus")

    def export(format, *options):
        path = tmp_path / f"lexicon.{format}"
        command("export_lexicon", "--lexicon", "Pilot", "--format", format, "-o", path, *options)
        return path

    return export


def contents(lexicon):
    readings = Reading.objects.filter(entry__lexicon__name=lexicon, entry__status="accepted")
    fields = ("headword", "variants", "source", "url", "source_revision")
    columns = (*(f"entry__{name}" for name in fields), "pos", "glosses", "labels", "examples")
    rows = readings.filter(project=None).values(*columns)
    # An entry with no source gets the file's name for one.
    return sorted(
        str(row | {"entry__source": row["entry__url"] and row["entry__source"]}) for row in rows
    )


@pytest.mark.parametrize("format", ["tsv", "csv", "xlsx", "jsonl"])
def test_an_export_reads_back(exported, command, format):
    path = exported(format)
    command("import_lexicon", path, "--lexicon", "Copy")
    assert contents("Copy") == contents("Pilot") != []
    assert changes(command("import_lexicon", path, "--lexicon", "Pilot")) == {}


def rewrite(path, old, new):
    if path.suffix != ".xlsx":
        return path.write_text(path.read_text().replace(old, new))
    book = openpyxl.load_workbook(path)
    for cell in (cell for row in book.active for cell in row if cell.value == old):
        cell.value = new
    return book.save(path)


@pytest.mark.parametrize("format", ["tsv", "csv", "xlsx", "jsonl"])
def test_a_cell_corrected_in_an_export_replaces_the_old_one(exported, command, format):
    path = exported(format)
    for old, new in [("Slightly.", "Somewhat."), ("Somewhat.", "A tad.")]:
        rewrite(path, old, new)
        assert changes(command("import_lexicon", path, "--lexicon", "Pilot")) == {"changed": 1}
        assert held()["a bit"]["Adverb"] == new


def test_a_correction_is_a_curators_edit_to_the_next_dump(exported, command, import_dump):
    rewrite(path := exported("tsv"), "Slightly.", "Somewhat.")
    command("import_lexicon", path, "--lexicon", "Pilot")
    newer = {"a bit": {"Adverb": "Rather.", "Alternative forms": "[[a bitt]]"}}
    assert changes(import_dump(newer)) == {"conflicts": 1}
    assert held()["a bit"]["Adverb"] == "Somewhat."


def test_an_old_export_undoes_nothing_and_shares_nothing(exported, command, import_dump):
    path = exported("csv", "--project", "Pilot")
    import_dump({"a bit": {"Adverb": "Rather."}})
    entry("as well").readings.update(glosses="Mine.")
    before = held()
    assert changes(command("import_lexicon", path, "--lexicon", "Pilot")) == {}
    assert held() == before and "our own" not in before


def test_tsv_has_a_header_counts_and_the_licence(exported):
    rows = list(csv.DictReader(io.StringIO(exported("tsv").read_text()), delimiter="\t"))
    assert [list(row.values())[:2] for row in rows] == [
        ["a bit", "Adverb"],
        ["a bit", "Pronoun"],
        ["as well", "Adverb"],
    ]
    assert list(rows[0])[:2] == ["headword", "pos"]
    assert (rows[0]["occurrences"], rows[0]["gold_mwe"], rows[0]["gold_literal"]) == ("3", "1", "0")
    assert "CC BY-SA" in rows[0]["licence"] and rows[2]["licence"] == ""


def test_formulas_stay_text(exported):
    assert ",\"'=1+1" in exported("csv").read_text()
    last = exported("tsv").read_text().splitlines()[-1].split("\t")
    assert (last[2][:5], last[3]) == ("'=1+1", "'-ish")
    cell = openpyxl.load_workbook(exported("xlsx")).active["C4"]
    assert (cell.data_type, cell.value[:4]) == ("s", "=1+1")


@pytest.mark.parametrize("guarded", [True, False], ids=["now", "as 0.1.0 wrote it"])
def test_a_headword_like_a_formula_reads_back(import_file, command, tmp_path, guarded):
    words = ["-ish thing", "'-ish thing", "'tis true", "@ home"]
    import_file(
        "".join(json.dumps({"headword": w, "readings": []}) + "\n" for w in words), "a.jsonl"
    )
    path = tmp_path / "lexicon.tsv"
    command("export_lexicon", "--lexicon", "Pilot", "--format", "tsv", "-o", path)
    text = path.read_text()
    assert "\n'-ish thing\t" in text
    if not guarded:
        path.write_text(re.sub(r"(?m)^'(?=[-@])|\t[^\t\n]*$", "", text))
    command("import_lexicon", path, "--lexicon", "Copy")
    copied = Entry.objects.filter(lexicon__name="Copy").values_list("headword", flat=True)
    assert sorted(copied) == sorted(words)
    assert changes(command("import_lexicon", path, "--lexicon", "Pilot")) == {}


def test_a_project_adds_its_own_entries(exported):
    lines = exported("jsonl", "--project", "Pilot").read_text().splitlines()
    records = [json.loads(line) for line in lines]
    assert [record["headword"] for record in records] == ["a bit", "as well", "our own"]
    assert records[0]["corpora"][0]["corpus"] == "trees.ptb"


def test_tei_holds_forms_senses_and_the_licence(exported):
    tree = etree.parse(exported("tei"))

    def found(path):
        return tree.xpath(path, namespaces={"t": "http://www.tei-c.org/ns/1.0"})

    assert found("//t:form[@type='lemma']/t:orth/text()") == ["a bit", "as well"]
    assert found("//t:form[@type='variant']/t:orth/text()") == ["a bitt"]
    assert found("//t:entry[1]//t:gram[@type='pos']/text()") == ["Adverb", "Pronoun"]
    assert found("//t:entry[2]//t:def/text()") == AWKWARD.replace("\x01", "\ufffd").split("\n")
    assert "by-sa" in found("//t:licence/@target")[0]


def test_the_page_and_the_api_give_the_commands_file(exported, signed_in):
    expected = exported("csv", "--project", "Pilot").read_bytes()
    for method, url in [("post", PAGE), ("get", API)]:
        assert getattr(signed_in("carol"), method)(url, {"format": "csv"}).getvalue() == expected
        assert getattr(signed_in("bob"), method)(url, {"format": "csv"}).status_code == 403


def test_a_large_workbook_is_written_by_a_job(exported, signed_in, run_jobs, monkeypatch):
    monkeypatch.setattr(views, "WORKBOOK_AT_ONCE", 1)
    carol = signed_in("carol")
    carol.post(PAGE, {"format": "xlsx"})
    assert carol.post(API, {"format": "xlsx"}).status_code == 202
    second, first = exports = Job.objects.filter(kind="export_lexicon")
    assert carol.get(f"{API}{first.pk}/").status_code == 400
    run_jobs()
    for url in (exports.get(pk=first.pk).next_step[0], f"{API}{second.pk}/"):
        assert openpyxl.load_workbook(io.BytesIO(carol.get(url).getvalue())).active.max_row == 5
        assert signed_in("bob").get(url).status_code == 403
