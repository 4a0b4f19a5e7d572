"""Scoring model versions on a split's current gold."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from annotation.models import Layer, Tally
from annotation.treebank.matching import Matcher
from lexicon.models import Entry
from models_ml import bundle_reports
from models_ml.models import Evaluation, ModelVersion
from models_ml.services import snapshots
from models_ml.services.analysis import Analysis
from models_ml.services.entity_analysis import EntityAnalysis
from models_ml.services.loading import tagger_of
from models_ml.services.snapshots import Gold
from models_ml.taggers import metrics
from models_ml.taggers.ner import scores as entity_scores
from models_ml.taggers.protocol import Example, Prediction, Tagger
from workbench.core.bulk import batches
from workbench.core.errors import UserError
from workbench.core.jobs.kinds import Result
from workbench.core.jobs.queueing import enqueue
from workbench.core.jobs.running import Run
from workbench.core.models import Job, Project, User

SENTENCES_AT_ONCE = 2_000
OUTCOMES = {
    Layer.MWE: "tag accuracy {accuracy:.2f} over {words:,} words; MWE precision {mwe_precision:.2f}, "
    "recall {mwe_recall:.2f}, F1 {mwe_f1:.2f} over {mwe_gold:,} MWEs",
    Layer.TAGS: "all tags right on {accuracy:.2f}% of {words:,} words",
    Layer.ENTITIES: "precision {entity_precision:.2f}, recall {entity_recall:.2f}, "
    "F1 {entity_f1:.2f} over {entity_gold:,} entities",
}


@dataclass
class Scored:
    """A version's predictions for some gold, and what is worked out from them."""

    version: ModelVersion
    gold: Gold
    predictions: list[Prediction]
    details: dict[str, Any]
    model: Tagger

    @cached_property
    def scores(self) -> dict[str, float]:
        scorer = entity_scores if self.version.tags_entities else metrics
        return scorer.score(self.gold.examples, self.predictions)

    def save(self) -> None:
        basis = {"gold_digest": self.gold.digest, "last_action": self.gold.last_action}
        Evaluation.objects.update_or_create(
            version=self.version,
            split=self.gold.split,
            defaults={"scores": self.scores, **basis, **self.details},
        )


def score(
    run: Run, version: ModelVersion, model: Tagger, train: Sequence[Example], gold: Gold
) -> Scored:
    """`train` is what the model was trained on, which tells seen from unseen."""
    run.begin(f"Scoring on {gold.split}", "sentences")
    predictions: list[Prediction] = []
    for batch in batches(gold.sentences, SENTENCES_AT_ONCE):
        run.progress(len(predictions), len(gold.examples))
        predictions += model.tag(batch)
    analysis = _analysis(version, train)
    for sentence in zip(gold.keys, gold.examples, predictions, strict=True):
        analysis.add(*sentence)
    return Scored(version, gold, predictions, analysis.details(), model)


def _analysis(version: ModelVersion, train: Sequence[Example]) -> Analysis | EntityAnalysis:
    if version.tags_entities:
        return EntityAnalysis(train)
    return Analysis(train, _headwords(version.project), version.language)


def score_stored(run: Run, version: ModelVersion, gold: Gold) -> Scored:
    return score(run, version, tagger_of(version), snapshots.load(version).train.examples, gold)


def _headwords(project: Project) -> Matcher[str]:
    entries = Entry.objects.filter(pk__in=Tally.objects.of(project).values("entry"))
    names = dict(entries.values_list("pk", "headword"))
    return Matcher((spelling, names[pk]) for spelling, pk in entries.spellings() if pk in names)


def start_evaluation(version: ModelVersion, *, split: str, user: User | None = None) -> Job:
    title = f"Score {version} on {split}"
    params = {"version_id": version.pk, "split": split}
    return enqueue("evaluate", title=title, project=version.project, user=user, **params)


def evaluate(run: Run, *, version_id: int, split: str) -> Result:
    version = ModelVersion.objects.still_kept(version_id)
    scored = score_stored(run, version, _gold(run, version, split))
    result: Result = {"version": version.number, "split": split, **scored.scores}
    result["outcome"] = OUTCOMES[version.layer].format_map(result)
    if version.tags_bundles:
        rows = bundle_reports.categories(scored.details["confusions"]["tags"], version.pos_column)
        result["categories"] = {row["category"]: row["accuracy"] for row in rows}
    elif version.tags_entities:
        result["types"] = {row["entry"]: row["f1"] for row in scored.details["entries"]}
    else:
        result["measures"] = scored.details["measures"]
    with run.publishing(result):
        scored.save()
    return result


def check_comparable(first: ModelVersion, second: ModelVersion) -> None:
    if (first.language, first.tag_column) != (second.language, second.tag_column):
        kinds = " and ".join(f"{v.tag_column} for {v.language}" for v in (first, second))
        raise UserError(f"These versions cannot be compared: they predict {kinds}.")


def start_comparison(
    first: ModelVersion, second: ModelVersion, *, split: str, user: User | None = None
) -> Job:
    check_comparable(first, second)
    title = f"Score versions {first.number} and {second.number} on {split}"
    params = {"version_ids": [first.pk, second.pk], "split": split}
    return enqueue("compare", title=title, project=first.project, user=user, **params)


def compare(run: Run, *, version_ids: list[int], split: str) -> Result:
    first, second = map(ModelVersion.objects.still_kept, version_ids)
    gold = _gold(run, first, split)
    both = [score_stored(run, version, gold) for version in (first, second)]
    with run.publishing(result := {"first": first.number, "second": second.number, "split": split}):
        for scored in both:
            scored.save()
    return result


def _gold(run: Run, version: ModelVersion, split: str) -> Gold:
    run.begin("Reading the corpora", "sentences")
    gold = snapshots.current_gold(version, split, run.progress)
    if not gold.examples:
        wanted = f" with entities in {version.language}" * version.tags_entities
        raise UserError(
            f"“{run.project}” has no {split} sentences{wanted}. Import a corpus into that split."
        )
    return gold
