"""Files on their way from a page or a command to the job that reads them.

A job's `files` parameter lists references: `{"path": …}` for a file that a command named, or
`{"upload": …}` for one in the storage.
"""

import uuid
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import Path, PurePosixPath

from django.core.files import File
from django.core.files.storage import default_storage
from django.utils import timezone

from workbench.core import storage
from workbench.core.errors import InputError, UserError
from workbench.core.inputs import InputFile
from workbench.core.limits import LIMITS, UPLOAD_TOO_LARGE
from workbench.core.models import Job
from workbench.core.models.jobs import FILES_KEPT

Reference = dict[str, str]

FOLDER = "uploads"


def store(files: Sequence[File]) -> list[Reference]:
    if sum(file.size for file in files) > LIMITS.upload_bytes:
        raise UserError(UPLOAD_TOO_LARGE)
    return list(map(_store, files))


def _store(file: File) -> Reference:
    name = reserve(file.name or "")["upload"]
    with storage.reporting(name, "cannot be stored"):
        return {"upload": default_storage.save(name, file)}


def reserve(name: str) -> Reference:
    """A place for a file that a job will write. Among its `files`, it is cleared away with them."""
    return {"upload": f"{FOLDER}/{uuid.uuid4().hex}/{name}"}


def local(paths: Iterable[Path]) -> list[Reference]:
    references = []
    for path in paths:
        if not path.exists():
            raise InputError(str(path), "there is no such file.")
        references.append({"path": str(path.absolute())})
    return references


def name_of(reference: Reference) -> str:
    return Path(reference.get("path") or reference["upload"]).name


def describe(references: Sequence[Reference]) -> str:
    return name_of(references[0]) if len(references) == 1 else f"{len(references)} files"


def input_files(references: Sequence[Reference], encoding: str = "utf-8") -> list[InputFile]:
    """Call in a job: the files can be read until it ends."""
    paths = (r.get("path") or storage.local_path(r["upload"]) for r in references)
    return [InputFile(Path(path), encoding) for path in paths]


def writing(reference: Reference) -> AbstractContextManager[Path]:
    """The path at which a job writes the file that the reference names."""
    path = reference.get("path")
    return nullcontext(Path(path)) if path else storage.saving(reference["upload"])


def remove_unused() -> None:
    """Delete the uploads of jobs that ended long ago."""
    old = Job.objects.filter(finished__lt=timezone.now() - FILES_KEPT, params__has_key="files")
    for job in old:
        for reference in job.params.pop("files"):
            if (name := reference.get("upload", "")).startswith(f"{FOLDER}/"):
                default_storage.delete(name)
                with suppress(OSError):
                    default_storage.delete(str(PurePosixPath(name).parent))
        job.save(update_fields=["params"])
