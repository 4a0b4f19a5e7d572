"""Flexible entries from import to export."""

import json

from annotation.models import Judgment, Occurrence, State
from annotation.review.choices import choices_for
from annotation.treebank.read import read
from lexicon.models import Entry
from tests.annotation.labels import give, gold, line
from tests.lexicon.test_admin import act
from tests.samples import conllu, cupt, parsed
from workbench.core.inputs import InputFile
from workbench.core.models import Project
from workbench.projects import update_project

API = "/api/projects/pilot"
GAVE_UP = conllu("We/PRON give/VERB up/ADP", "She/PRON gave/VERB it/PRON up/ADP")


def test_a_change_of_flexibility_is_matched_and_loses_no_label(
    add_entries, import_text, people, signed_in, run_jobs
):
    add_entries({"give up": ["Verb"]})
    import_text(
        GAVE_UP + conllu("He/PRON gives/VERB up/ADP", "I/PRON give/VERB it/X up/X"), "a.conllu"
    )
    give(people.bob, "She", "give up", "VERB")
    for action, expected in [
        ("make_fixed", {"We", "She"}),
        ("make_inflecting", {"We", "She", "He"}),
        ("make_default", {"We", "She", "He", "I"}),
    ]:
        act(signed_in("carol"), action, "give up")
        run_jobs()
        assert {first for first, _ in gold()} == expected
        assert gold()["She", "give up"] == "VERB"


def test_parsemes_overlaps_and_categories_reach_every_export(
    empty_project, add_entries, import_text, people, export, write_file
):
    update_project(empty_project, scheme="parseme")
    verbs = {v: ["Verb"] for v in ["let the cat out", "let out", "take a walk", "take a bath"]}
    add_entries(verbs | {"the cat": ["Pronoun"], "at last": ["Adverb"]})
    text = conllu(
        "She/PRON let/VERB the/DET cat/NOUN at/ADP last/ADJ out/ADP",
        "He/PRON took/VERB a/DET walk/NOUN and/CCONJ bath/NOUN",
    )
    import_text(text, "a.conllu")
    give(people.bob, "She", "let the cat out", "VID")
    assert gold()["She", "the cat"] == State.COVERED
    assert gold()["She", "let out"] == gold()["She", "at last"] == State.OPEN
    give(people.bob, "She", "let out", "VPC.full")
    give(people.bob, "She", "at last", "ADV")
    give(people.bob, "He", "take a walk", "LVC.full")
    give(people.bob, "He", "take a bath", "LVC.full")
    expected = [
        {((1, 2, 3, 6), "VID"), ((1, 6), "VPC.full"), ((4, 5), "ADV")},
        {((1, 2, 3), "LVC.full"), ((1, 2, 5), "LVC.full")},
    ]
    for format in ("cupt", "conllu", "ptb"):
        file = InputFile(write_file(export(format), f"again.{format}"))
        assert [set(sentence.mwes) for sentence in read(file)] == expected, format
    records = map(json.loads, export("jsonl").splitlines())
    assert [
        {(tuple(o["positions"]), o["label"]) for o in record["occurrences"] if o["label"]}
        for record in records
    ] == expected


def test_a_dictionarys_verb_is_suggested_the_category_of_its_shape(
    empty_project, add_entries, import_text, signed_in
):
    update_project(empty_project, scheme="streusle")
    add_entries({verb: ["Verb"] for verb in ["give up", "rely on", "kick the bucket"]})
    text = parsed(
        "gave/give/VERB/0/root it/it/PRON/1/obj up/up/ADP/1/compound:prt",
        "relied/rely/VERB/0/root on/on/ADP/3/case her/she/PRON/1/obl",
        "kicked/kick/VERB/0/root the/the/DET/3/det bucket/bucket/NOUN/1/obj",
    )
    import_text(text, "a.conllu")
    lines = signed_in("bob").get("/projects/pilot/review/").context["screen"].lines
    assert {line.words[0]: line.label for line in lines} == {
        "gave": "V.VPC.full",
        "relied": "V.IAV",
        "kicked": "V.VID",
    }


def test_the_first_use_of_a_verbal_category_moves_no_key(
    empty_project, add_entries, import_text, people
):
    update_project(empty_project, scheme="parseme")
    add_entries({"give up": ["Verb", "Noun"]})
    import_text(GAVE_UP, "a.conllu")
    entry = line("We", "give up").entry_id

    def offered():
        return [(c.key, c.label, c.is_preset) for c in choices_for(empty_project, [entry])[entry]]

    before = offered()
    assert before[:3] == [("1", "VID", False), ("2", "NOUN", False), ("3", "VPC.full", True)]
    give(people.bob, "We", "give up", "LVC.full")
    assert offered() == [*before[:4], ("5", "LVC.full", False), *before[5:]]


def test_a_files_inflected_gold_is_one_entry_that_finds_more(import_text, export):
    text = cupt(
        "She/PRON gave/VERB/1:VPC.full it/PRON up/ADP/1",
        "He/PRON gives/VERB/1:VPC.full up/ADP/1",
        "We/PRON give/VERB talks/NOUN up/ADP north/NOUN",
    )
    import_text(text, "gold.cupt")
    assert gold() == {
        ("She", "give up"): "VPC.full",
        ("He", "give up"): "VPC.full",
        ("We", "give up"): "literal",
    }
    assert export("cupt") == text


def test_a_project_matched_by_spelling_catches_up_when_asked(
    add_entries, import_text, people, signed_in, run_jobs, export
):
    add_entries({"give up": ["Verb"]})
    Entry.objects.update(flexibility="fixed")
    import_text(GAVE_UP, "a.conllu")
    give(people.bob, "We", "give up", "VERB")
    # As the migrations leave a project of version 0.1.0.
    Entry.objects.update(flexibility="")
    Project.objects.update(matched_flexibly=False)
    before, judgments = export("conllu"), list(Judgment.objects.values())
    carol = signed_in("carol")
    assert "1 entry can also be found inflected" in carol.get("/projects/pilot/").text
    assert carol.post(f"{API}/matching/").status_code == 202
    run_jobs()
    assert gold() == {("We", "give up"): "VERB", ("She", "give up"): State.OPEN}
    assert (export("conllu"), list(Judgment.objects.values())) == (before, judgments)
    assert "found inflected" not in carol.get("/projects/pilot/").text
    assert line("We", "give up").embeddable and Occurrence.objects.count() == 2
