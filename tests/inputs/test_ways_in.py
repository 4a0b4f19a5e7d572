"""Ordinary files give the same result by the command, the upload page and the API."""

import csv
import io
import json
import subprocess
import sys
from dataclasses import replace

import conllu as independent
import openpyxl
import pytest
from waitress.adjustments import Adjustments

from annotation.models import Judgment, Occurrence, Sentence, State
from lexicon.models import Entry
from tests.annotation.labels import give, gold
from tests.inputs.cases import CASES
from tests.inputs.readers import json_lines
from tests.inputs.ways import Api, Command, Page
from tests.lexicon.lexicons import held
from tests.samples import TREES, parsed
from workbench.core import uploads
from workbench.core.limits import LIMITS
from workbench.spooling import Channel


def occurrences():
    return Occurrence.objects.order_by("sentence")


LOOKS = {
    "words": lambda: [sentence.source.forms for sentence in Sentence.objects.order_by("pk")],
    "matched": lambda: [" ".join(o.sentence.forms[p] for p in o.span) for o in occurrences()],
    "patterns": lambda: [str(o.pattern) for o in occurrences()],
    "entries": held,
    "variants": lambda: [entry.variants for entry in Entry.objects.exclude(variants="")],
    "literal": lambda: [entry.headword for entry in Entry.objects.filter(literal_use=True)],
}


@pytest.fixture(params=["command", "page", "api"])
def way(request, empty_project, signed_in, run_jobs, tmp_path):
    if request.param == "command":
        return Command(tmp_path)
    return (Page if request.param == "page" else Api)(signed_in("carol"), run_jobs)


@pytest.mark.parametrize("name", CASES)
def test_a_file_gives_its_result_or_its_fault(way, name, add_entries, write_file):
    case = CASES[name]
    if case.entries:
        add_entries(dict.fromkeys(case.entries, ()))
    paths = [write_file(content, name) for name, content in case.files.items()]
    told = way.send(case.kind, paths, **case.options)
    assert told.refused == (case.gives is None), told.text
    assert [words for words in case.says if words not in told.text] == []
    if told.refused:
        assert not Sentence.objects.exists() and not Entry.objects.exists()
    for look, expected in (case.gives or {}).items():
        found = LOOKS[look]() if look in LOOKS else way.export(case.kind, look).decode()
        assert found == expected


def test_importing_again_keeps_judgments_and_lists_the_rest(way, project, people, write_file):
    give(people.bob, "It", "a bit", "RB")
    give(people.bob, "She", "a bit", "RB")
    before = gold()
    way.send("corpus", [write_file(TREES, "trees.ptb")])
    assert (gold(), Sentence.objects.count()) == (before, 6)
    told = way.send("corpus", [write_file(TREES.replace("late", "early"), "trees.ptb")])
    assert "set aside: She was a bit late" in told.text
    assert gold() == before | {("She", "a bit"): State.OPEN}
    assert Judgment.objects.count() == 2


def test_text_stays_text_on_its_way_out(way, write_file, signed_in):
    for _ in range(2):
        way.send("lexicon", [write_file("headword,gloss\na bit,=1+1\n", "list.csv")])
    [_, row] = csv.reader(io.StringIO(way.export("lexicon", "csv").decode()))
    cell = openpyxl.load_workbook(io.BytesIO(way.export("lexicon", "xlsx"))).active["C2"]
    assert (row[2], cell.value, cell.data_type) == ("'=1+1", "=1+1", "s")

    record = {"text": "<b>odd\na bit", "tokens": ["<b>odd", "a", "bit"]}
    way.send("corpus", [write_file(json_lines(record), "a.jsonl")])
    [words] = independent.parse(way.export("corpus", "conllu").decode())
    assert (words.metadata["text"], words[0]["form"]) == ("<b>odd a bit", "<b>odd")
    review = signed_in("bob").get("/projects/pilot/review/", follow=True).text
    assert "&lt;b&gt;odd" in review and "<b>odd" not in review


AT_THE_LIMITS = {
    "deep.ptb": "(X " * 499 + "(DT a) " + "(X (NN bit))" + ")" * 499,
    "steep.ptb": "(S (DT a) " + "(X " * 499 + "(NN bit)" + ")" * 500,
    "long.conllu": parsed(
        " ".join(f"w/w/NOUN/{n + 2}/dep" for n in range(4_998))
        + " a/a/DET/5000/det bit/bit/NOUN/0/root"
    ),
    "circular.conllu": parsed("a/a/DET/2/conj bit/bit/NOUN/1/conj odd/odd/ADJ/3/dep"),
}


@pytest.mark.parametrize("name", AT_THE_LIMITS)
def test_what_is_within_the_limits_is_matched_and_shown(name, add_entries, import_text, signed_in):
    add_entries({"a bit": ["Verb"]})
    assert import_text(AT_THE_LIMITS[name], name)["occurrences"] == 1
    line = f"/projects/pilot/review/lines/{Occurrence.objects.get().pk}/"
    for options in ({}, {"whole": 1}):
        assert "<svg" in signed_in("bob").get(line, options).text


@pytest.mark.parametrize("way", ["page", "api"], indirect=True)
def test_an_upload_has_a_limit(way, write_file, monkeypatch):
    monkeypatch.setattr(uploads, "LIMITS", replace(LIMITS, upload_bytes=len(TREES) - 1))
    for kind in ("corpus", "lexicon"):
        told = way.send(kind, [write_file(TREES, "trees.ptb")])
        assert told.refused and "WORKBENCH_MAX_UPLOAD_BYTES" in told.text


def test_the_server_refuses_too_large_an_upload_before_it_is_sent():
    parser = Channel.parser_class(Adjustments(max_request_body_size=100))
    parser.received(b"POST /api/ HTTP/1.1\r\nContent-Length: 101\r\n\r\n")
    status, _, body = parser.error.to_response()
    assert status.startswith("413") and "4,000,000,000 bytes" in json.loads(body)["detail"]


def test_each_limit_is_a_setting():
    names = ("SENTENCE_WORDS", "TREE_DEPTH", "LINE_BYTES", "PAGE_BYTES", "UPLOAD_BYTES")
    code = "from workbench.core.limits import LIMITS; print(*vars(LIMITS).values())"
    variables = {f"WORKBENCH_MAX_{name}": str(number) for number, name in enumerate(names, 1)}
    shown = subprocess.check_output([sys.executable, "-c", code], env=variables, text=True)
    assert shown.startswith("1 2 3 4 5 ")
