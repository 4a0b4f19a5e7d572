"""The English of a language's sentences: from the corpus, a file, a model or Google. It is cached."""

import hashlib
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence

from annotation.languages.codes import shortest
from annotation.languages.models import Translation, TranslationKey
from annotation.models import Corpus, Sentence, Split
from lexicon.sources.languages import UNSPACED
from models_ml.word_order import google, parallel
from models_ml.word_order.options import KEY_VARIABLE, Options
from workbench.core import bulk
from workbench.core.errors import UserError
from workbench.core.inputs import InputFile
from workbench.core.jobs.queueing import foreground_jobs
from workbench.core.jobs.running import Run
from workbench.core.models import Project


def english_of(
    run: Run, language: str, sentences: Sequence[Sentence], options: Options
) -> list[str]:
    """An empty text for a sentence that has no translation."""
    if options.translations == "corpus":
        return [sentence.source.comment("text_en") for sentence in sentences]
    cache = Cache(run.project, options.translator, language)
    texts = _texts(sentences, language)
    known = cache.get(texts)
    missing = [text for text in dict.fromkeys(texts) if text not in known]
    if missing and options.translations != "file":
        run.begin(f"Translating from {language}", "sentences")
        before = len(known)
        for found in _translate(run, missing, language, options):
            known |= cache.put(found)
            run.progress(len(known) - before, len(missing))
    return [known.get(text, "") for text in texts]


def _translate(
    run: Run, texts: Sequence[str], language: str, options: Options
) -> Iterator[dict[str, str]]:
    if options.translations == "google":
        return google.translate(
            texts, language, _key(run), lambda: run.progress(run.done, run.total)
        )
    from models_ml.word_order import translation_model

    return translation_model.translate(texts, language, options.model)


def _key(run: Run) -> str:
    """The environment's is for commands alone, so that no member can spend the operator's."""
    if foreground_jobs.get() is not None:
        return google.checked_key(os.environ.get(KEY_VARIABLE, ""))
    if given := TranslationKey.objects.filter(job=run.job).first():
        return given.secret
    raise UserError("A key is not kept once its job has ended. Start anew, and give it again.")


def forget_keys() -> None:
    """Those of jobs that ended without running, or whose workers were killed."""
    if (stale := TranslationKey.objects.filter(job__finished__isnull=False)).exists():
        stale.delete()


def read_parallel(run: Run, language: str, file: InputFile) -> None:
    """Cache its English for the training corpora, taken in the order of their import."""
    run.begin(f"Reading {file.name}", "bytes")
    corpora = Corpus.objects.of(run.project).filter(language=language, split=Split.TRAIN)
    rows = Sentence.objects.filter(edition__in=corpora.edition_ids())
    sentences = (row for row in rows.order_by("edition__corpus", "pk").iterator() if row.forms)
    found = parallel.english_in(file, texts := _texts(sentences, language), run.progress)
    Cache(run.project, "file", language).put(found)
    run.log(f"{file.name} has the English of {len(found):,} of {len(set(texts)):,} sentences.")


def _texts(sentences: Iterable[Sentence], language: str) -> list[str]:
    space = "" if shortest(language) in UNSPACED else " "
    return [each.source.comment("text") or space.join(each.forms) for each in sentences]


def _plain(english: str) -> str:
    return " ".join(str(english).replace("\0", "").split())


class Cache:
    def __init__(self, project: Project, translator: str, language: str) -> None:
        self.project, self.prefix = project, f"{translator}\n{language}\n"

    def get(self, texts: Iterable[str]) -> dict[str, str]:
        found: dict[str, str] = {}
        for batch in bulk.batches(texts):
            wanted = {self._digest(text): text for text in batch}
            rows = Translation.objects.filter(project=self.project, digest__in=wanted)
            found |= {wanted[d]: english for d, english in rows.values_list("digest", "english")}
        return found

    def put(self, translations: Mapping[str, str]) -> dict[str, str]:
        clean = {text: _plain(english) for text, english in translations.items()}
        for batch in bulk.batches(clean.items()):
            rows = [
                Translation(project=self.project, digest=self._digest(text), english=english)
                for text, english in batch
            ]
            with bulk.short_transaction():
                Translation.objects.bulk_create(
                    rows,
                    update_conflicts=True,
                    unique_fields=["project", "digest"],
                    update_fields=["english"],
                )
        return clean

    def _digest(self, text: str) -> str:
        return hashlib.sha256((self.prefix + text).encode()).hexdigest()
