import json
from itertools import product

import numpy as np
import pytest
from django.core.files.storage import default_storage
from django.core.management import CommandError
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import ttest_ind

from annotation.languages.family import tree
from models_ml.experiments import statistics
from models_ml.experiments.word_order import findings, runs
from models_ml.models import ModelVersion
from tests.models_ml import names
from tests.models_ml.word_order.corpora import sentences, text
from workbench.core import uploads
from workbench.core.jobs import queueing, running
from workbench.core.models import Job
from workbench.core.models.jobs import FILES_KEPT

ORDERS = {"en": "SVO", "kk": "SOV", "tr": "SOV"}


def rows(result, name):
    [table] = [table for table in result["tables"] if table["name"] == name]
    return [dict(zip(table["columns"], row, strict=True)) for row in table["rows"]]


def sentences_of(title):
    job = Job.objects.get(title=f"{title}, seed 0", state=Job.State.DONE)
    with uploads.input_files(job.params["files"])[0].open() as (stream, _):
        content = json.load(stream)
    sets = {"train": content["train"], **content["scored"]}
    return {name: [" ".join(row[0]) for row in each] for name, each in sets.items()}


def test_its_runs_are_jobs_that_any_worker_takes_and_none_is_repeated(
    add_corpus, api, command, encoder, monkeypatch, signed_in, tmp_path
):
    for seed, (code, order) in enumerate(ORDERS.items()):
        add_corpus(code, sentences(order, 20, seed))
        add_corpus(code, sentences(order, 5, seed + 10), "dev")
    command("find_verbs", "tags", "--project=Pilot")
    settings = names.QUICK | {"encoder": encoder, "epochs": "2"}
    experiment = ("experiment", "word-order", "--project=Pilot", "--seeds=2", "--sentences=15")
    experiment += tuple(f"--set={key}={value}" for key, value in settings.items())
    own = Job.objects.filter(kind=runs.KIND)
    done, execute = own.filter(state=Job.State.DONE), running.execute

    def stop_after_three(job_id, *watch):
        if done.count() == 3:
            assert not own.filter(foreground=True).exists()
            execute(own.first().pk)  # as another worker would
            raise KeyboardInterrupt
        execute(job_id, *watch)

    with monkeypatch.context() as patch, pytest.raises(CommandError, match="Stopped"):
        patch.setattr(running, "execute", stop_after_three)
        command(*experiment)
    assert not Job.objects.unfinished().exists()
    earlier = set(done.values_list("pk", flat=True))
    result = command(*experiment, "-o", tmp_path)
    assert len(earlier) == 4 and done.count() == 2 * (1 + 2 + 2)
    assert not ModelVersion.objects.exists()

    plain, moved = sentences_of("No reordering"), sentences_of("Reordered to SOV")
    assert sum(each.split()[-1] in names.VERBS for each in plain["train"]) == 30
    assert sum(each.split()[-1] in names.VERBS for each in moved["train"]) == 45
    assert set(moved) == {"train", "kk", "tr"}
    assert sorted(sentences_of("Reordered to SVO")["en"]) == sorted(
        map(text, sentences("SVO", 5, 10))
    )
    cluster = sentences_of("Cluster of en")
    assert not set(cluster["en tuning"]) & {*cluster["train"], *cluster["en"]}

    scores = {(row["Language"], row["Method"]): row for row in rows(result, "scores")}
    assert set(scores) == set(product([*ORDERS, "Mean"], findings.METHODS))
    counts = [j.result["counts"]["tr"] for j in done.filter(title__startswith="Reordered to SOV")]
    by_seed = [200 * each.get("hits", 0) / (each["gold"] + each.get("found", 0)) for each in counts]
    reported = scores["tr", "Reordering"]
    assert min(by_seed) > 0
    assert (reported["F"], reported["SD of F"]) == pytest.approx(
        (np.mean(by_seed), np.std(by_seed, ddof=1)), abs=0.02
    )
    assert "Reordering" in (tmp_path / "scores.csv").read_text()

    asked = {"experiment": "word-order", "seeds": 2, "sentences": 15, "settings": settings}
    assert api("experiments/", asked)["result"]["tables"] == result["tables"]
    assert done.count() == 10
    assert "within the noise" in signed_in("bob").get("/projects/pilot/models/experiment/").text
    refused = api("experiments/", asked | {"settings": {"reorder": "SOV"}}, 400)
    assert "sets reorder itself" in str(refused)
    refused = api("experiments/", {"experiment": "morphology", "sentences": 15}, 400)
    assert "has no option “sentences”" in str(refused)


def test_runs_do_not_share_a_file_and_end_with_an_experiment_cancelled_while_it_waits(
    empty_project,
):
    experiment = queueing.enqueue("experiment", title="Word order", project=empty_project)
    shared = runs.Sentences(runs.Condition("All", [], {}))
    first, second = (runs.Plan("All", shared, {}, seed).enqueue(experiment) for seed in (0, 1))
    Job.objects.filter(pk=first.pk).update(finished=timezone.now() - 2 * FILES_KEPT)
    uploads.remove_unused()
    assert default_storage.exists(second.params["files"][0]["upload"])

    queueing.cancel(experiment)
    running.execute(second.pk)
    second.refresh_from_db()
    assert (second.state, second.log) == (Job.State.CANCELLED, "Its experiment was cancelled.")


def test_only_a_difference_beyond_the_spread_over_seeds_gets_a_verdict():
    base, near, far = np.array([[70, 71, 72], [70.5, 72, 74.5], [60, 60.5, 62]])
    methods = dict(zip(findings.METHODS, (base, near, far), strict=True))
    table = findings.gains({"kk": {name: np.tile(f, (3, 1)).T for name, f in methods.items()}})
    assert [row[-1] for row in table.rows] == ["within the noise", "worse"]
    gain = statistics.difference_over_seeds(near, base)
    welch = ttest_ind(near, base, equal_var=False).confidence_interval()
    assert (gain["low"], gain["high"]) == pytest.approx(welch, abs=0.001)


def every_cut(branch):
    options = ([[part], *every_cut(part)] for part in branch.parts)
    return [[b for each in cut for b in each] for cut in product(*options)] if branch.parts else []


@given(
    st.dictionaries(st.sampled_from("uvwxyz"), st.lists(st.sampled_from("AB"), max_size=3)),
    st.randoms(),
)
def test_the_chosen_clusters_are_the_best_of_every_cut(lineages, random):
    root = tree(lineages)
    cuts = every_cut(root)
    assert len(cuts) == root.count_cuts()
    for cut in cuts:
        assert sorted(code for cluster in cut for code in cluster.languages) == sorted(lineages)
    scores = {cluster: random.randrange(100) for cluster in root.clusters()}
    best = max((sum(map(scores.get, cut)) for cut in cuts), default=0)
    assert sum(map(scores.get, root.best_cut(scores.get))) == best
