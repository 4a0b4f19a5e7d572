"""What a version records, that it can be repeated, and that nothing leaks into it."""

import hashlib
import threading
from pathlib import Path

import pytest
from django.core.files.storage import default_storage
from django.core.management import CommandError
from django.db import connection

from annotation import judging
from annotation.models import Occurrence, Selection, Suggestion
from lexicon.models import Entry
from lexicon.services.projects import create_project
from models_ml.models import ModelVersion
from models_ml.services import evaluation, snapshots, suggesting, training, versions
from models_ml.taggers.registry import TAGGERS
from tests import samples
from tests.models_ml import corpus
from workbench.core.jobs import queueing, running

# The others need a pretrained encoder, and have tests of their own with a tiny one.
SELF_CONTAINED = [name for name in TAGGERS if name not in ("mwe-neural", "ner")]


def stored_files():
    return {f"models/{name}" for name in default_storage.listdir("models")[1]}


def suggesting_versions():
    return set(Suggestion.objects.values_list("version", flat=True))


def test_a_version_records_what_it_was_made_from(label, train, api):
    action = label("I", "We")
    train("mwe-crf", "--seed", 7, "--set", "epochs=3")
    label("She")
    version = api("models/1/")
    assert (version["seed"], version["settings"]["epochs"], len(version["curve"])) == (7, 3, 3)
    assert (version["last_action"], version["sources"]["judgments"]) == (action.pk, 24)
    assert (version["counts"]["mwes"], version["counts"]["literals"]) == (16, 8)
    checksum = hashlib.sha256(corpus.TRAIN_CONLLU.encode()).hexdigest()
    assert version["sources"]["corpora"][0]["files"][0]["sha256"] == checksum
    assert version["code_version"].count("+") == 1


@pytest.mark.parametrize("tagger", SELF_CONTAINED)
def test_training_again_gives_the_same_model_whatever_has_changed(
    label, train, api, import_text, add_entries, corpora, people, tagger
):
    action = label("I", "We")
    first = train(tagger, "--seed", 3)
    judging.undo(corpora, people.carol, action_id=action.pk)
    label("She", rule=corpus.wrong_label)
    Entry.objects.filter(headword="of course").update(status="rejected")
    add_entries({"course work": ["Noun"]})
    import_text(samples.conllu(*corpus.sentences("She", "They")), "train.conllu")
    import_text(samples.cupt(*corpus.DEV[:3]), "dev.cupt")
    assert train(tagger, "--seed", 3).checksum != first.checksum

    assert api("models/1/train-again/", {})["result"]["identical"]
    again = ModelVersion.objects.get(number=3)
    assert Path(again.file.path).read_bytes() == Path(first.file.path).read_bytes()
    assert (again.dev_scores, again.curve) == (first.dev_scores, first.curve)
    assert not again.active


def test_judgments_made_while_the_data_is_read_are_not_in_it(corpora, label):
    def label_all():
        label()
        connection.close()

    def label_before_sentences_are_read(execute, sql, *rest):
        if "annotation_sentence" in sql and not other.ident:
            other.start()
            other.join()
        return execute(sql, *rest)

    other = threading.Thread(target=label_all)
    label("I")
    with connection.execute_wrapper(label_before_sentences_are_read):
        snapshot = snapshots.take(corpora, "en", lambda done, total: None)
    assert snapshot.counts["mwes"] + snapshot.counts["literals"] == 12
    assert (snapshot.sources["judgments"], Occurrence.objects.undecided().count()) == (12, 0)


@pytest.mark.parametrize("tagger", SELF_CONTAINED)
def test_the_labels_of_test_and_dev_change_nothing_in_the_model(
    add_entries, import_text, train, run_jobs, tagger
):
    add_entries(corpus.ENTRIES)
    import_text(corpus.TRAIN_CUPT, "train.cupt")
    import_text(corpus.DEV_CUPT, "dev.cupt")
    import_text(samples.cupt(*corpus.sentences("They")), "test.cupt")
    before = train(tagger)

    # New entries whose words occur in train, a new reading of an old entry, and new tags.
    relabelled = samples.cupt(
        "They/X had/X course/X/1:NOUN work/X/1",
        "They/X felt/X a/X/1:PRON bit/X/1",
        "They/X was/X of/X course/X drilled/X/1:VERB with/X/1",
    )
    for name in ("test.cupt", "dev.cupt"):
        import_text(relabelled, name)
        run_jobs()
        after = train(tagger)
        assert (after.checksum, after.counts) == (before.checksum, before.counts)
    in_train = Occurrence.objects.filter(edition__corpus__split="train")
    assert in_train.filter(entry__headword="course work", label="literal").exists()


def test_the_same_data_and_seed_give_the_same_model_in_another_project(
    model, train, command, write_file
):
    other = create_project(name="Other", scheme="ud")
    for headword in reversed(corpus.ENTRIES):
        Entry.objects.create(lexicon=other.lexicon, headword=headword).readings.create(pos="Adverb")
    parts = {"dev": corpus.DEV, "b.train": corpus.TRAIN[20:], "a.train": corpus.TRAIN[:20]}
    for name, part in parts.items():
        command(
            "import_corpus", write_file(samples.cupt(*part), f"{name}.cupt"), "--project", "Other"
        )
    assert train(project="Other").checksum == model.checksum
    assert train("mwe-crf", "--seed", 1, project="Other").checksum != model.checksum


def test_suggestions_follow_the_labels(label, train):
    label("I", "We")
    train()
    lines = Occurrence.objects.undecided().select_related("sentence", "suggestion")
    assert len(lines) == 12
    assert all(o.suggestion.label == corpus.right_label(o.sentence.forms, o.span) for o in lines)


def test_one_click_rolls_back_and_no_line_is_ever_without_a_suggestion(
    model, train, signed_in, run_jobs, monkeypatch
):
    train("mwe-crf", "--seed", 1)
    carol, states = signed_in("carol"), []
    assert "Roll back to 1" in carol.get("/projects/pilot/models/").text
    carol.post("/projects/pilot/models/1/activate/")
    monkeypatch.setattr(suggesting, "AT_ONCE", 20)
    monkeypatch.setattr(
        running.Run,
        "progress",
        lambda *args: states.append((Suggestion.objects.count(), suggesting_versions())),
    )
    run_jobs()
    assert {count for count, _ in states} == {48} and (48, {1, 2}) in states
    assert (suggesting_versions(), ModelVersion.objects.get(active=True)) == ({1}, model)


def test_rolling_back_passes_over_a_version_that_was_rolled_back(label, train, api):
    label()
    first, second = train("mwe-baseline"), train("mwe-baseline")
    api("models/1/activate/", {})
    assert train("mwe-baseline").predecessor() == first
    api("models/2/activate/", {})
    assert train("mwe-baseline").predecessor() == second


def test_each_tagger_has_an_active_version_and_one_of_them_suggests(model, train, api):
    train("mwe-baseline")
    assert (ModelVersion.objects.filter(active=True).count(), suggesting_versions()) == (2, {2})
    assert api("models/1/activate/", {})["suggests"]
    assert (ModelVersion.objects.filter(active=True).count(), suggesting_versions()) == (2, {1})


def test_old_versions_and_their_files_are_pruned_but_never_the_active_one(
    label, train, api, settings
):
    settings.MODEL_VERSIONS_KEPT = 2
    label(rule=corpus.wrong_label)
    first = train("mwe-baseline")
    api("models/1/errors/", {"kind": "missed"})
    train("mwe-baseline")
    train("mwe-baseline")
    for _ in range(3):
        api("models/3/train-again/", {})
    kept = ModelVersion.objects.all()
    assert [version.number for version in kept] == [6, 5, 3, 2]
    assert {file.name for v in kept for file in (v.file, v.data)} <= stored_files()
    assert not {first.file.name, first.data.name} & stored_files()
    assert not Selection.objects.exists()


def test_a_version_that_a_job_needs_is_not_pruned(label, train, settings, run_jobs):
    label()
    first, second, third = (train("mwe-baseline") for _ in range(3))
    settings.MODEL_VERSIONS_KEPT = 1
    training.start_training_again(first)
    evaluation.start_comparison(second, third, split="dev")
    train("mwe-baseline")
    train("mwe-baseline")
    assert ModelVersion.objects.count() == 5
    run_jobs()
    train("mwe-baseline")
    assert [version.number for version in ModelVersion.objects.all()] == [7, 5]


def test_a_run_cancelled_at_the_last_moment_leaves_no_version_and_no_file(
    model, corpora, monkeypatch
):
    def store_and_cancel(job, *args):
        store(job, *args)
        queueing.cancel(job)

    store, before = versions.store_files, stored_files()
    monkeypatch.setattr(versions, "store_files", store_and_cancel)
    job = training.start_training(corpora, tagger="mwe-crf", settings={})
    running.execute(job.pk)
    job.refresh_from_db()
    assert (job.state, ModelVersion.objects.get(), stored_files()) == ("cancelled", model, before)


def test_too_few_labels_get_advice_on_what_to_label(label, command):
    label("I")
    advice = command("train", "mwe-baseline", "--project", "Pilot")["advice"]
    assert "label lines of “a bit” (12 open), “of course” (12 open)" in advice
    label()
    assert not command("train", "mwe-baseline", "--project", "Pilot")["advice"]


def test_nothing_to_learn_from_is_refused_with_what_to_label(add_entries, import_text, train):
    add_entries(corpus.ENTRIES)
    import_text(samples.conllu("Wait/_ a/_ bit/_"), "train.conllu")
    import_text(corpus.DEV_CUPT, "dev.cupt")
    with pytest.raises(CommandError, match=r"nothing to learn from.*“a bit” \(1 open\)"):
        train()


@pytest.mark.parametrize(
    "wrong", [{"seed": -1}, {"seed": 10**30}, {"settings": {"epochs": "x"}}, {"language": "\0"}]
)
def test_bad_options_are_refused_before_a_job_starts(corpora, api, wrong):
    api("models/", wrong, status=400)
