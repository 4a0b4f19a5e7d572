"""`mwe-neural` in a project: suggestions, candidates for the curators, and PARSEME's measures."""

import re
from dataclasses import replace

import pytest
from django.core.management import call_command

from annotation.models import Judgment, Occurrence, Suggestion
from annotation.treebank.mwes import Mwe
from lexicon.models import Entry
from models_ml.models import Evaluation
from models_ml.services import snapshots
from models_ml.taggers import metrics
from models_ml.taggers.mwe_neural import lessons
from tests import samples
from tests.models_ml import idioms
from workbench.core.inputs import ignore_progress
from workbench.core.jobs.kinds import KINDS
from workbench.core.models import Job

CANDIDATES = "curation/candidates/?measure=expected"
SCORES = "/projects/pilot/models/1/scores/dev/"
# The encoder knows neither "tore" nor "took" from "tears", but the frame is that of an MWE.
NEW = [f"we/PRON {verb}/VERB the/DET hat/NOUN off/ADP" for verb in ("tore", "tears", "kicked")]


@pytest.fixture
def neural(empty_project, import_text, train, tmp_path):
    verbs = ("took", "pulled", "shook", "brushed", "knocked", "waved")
    gold = [idioms.GAPPED.replace("took", verb) for verb in verbs]
    import_text(samples.cupt(*gold * 2, *[idioms.LITERAL] * 4), "train.cupt")
    import_text(samples.cupt(idioms.GAPPED, idioms.GAPPED.replace("took", "bit")), "dev.cupt")
    import_text(
        samples.conllu(*NEW, idioms.GAPPED.replace("/1:VPC", "").replace("/1", "")), "raw.conllu"
    )
    import_text(samples.conllu(NEW[0].replace("tore", "blew")), "test.conllu")
    settings = idioms.QUICK | {"encoder": idioms.save_encoder(tmp_path / "encoder")}
    return train("mwe-neural", *(f"--set={key}={value}" for key, value in settings.items()))


def offered(api):
    return {candidate["text"]: candidate for candidate in api(CANDIDATES)["results"]}


def test_it_suggests_and_offers_what_no_entry_lists_without_making_gold(
    neural, api, signed_in, run_jobs
):
    line = Occurrence.objects.get(edition__corpus__name__startswith="raw")
    assert (line.span, line.label) == ((1, 4), "")
    assert Suggestion.objects.get(occurrence=line).label == "VPC"
    found = offered(api)
    assert {text: each["count"] for text, each in found.items()} == {"tear off": 2, "kick off": 1}
    assert not Entry.objects.filter(headword="tear off").exists()
    page = signed_in("carol").get("/projects/pilot/lexicon/discovery/?measure=expected").text
    assert re.search("<mark>tore</mark> <[^>]+>the hat</[^>]+> <mark>off</mark>", page)
    judgments = Judgment.objects.count()
    api(f"curation/candidates/{found['tear off']['id']}/decide/", {"decision": "add"})
    assert Occurrence.objects.filter(entry__headword="tear off", label="").count() == 2
    assert Judgment.objects.count() == judgments
    run_jobs()
    assert Suggestion.objects.filter(occurrence__entry__headword="tear off").count() == 2
    # An encoder takes minutes, which matching and beat's checks must not wait for.
    kinds = Job.objects.filter(kind__startswith="suggest").values_list("kind", flat=True)
    assert {KINDS[kind].queue for kind in kinds} == {"training"}


def test_what_is_rejected_or_dismissed_does_not_come_back_on_retraining(neural, api, import_text):
    found = offered(api)
    api(f"curation/candidates/{found['kick off']['id']}/decide/", {"decision": "dismiss"})
    added = api(f"curation/candidates/{found['tear off']['id']}/decide/", {"decision": "add"})
    api("curation/entries/reject/", {"ids": [added["entry"]]})
    import_text(samples.cupt(idioms.GAPPED.replace("we/", "they/")), "more-train.cupt")
    schedule = api("schedules/", {"tagger": "mwe-neural", "after_judgments": 1})
    assert api(f"schedules/{schedule['id']}/run/", {})["result"]["active"]
    assert neural.project.discoveries.get().model == "mwe-neural version 2"
    assert not offered(api)
    assert [c["text"] for c in api(f"{CANDIDATES}&dismissed=true")["results"]] == ["kick off"]


def test_the_measures_reach_the_command_the_api_and_the_page(
    empty_project, import_text, train, api, command, signed_in, capsys
):
    import_text(samples.cupt(idioms.GAPPED), "train.cupt")
    variant, new = (idioms.GAPPED.replace("took", verb) for verb in ("takes", "bit"))
    import_text(samples.cupt(variant, new), "dev.cupt")
    train("mwe-baseline")
    arguments = "evaluate", "mwe-baseline", "--project", "Pilot", "--split", "dev"
    call_command(*arguments)
    assert re.search(r"^unseen +1 +– +0.00 +0.00 ", capsys.readouterr().out, re.MULTILINE)
    result = command(*arguments)
    rows = {row["name"]: row for row in api("models/1/scores/")["measures"]}
    assert list(rows.values()) == result["measures"]
    gold = [rows[name]["gold"] for name in ("VPC", "discontinuous", "seen", "unseen")]
    assert gold == [2, 2, 1, 1]
    carol = signed_in("carol")
    assert "unseen" in carol.get(SCORES).text.partition("PARSEME")[2]
    assert b"seen,unseen,1" in b"".join(carol.get(f"{SCORES}?csv=measures").streaming_content)


def test_training_has_inflected_literal_uses_and_the_flexibility_that_curators_chose(
    empty_project, add_entries, import_text
):
    add_entries({"take off": ["Verb"], "the road": ["Adverb"]})
    Entry.objects.filter(headword="the road").update(flexibility="open")
    import_text(samples.cupt(idioms.LITERAL, "they/PRON hit/VERB the/DET hat/NOUN"), "train.cupt")
    import_text(samples.cupt("we/PRON hit/VERB/1:VID hats/NOUN/1"), "dev.cupt")
    data = snapshots.take(empty_project, "en", ignore_progress).data
    assert data.flexibilities == {"the road": "open"}
    assert Occurrence.objects.filter(entry__headword="hit hat", label="literal").exists()
    literals = {one.forms[1]: one.literals for one in data.train}
    assert (1, 4) in literals["took"] and literals["hit"] == []


def test_a_file_of_verbal_mwes_rules_out_other_verbal_ones_and_no_more(empty_project, import_text):
    import_text(samples.cupt(idioms.GAPPED, idioms.LITERAL), "train.cupt")
    import_text(samples.cupt(idioms.SINGLE), "dev.cupt")
    literal, gapped = snapshots.take(empty_project, "en", ignore_progress).data.train
    verbal, nominal = Mwe((1, 3), "VID"), Mwe((5, 6), "N")
    assert metrics.decided(literal, [verbal, nominal]) == {verbal}
    assert lessons.completed([literal, gapped])[0].open_words == []
    assert lessons.completed([literal, replace(gapped, mwes=[nominal])])[0].open_words is None


def test_scores_stored_without_the_measures_still_display(label, train, signed_in):
    label()
    first, _ = train("mwe-baseline"), train("mwe-baseline")
    old = Evaluation.objects.get(version=first)
    old.scores = {name: value for name, value in old.scores.items() if "token" not in name}
    old.measures = []
    old.save()
    carol = signed_in("carol")
    assert "Score again to see" in carol.get(SCORES).text
    assert "MWE precision" in carol.get("/projects/pilot/models/1/beside/2/dev/").text
