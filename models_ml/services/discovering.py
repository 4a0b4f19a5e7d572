"""Having a model look for expressions where nobody has marked them all. It makes no gold."""

from collections.abc import Iterator
from itertools import islice
from typing import cast

from annotation.corpora.labelled import Labelled
from annotation.curation import discovery, sightings
from annotation.curation.models import Discovery
from annotation.models import Split
from annotation.treebank.mwes import Mwe
from models_ml.models import ModelVersion
from models_ml.services import examples
from models_ml.services.loading import tagger_of
from models_ml.taggers.protocol import MweTagger
from workbench.core.bulk import batches
from workbench.core.jobs.running import Run

MOST_SENTENCES = 20_000  # which an encoder reads in a quarter of an hour, on two cores
AT_ONCE = 200


def discover(run: Run, version: ModelVersion) -> None:
    """Only in the training split, so that no entry comes of dev or test."""
    project, language = run.project, version.language
    editions = discovery.searched(project, None).filter(language=language).edition_ids()
    done = discovery.by_models(project).filter(model=str(version)).first()
    if not version.counts["mwes"] or (done and done.editions == editions):
        return
    run.begin("Looking for new expressions", "sentences")
    search = Discovery(model=str(version), language=language, editions=editions, word_count=0)
    items = examples.read_split(project, Split.TRAIN, language, run.progress)
    unfinished = (item for item in items if examples.open_words(item) != [])
    found: list[sightings.Found] = []
    for batch in batches(islice(unfinished, MOST_SENTENCES), AT_ONCE):
        search.word_count += sum(len(item.sentence.forms) for item in batch)
        found += _find(cast(MweTagger, tagger_of(version)), batch)
    sightings.offer(run, search, found)


def _find(model: MweTagger, batch: list[Labelled]) -> Iterator[sightings.Found]:
    forms = [item.sentence.forms for item in batch]
    new = [
        [mwe for mwe in prediction.mwes if _is_undecided(item, mwe)]
        for item, prediction in zip(batch, model.tag(forms), strict=True)
    ]
    for item, mwes, chances in zip(batch, new, model.probabilities(forms, new), strict=True):
        yield from ((item.sentence, *pair) for pair in zip(mwes, chances, strict=True))


def _is_undecided(item: Labelled, found: Mwe) -> bool:
    if found.category in examples.covers(item):
        return False
    words, undecided = set(found.positions), examples.open_words(item)
    is_open = undecided is None or words.issubset(undecided)
    return is_open and all(words.isdisjoint(mwe.positions) for mwe in item.mwes)
