"""Whether a scheduled run's model may replace the active one. Both are scored on one dev set."""

from collections import Counter
from math import sqrt
from typing import NamedTuple

from models_ml.services import snapshots
from models_ml.services.evaluation import Scored

MWE_MEASURES = {"mwe_f1": "MWE F1", "mwe_labelled_f1": "MWE F1 with categories"}
MEASURES = {**MWE_MEASURES, "accuracy": "tag accuracy", "entity_f1": "entity F1"}


class Verdict(NamedTuple):
    passed: bool
    reason: str


def judge(old: Scored, new: Scored) -> Verdict:
    rival = f"version {old.version.number}"
    if obstacle := _obstacle(old, new):
        return Verdict(False, f"It cannot be compared with {rival}: {obstacle}")
    keys = [key for key in MEASURES if _has_gold(new, key)]
    fallen = [key for key in keys if new.scores[key] < old.scores[key]]
    risen = any(new.scores[key] > old.scores[key] for key in keys if key in MWE_MEASURES)
    # Any change in the labels moves a few tags either way, which must not block a gain in MWEs.
    excused = fallen == ["accuracy"] and risen and _within_chance(old, new)
    if fallen and not excused:
        worse = _figures(old, new, fallen)
        return Verdict(False, f"It is worse than {rival} on the current dev set: {worse}.")
    reason = f"It is no worse than {rival} on the current dev set: {_figures(old, new, keys)}"
    return Verdict(True, reason + ", a difference within chance" * excused + ".")


def head_start(old: Scored) -> str:
    """Dev takes sentences from train when the last dev corpus is removed, or a split is changed."""
    seen = set(snapshots.load(old.version).train.keys).intersection(old.gold.keys)
    return (
        f" But version {old.version.number} was trained on {len(seen):,} of these dev sentences, "
        "which flatters it. Make this version active to be rid of that."
    ) * bool(seen)


def _obstacle(old: Scored, new: Scored) -> str:
    if old.version.tag_column != new.version.tag_column:
        return f"it predicts {new.version.tag_column}, not {old.version.tag_column}."
    if new.version.tags_entities:
        lack = "the dev set has no gold entities. Mark some, or make this version active yourself."
        return "" if _has_gold(new, "entity_f1") else lack
    labelled = any(s.version.counts["mwes"] or s.version.counts["literals"] for s in (old, new))
    if not _has_gold(new, "mwe_f1" if labelled else "accuracy"):
        wanted = "MWEs. Label some dev lines" if labelled else "tags. Import a tagged dev corpus"
        return f"the dev set has no gold {wanted}, or make this version active yourself."
    return ""


def _has_gold(scored: Scored, key: str) -> bool:
    if key == "accuracy":
        return any(any(example.tags) for example in scored.gold.examples)
    return bool(scored.scores.get("mwe_gold" if key in MWE_MEASURES else "entity_gold"))


def _within_chance(old: Scored, new: Scored) -> bool:
    """McNemar's test at about 5%, on the words that only one of the two tags rightly."""
    right: Counter[tuple[bool, bool]] = Counter()
    for gold, before, after in zip(
        new.gold.examples, old.predictions, new.predictions, strict=True
    ):
        tags = zip(gold.tags, before.tags, after.tags, strict=True)
        right.update((tag == was, tag == now) for tag, was, now in tags)
    lost, gained = right[True, False], right[False, True]
    return lost - gained <= 1.96 * sqrt(lost + gained)


def _figures(old: Scored, new: Scored, keys: list[str]) -> str:
    return "; ".join(
        f"{MEASURES[key]} {new.scores[key]:.2f} against {old.scores[key]:.2f}" for key in keys
    )
