"""The life of a model version: its files, becoming active, and being pruned."""

import hashlib
from collections.abc import Iterator
from functools import cache, partial
from importlib import metadata
from pathlib import Path

from django.conf import settings
from django.core.files.base import ContentFile, File
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Max
from django.db.models.fields.files import FieldFile
from django.http import FileResponse

from models_ml import taggers
from models_ml.models import ModelVersion
from models_ml.services import selections
from models_ml.services.snapshots import Snapshot
from models_ml.services.suggesting import request_suggestions
from models_ml.taggers.protocol import Tagger
from workbench.core import storage
from workbench.core.errors import UserError
from workbench.core.inputs import InputFile
from workbench.core.models import Job, Project

ENDINGS = {"file": "safetensors", "data": "jsonl.gz"}


@cache
def code_version() -> str:
    """The release, and a digest of the taggers' source, which tells checkouts of it apart."""
    sources = sorted(Path(taggers.__file__).parent.rglob("*.py"))
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sources))
    return f"{metadata.version('mwe-workbench')}+{digest.hexdigest()[:10]}"


def _file_name(job: Job, field: str) -> str:
    return f"job-{job.pk}-{job.attempt}.{ENDINGS[field]}"


def store_files(job: Job, version: ModelVersion, model: Tagger, snapshot: Snapshot) -> None:
    with storage.scratch_folder() as folder:
        model.save(path := Path(folder, "model"))
        version.checksum = InputFile(path).checksum()
        with path.open("rb") as stream:
            version.file.save(_file_name(job, "file"), File(stream), save=False)
    version.data.save(_file_name(job, "data"), ContentFile(snapshot.packed()), save=False)


def discard(job: Job) -> None:
    """Remove the files of an attempt that stored no version."""
    for field in ENDINGS:
        name = f"models/{_file_name(job, field)}"
        if not ModelVersion.objects.filter(**{field: name}).exists():
            default_storage.delete(name)


def download(version: ModelVersion, field: str) -> FileResponse:
    file: FieldFile = getattr(version, field)
    name = f"{version.project.slug}-{version.tagger}-{version.number}.{ENDINGS[field]}"
    try:
        return FileResponse(file.open("rb"), as_attachment=True, filename=name)
    except (OSError, ValueError):
        raise UserError(f"This file of {version} is missing from the data folder.") from None


def add(version: ModelVersion, *, active: bool) -> None:
    """Number and save a new version. Call with the project locked."""
    versions = ModelVersion.objects.filter(project=version.project)
    version.number = versions.aggregate(last=Max("number", default=0))["last"] + 1
    version.save()
    if active:
        # A scheduled run does not take the suggestions away from another tagger.
        others = version.peers.exclude(tagger=version.tagger)
        _switch(version, not (version.scheduled and others.filter(suggests=True).exists()))
    _prune(version)


@transaction.atomic
def activate(version: ModelVersion) -> None:
    """Make a version its tagger's active one, and the source of suggestions."""
    version.project.lock()
    _switch(ModelVersion.objects.still_kept(version.pk), suggests=True)
    request_suggestions(version.project)


def _switch(version: ModelVersion, suggests: bool) -> None:
    version.line.update(active=False, suggests=False)
    if suggests:
        version.peers.update(suggests=False)
    version.active, version.was_active, version.suggests = True, True, suggests
    version.rolled_back, version.suggested = False, {}
    version.save(update_fields=["active", "was_active", "suggests", "rolled_back", "suggested"])
    version.line.filter(was_active=True, number__gt=version.number).update(rolled_back=True)


def _prune(newest: ModelVersion) -> None:
    """Keep the latest versions, the active one, the one to roll back to, and any that a job needs."""
    active = newest.line.filter(active=True).first()
    kept = {active, active and active.predecessor()}
    kept.update(newest.line.filter(pk__in=_given_to_jobs(newest.project)))
    for version in set(newest.line[max(1, settings.MODEL_VERSIONS_KEPT) :]) - kept:
        for file in filter(None, (version.file, version.data)):
            transaction.on_commit(partial(default_storage.delete, file.name), robust=True)
        selections.forget(version)
        version.delete()


def _given_to_jobs(project: Project) -> Iterator[int]:
    for params in Job.objects.filter(project=project).unfinished().values_list("params", flat=True):
        yield from params.get("version_ids", ())
        if "version_id" in params:
            yield params["version_id"]
