"""When scheduled runs start, and whether their models take over."""

from datetime import UTC, datetime, time, timedelta

import pytest
from django.utils import timezone

from annotation import judging
from annotation.models import Corpus
from annotation.treebank.mwes import Mwe
from models_ml.models import ModelVersion, Schedule
from models_ml.services import gate, schedules, training, versions
from models_ml.services.evaluation import Scored
from models_ml.services.snapshots import Gold
from models_ml.taggers.protocol import Example, Prediction
from tests import samples
from tests.models_ml import corpus
from workbench.core.jobs import running
from workbench.core.models import Job


@pytest.fixture
def tick(run_jobs):
    """What beat does. Gives the runs that it started, once they have ended."""

    def run():
        before = list(Job.objects.values_list("pk", flat=True))
        schedules.start_due()
        run_jobs()
        return list(Job.objects.filter(kind="retrain").exclude(pk__in=before))

    return run


def active():
    return ModelVersion.objects.get(active=True, tagger="mwe-crf").number


def test_a_run_starts_after_enough_new_judgments_with_the_active_settings(label, train, api, tick):
    label("I")
    train("mwe-crf", "--seed", 5, "--set", "epochs=6")
    schedule = api("schedules/", {"after_judgments": 20})
    label("We")
    assert (tick(), api(f"schedules/{schedule['id']}/")["new_judgments"]) == ([], 12)
    label("She")
    [job] = tick()
    assert job.summary.startswith("Version 2 is now active. It is no worse than version 1")
    version = ModelVersion.objects.get(suggests=True)
    assert (version.number, version.seed, version.settings["epochs"]) == (2, 5, 6)
    assert tick() == []


def test_a_time_that_passed_while_the_computer_slept_starts_one_run(label, api, tick):
    label()
    api("schedules/", {"at": (timezone.now() + timedelta(hours=2)).strftime("%H:%M")})
    assert tick() == []
    Schedule.objects.update(since=timezone.now() - timedelta(days=3))
    assert (len(tick()), tick(), active()) == (1, [], 1)


@pytest.mark.parametrize(
    ("zone", "at", "since", "expected"),
    [
        ("Asia/Tokyo", time(3), "2025-01-10T17:00", "2025-01-10T18:00"),
        ("Asia/Tokyo", time(3), "2025-01-10T18:00", "2025-01-11T18:00"),
        ("UTC", time(0), "2025-01-10T12:00", "2025-01-11T00:00"),
        ("Europe/Paris", time(9), "2025-03-29T08:00", "2025-03-30T07:00"),
        ("Europe/Paris", time(2, 30), "2025-03-29T01:31", "2025-03-30T01:30"),
        ("Europe/Paris", time(2, 30), "2025-03-30T01:31", "2025-03-31T00:30"),
        ("Europe/Paris", time(2, 30), "2025-10-26T00:31", "2025-10-27T01:30"),
    ],
)
def test_the_time_of_day_is_in_the_schedules_zone(zone, at, since, expected):
    since, expected = (datetime.fromisoformat(t).replace(tzinfo=UTC) for t in (since, expected))
    assert Schedule(at=at, time_zone=zone, since=since).next_time.astimezone(UTC) == expected


def test_a_run_with_nothing_new_is_skipped(model, label, api, tick):
    api("schedules/", {"after_judgments": 1})
    label("I")
    [job] = tick()
    assert job.summary == "Skipped: nothing is new since mwe-crf version 1."
    assert (ModelVersion.objects.count(), tick()) == (1, [])


def test_no_run_starts_while_another_is_under_way(model, corpora, label, api, signed_in):
    schedule = api("schedules/", {"after_judgments": 1})
    for subject in ("I", "We"):
        label(subject, rule=corpus.wrong_label)
        schedules.start_due()
    assert Job.objects.filter(kind="retrain").count() == 1
    refusal = signed_in("carol").post(f"/projects/pilot/models/schedules/{schedule['id']}/run/")
    assert refusal.status_code == 400 and "never overlap" in refusal.text


def test_a_model_trained_on_spoiled_labels_is_held_back_and_the_page_says_why(
    model, corpora, label, api, tick, signed_in, people
):
    schedule = api("schedules/", {"after_judgments": 1})
    label(rule=corpus.wrong_label)
    tick()
    assert (active(), api("models/2/")["held_back"]) == (1, True)
    page = signed_in("bob").get("/projects/pilot/models/").text
    assert "worse than version 1 on the current dev set: MWE F1 0.00 against 100.00" in page
    assert api(f"schedules/{schedule['id']}/run/", {})["result"]["skipped"]
    judging.undo(corpora, people.carol)
    assert api(f"schedules/{schedule['id']}/run/", {})["result"]["skipped"]
    assert not api("models/2/activate/", {})["held_back"]


def test_the_active_model_is_scored_afresh_on_the_current_dev_set(
    model, label, import_text, api, tick
):
    flipped = [
        s.replace("a/DET bit/NOUN", "a/DET/1:ADV bit/NOUN/1")
        for s in corpus.unlabelled(corpus.DEV)
        if "drilled" in s
    ]
    import_text(
        samples.cupt(*flipped, *corpus.unlabelled(corpus.DEV[:1]), corpus.DEV[3]), "dev.cupt"
    )
    api("schedules/", {"after_judgments": 1})
    label(rule=corpus.wrong_label)
    [job] = tick()
    assert job.result["dev"]["mwe_f1"] < model.dev_scores["mwe_f1"]
    assert active() == 2


def test_a_dev_set_with_no_gold_mwes_holds_back_and_leads_to_its_lines(
    model, label, import_text, api, tick, signed_in
):
    import_text(samples.conllu(*corpus.DEV), "dev.cupt")
    api("schedules/", {"after_judgments": 1})
    label("I")
    [job] = tick()
    assert "the dev set has no gold MWEs. Label some dev lines" in job.summary and active() == 1
    assert "Label dev lines" in signed_in("carol").get("/projects/pilot/models/").text
    lines = api(f"occurrences/?selection={api('models/2/dev-lines/', {})['selection']}")["results"]
    assert [line["words"][0] for line in lines] == ["He"] * 12


def test_the_reason_tells_if_the_active_model_was_trained_on_todays_dev(
    model, import_text, api, tick
):
    Corpus.objects.filter(split="dev").update(split="test")
    Corpus.objects.filter(split="train").update(split="dev")
    import_text(samples.cupt(*corpus.unlabelled(corpus.DEV)), "other.cupt", "--split", "train")
    api("schedules/", {"at": "03:00"})
    Schedule.objects.update(since=timezone.now() - timedelta(days=2))
    [job] = tick()
    assert "But version 1 was trained on 36 of these dev sentences" in job.summary


def test_a_failed_run_is_not_repeated_until_the_next_is_due(label, api, tick):
    label("I")
    api("schedules/", {"tagger": "mwe-baseline", "after_judgments": 5, "at": "03:00"})
    Corpus.objects.filter(split="train").update(split="test")
    schedules.start_due()
    running.execute(Job.objects.get(kind="retrain").pk)
    assert "has no training corpus" in Job.objects.get(kind="retrain").error
    Corpus.objects.filter(split="test").update(split="train")
    assert tick() == []
    label("We")
    assert [job.result["active"] for job in tick()] == [True]


def test_a_run_does_not_overrule_a_roll_back_made_meanwhile(
    model, train, label, api, tick, monkeypatch
):
    train("mwe-crf", "--seed", 1)
    api("schedules/", {"after_judgments": 1})
    label("I", rule=lambda *line: "")
    monkeypatch.setattr(
        training.gate, "judge", lambda *both: versions.activate(model) or gate.Verdict(True, "")
    )
    [job] = tick()
    assert "Someone chose another version" in job.summary and active() == 1


def test_a_run_leaves_the_suggestions_with_the_tagger_that_has_them(model, api):
    schedule = api("schedules/", {"tagger": "mwe-baseline", "at": "03:00"})
    assert api(f"schedules/{schedule['id']}/run/", {})["result"]["active"]
    assert ModelVersion.objects.get(suggests=True) == model


@pytest.mark.parametrize(
    ("mwes_found", "wrong_tags", "category", "passes"),
    [
        (1, 0, "ADV", True),
        (0, 0, "ADV", False),
        (1, 0, "ADP", False),
        (1, 1, "ADV", False),
        (2, 1, "ADV", True),
        (2, 30, "ADV", False),
    ],
)
def test_only_a_gain_in_mwes_excuses_a_dip_in_tags(mwes_found, wrong_tags, category, passes):
    def scored(found, wrong, category):
        mwes = [Mwe(span, category) for span in spans[:found]]
        version = ModelVersion(tagger="mwe-crf", number=1, counts={"mwes": 5, "literals": 5})
        return Scored(
            version, gold, [Prediction(["Y"] * wrong + tags[wrong:], mwes)], {}, model=None
        )

    tags, spans = ["X"] * 200, [(0, 1), (2, 3)]
    gold = Gold("dev", [1], [Example(tags, tags, tags, [Mwe(span, "ADV") for span in spans])], 0)
    assert (
        gate.judge(scored(1, 0, "ADV"), scored(mwes_found, wrong_tags, category)).passed == passes
    )


def test_the_page_sets_replaces_and_removes_a_schedule(corpora, signed_in):
    carol, url = signed_in("carol"), "/projects/pilot/models/schedules/"
    assert "Give a time of day, a number" in carol.post(url, {"tagger": "mwe-crf"}).text
    carol.post(url, {"tagger": "mwe-crf", "after_judgments": 50})
    page = carol.post(
        url, {"tagger": "mwe-crf", "at": "00:00", "time_zone": "Asia/Tokyo"}, follow=True
    )
    assert "every day at 00:00 (Asia/Tokyo)" in page.text and "00:00 JST" in page.text
    assert signed_in("bob").post(f"{url}{Schedule.objects.get().pk}/remove/").status_code == 403
    carol.post(f"{url}{Schedule.objects.get().pk}/remove/")
    assert not Schedule.objects.exists()


@pytest.mark.parametrize(
    "wrong",
    [{}, {"at": "25:00"}, {"at": "03:00", "time_zone": "Mars"}, {"after_judgments": 10**20}],
)
def test_the_api_refuses_a_schedule_that_makes_no_sense(corpora, api, wrong):
    api("schedules/", wrong, status=400)
