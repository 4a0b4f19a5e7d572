"""The job that finds the verbs of training sentences."""

from collections.abc import Iterator, Sequence
from typing import Any

from django.utils import timezone

from annotation.corpora.labelled import Labelled
from annotation.languages.codes import shortest
from annotation.languages.models import FoundVerb, TranslationKey, VerbSearch
from annotation.languages.typology import ORDERS
from annotation.models import Split, positions
from models_ml.models import ModelVersion
from models_ml.services.entities import example_of
from models_ml.services.examples import read_split
from models_ml.services.loading import tagger_of
from models_ml.taggers.protocol import Tagger
from models_ml.word_order import searches, translating
from models_ml.word_order.options import TRANSLATIONS, Options
from models_ml.word_order.reordering import Clues
from models_ml.word_order.syntax import clues_in, verbs_in
from workbench.core import bulk, uploads
from workbench.core.errors import UserError
from workbench.core.jobs.kinds import Result
from workbench.core.jobs.running import Run
from workbench.core.models import Job


def find_verbs(
    run: Run,
    *,
    languages: list[str],
    options: dict[str, Any],
    taggers: dict[str, int],
    files: list[uploads.Reference],
    encoding: str,
) -> Result:
    try:
        for file in uploads.input_files(files, encoding):
            translating.read_parallel(run, languages[0], file)
        done = [_search(run, language, Options(**options), taggers) for language in languages]
    finally:
        # A job that was handed back, for the next worker, still needs its key.
        ending = {"job__attempt": run.job.attempt, "job__state": Job.State.RUNNING}
        TranslationKey.objects.filter(job=run.job, **ending).delete()
    return {name: sum(getattr(s, name) for s in done) for name in ("sentences", "with_verb")}


def _search(run: Run, language: str, options: Options, taggers: dict[str, int]) -> VerbSearch:
    run.begin(f"Reading the corpora in {language}", "sentences")
    items = list(read_split(run.project, Split.TRAIN, language, run.progress))
    find: Iterator[Clues]
    if options.route == "tags":
        method, find = "the corpus's own tags and trees", (clues_in(i.source) for i in items)
    elif options.route == "tagger" or shortest(language) == "en":  # English needs no translation
        version = ModelVersion.objects.still_kept(taggers.get(language) or taggers["en"])
        method, find = f"{version} of “{version.project}”", _by_tagger(items, tagger_of(version))
    else:
        tagger = tagger_of(ModelVersion.objects.still_kept(taggers["en"]))
        source = options.model if options.uses("model") else TRANSLATIONS[options.translations]
        method = f"English from {source}, aligned by {options.encoder}"
        english = translating.english_of(run, language, [i.sentence for i in items], options)
        if not any(english):
            raise UserError(f"No sentence in {language} has a translation from {source}.")
        find = _by_translation(items, english, tagger, options.encoder)
    run.begin(f"Finding the verbs of {language}", "sentences")
    found: list[Clues] = []
    for each in find:
        found.append(each)
        run.progress(len(found), len(items))
    if not any(each.verbs for each in found):
        raise UserError(f"No verb was found in {language} by {method}. Try another way.")
    return _store(run, VerbSearch(language=language, method=method), items, found)


def _by_tagger(items: Sequence[Labelled], tagger: Tagger) -> Iterator[Clues]:
    for batch in bulk.batches(item.sentence.forms for item in items):
        yield from (Clues(verbs_in(found.tags)) for found in tagger.tag(batch))


def _by_translation(
    items: Sequence[Labelled], english: Sequence[str], tagger: Tagger, encoder: str
) -> Iterator[Clues]:
    from models_ml.word_order.alignment import Aligner

    aligner = Aligner(encoder, tagger)
    for batch in bulk.batches(zip(items, english, strict=True), 100):
        yield from aligner.first_verbs([(i.sentence.forms, text) for i, text in batch])


def _store(
    run: Run, search: VerbSearch, items: Sequence[Labelled], found: Sequence[Clues]
) -> VerbSearch:
    kept = [(item, each) for item, each in zip(items, found, strict=True) if each.verbs]
    pairs = [(example_of(item), each) for item, each in kept]
    search.project, search.job, search.attempt = run.project, run.job, run.job.attempt
    search.sentences, search.with_verb = len(items), len(kept)
    search.changed = {order: searches.count_changed(pairs, order) for order in ("", *ORDERS)}
    search.save()
    columns = ["search_id", "sentence_key", "positions", "roles", "english"]
    for batch in bulk.batches(kept):
        rows = [
            (search.pk, item.sentence.key, positions.to_text(tuple(verbs)), roles, english)
            for item, (verbs, roles, english) in batch
        ]
        with bulk.short_transaction():
            bulk.insert(FoundVerb, columns, rows)
    with run.still_current():
        run.project.lock()
        current = VerbSearch.objects.of(run.project).filter(language=search.language)
        older = list(current)
        current.update(finished=None)
        search.finished = timezone.now()
        search.save()
    searches.remove(older)
    run.log(f"{search.language}: a verb in {len(kept):,} of {len(items):,} sentences.")
    return search
