"""Tagging pasted text and files with a model version."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from django.core.files.base import File
from django.http import FileResponse

from annotation.treebank import entities
from annotation.treebank.mwes import decode, encode
from annotation.treebank.sentence import EMPTY, Sentence
from annotation.treebank.tags import FEATS
from annotation.treebank.write import ENDINGS, ENTITY_ENDINGS, Coded, write
from annotation.treebank.write_entities import entity_tagged
from models_ml.models import ModelVersion
from models_ml.services.loading import tagger_of
from models_ml.taggers.protocol import Prediction
from workbench.core import uploads
from workbench.core.downloads import stored_attachment
from workbench.core.errors import InputError, UserError
from workbench.core.inputs import InputFile
from workbench.core.jobs.kinds import Result
from workbench.core.jobs.queueing import enqueue
from workbench.core.jobs.running import Run
from workbench.core.limits import LIMITS, variable
from workbench.core.models import Job, User
from workbench.core.outputs import write_file

WORDS_AT_ONCE = 60_000
FORMATS = {
    "": "cupt, or IOB2 for entities",
    "cupt": "cupt",
    "conllu": "CoNLL-U, with MWEs or entities in MISC",
    "ptb": "Flat brackets",
    "iob2": "IOB2 (entities)",
    "jsonl": "JSON lines (entities)",
}
READ_AS = {
    "auto": "A treebank if it is one, else running text",
    "text": "Running text",
    "tokenised": "One sentence a line, with spaces between its words",
}


@dataclass
class Tagging:
    """Tags a stream of sentences, and times the tagger alone."""

    version: ModelVersion
    words: int = 0
    seconds: float = 0.0

    def apply(self, sentences: Iterable[Sentence]) -> Iterator[Coded]:
        tagger = tagger_of(self.version)
        for batch in _batches(sentences):
            forms = [sentence.forms for sentence in batch]
            started = time.perf_counter()
            predictions = tagger.tag(forms)
            self.seconds += time.perf_counter() - started
            self.words += sum(map(len, forms))
            yield from map(self._coded, batch, predictions)

    def _coded(self, sentence: Sentence, prediction: Prediction) -> Coded:
        tags, mwes = prediction
        if self.version.tags_entities:
            return entity_tagged(sentence, entities.decode(tags)), None
        return sentence.retagged(self.version.tag_column, tags), encode(len(tags), mwes)


def _batches(sentences: Iterable[Sentence]) -> Iterator[list[Sentence]]:
    batch, words = [], 0
    for sentence in sentences:
        if sentence.forms:
            batch.append(sentence)
        if (words := words + len(sentence.forms)) >= WORDS_AT_ONCE:
            yield batch
            batch, words = [], 0
    if batch:
        yield batch


def start_tagging_text(version: ModelVersion, text: str, user: User) -> Job:
    if len(text) > LIMITS.pasted_characters:
        limit = f"{LIMITS.pasted_characters:,} characters ({variable('pasted_characters')})"
        raise UserError(f"The text is longer than the limit of {limit}. Tag it as a file instead.")
    params = {"version_id": version.pk, "text": text}
    return enqueue("tag_text", title="Tag text", project=version.project, user=user, **params)


def tag_text(run: Run, *, version_id: int, text: str) -> Result:
    from annotation.treebank.raw_text import running_text

    tagging = Tagging(ModelVersion.objects.still_kept(version_id))
    tagged = list(tagging.apply(running_text(text.splitlines())))
    sentences = [
        {
            "words": s.forms,
            "tags": s.entity_tags if tagging.version.tags_entities else _shown(s),
            "mwes": [mwe._asdict() for mwe in decode(codes or ())],
            "entities": [entity._asdict() for entity in s.entities.entities],
        }
        for s, codes in tagged
    ]
    format = _own_format(tagging.version)
    return {"words": tagging.words, "sentences": sentences, format: "".join(write(format, tagged))}


def _own_format(version: ModelVersion) -> str:
    return "iob2" if version.tags_entities else "cupt"


def _format_of(version: ModelVersion, output: Path) -> str:
    endings = ENTITY_ENDINGS if version.tags_entities else ENDINGS
    if format := endings.get(InputFile(output).ending):
        return format
    cause = f"the name must end in one of {', '.join(endings)}, which {version.tagger} writes."
    raise InputError(str(output), cause)


def _shown(sentence: Sentence) -> list[str]:
    cells = zip(sentence.tags, sentence.column(FEATS), strict=True)
    return [pos if cell == EMPTY else f"{pos} {cell}" for pos, cell in cells]


def start_tagging_file(version: ModelVersion, file: Path, output: Path, **reading: str) -> Job:
    _format_of(version, output)
    if output.exists() and file.exists() and output.samefile(file):
        raise InputError(str(output), "this is the file to tag. Write the result to another.")
    files = [*uploads.local([file]), {"path": str(output.absolute())}]
    return _start("tag_file", version, files, None, reading)


def start_tagging_upload(
    version: ModelVersion, *, file: File, user: User, format: str = "", **reading: str
) -> Job:
    """The result is stored like an upload, so that it is cleared away with them."""
    stem = Path(InputFile(Path(file.name or "")).plain_name).stem[:50]
    _format_of(version, Path(name := f"{stem}.tagged.{format or _own_format(version)}"))
    files = [*uploads.store([file]), uploads.reserve(name)]
    return _start("tag_upload", version, files, user, reading)


def _start(
    kind: str,
    version: ModelVersion,
    files: list[uploads.Reference],
    user: User | None,
    reading: dict[str, str],
) -> Job:
    title = f"Tag {uploads.name_of(files[0])}"
    params = {"version_id": version.pk, "files": files, **reading}
    return enqueue(kind, title=title, project=version.project, user=user, **params)


def tag_file(
    run: Run, *, version_id: int, files: list[uploads.Reference], encoding: str, read_as: str
) -> Result:
    from annotation.treebank.raw_text import read_words

    [source] = uploads.input_files(files[:1], encoding)
    tagging = Tagging(ModelVersion.objects.still_kept(version_id))
    run.begin(f"Tagging {source.name}", "bytes")
    tagged = tagging.apply(read_words(source, read_as, run.progress))
    with uploads.writing(files[1]) as target:
        write_file(target, write(_format_of(tagging.version, target), tagged))
    return {"words": tagging.words, "seconds": tagging.seconds, "job": run.job.pk}


def tagged_file(job: Job) -> FileResponse:
    if job.state != Job.State.DONE:
        raise UserError(f"There is no tagged file: the job is {job.state}.")
    if "files" not in job.params:
        raise UserError("The tagged file has been cleared away. Tag the file again.")
    name = job.params["files"][1]["upload"]
    return stored_attachment(PurePosixPath(name).name, name)
