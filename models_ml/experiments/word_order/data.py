"""Each language's sentences to train on, to choose clusters by, and to report on."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from annotation.languages.models import Language
from annotation.languages.service import described
from annotation.models import Corpus, Split
from models_ml.services.entities import Keyed, read_examples
from models_ml.taggers.protocol import Example
from models_ml.word_order.training import reordered, search_of, stored_clues
from workbench.core.errors import UserError
from workbench.core.jobs.running import Run

TUNING_PART = 10  # of train, where dev is reported on


@dataclass
class Data:
    language: Language
    train: Sequence[Example]
    tuning: Sequence[Example]
    scored: Sequence[Example]
    split: str  # of `scored`
    reordered: dict[str, list[Example]]  # `train`, by target order
    with_verb: int
    method: str  # of finding the verbs


def read_data(
    run: Run, codes: Sequence[str], split: str, sentences: int, scored: int
) -> dict[str, Data]:
    """Of those languages that have entities to learn."""
    run.begin("Reading the corpora", "sentences")
    train = {code: found for code in codes if (found := _read(run, code, Split.TRAIN))}
    if len(train) < 2:
        raise UserError("This experiment takes training sentences with entities in two languages.")
    languages = described(run.project, train)
    if unknown := [code for code, language in languages.items() if not language.order]:
        raise UserError(f"Give {', '.join(unknown)} a basic word order, on the Languages page.")
    targets = sorted({language.order for language in languages.values()})
    data = {}
    for code, language in languages.items():
        tests = Corpus.objects.of(run.project).filter(language=code, split=Split.TEST)
        own = split if tests.exists() else Split.DEV.value
        rest, tuning, reported = _divide(run, code, train[code], own, scored)
        kept, clues = rest[: sentences or None], stored_clues(run.project, code)
        data[code] = Data(
            language,
            train=[example for example, _ in kept],
            tuning=[example for example, _ in tuning],
            scored=[example for example, _ in reported],
            split=own,
            reordered={target: reordered(run.project, code, kept, target) for target in targets},
            with_verb=sum(key in clues for _, key in kept),
            method=search_of(run.project, code).method,
        )
    return data


def _divide(run: Run, code: str, train: Keyed, split: str, most: int) -> tuple[Keyed, ...]:
    """No tuning sentence is also trained or reported on."""
    reported = _read(run, code, split)[: most or None]
    if split == Split.TEST:
        tuning = _without(_without(_read(run, code, Split.DEV), reported), train)[: most or None]
    else:
        tuning = _without(train, reported)[: len(train) // TUNING_PART][: most or None]
        train = _without(train, tuning)
    if not (train and tuning and reported):
        raise UserError(
            f"There are too few sentences with entities in {code}: {len(train)} to train on, "
            f"{len(tuning)} to tune on and {len(reported)} in {split}."
        )
    return train, tuning, reported


def _read(run: Run, code: str, split: str) -> Keyed:
    """The labelled sentences, shuffled in a way that is the same for every seed."""
    labelled = read_examples(run.project, split, code, run.progress)
    Random(0).shuffle(labelled)
    return labelled if any(example.entities for example, _ in labelled) else []


def _without(examples: Keyed, others: Keyed) -> Keyed:
    taken = {tuple(example.forms) for example, _ in others}
    return [pair for pair in examples if tuple(pair[0].forms) not in taken]
