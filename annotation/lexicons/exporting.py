"""A lexicon's export, with its entries' counts in the corpora."""

from collections import defaultdict

from django.http import FileResponse

from annotation.models import Corpus, Tally
from lexicon.exports.files import Export
from lexicon.exports.items import Count
from lexicon.imports.applying import apply_all
from lexicon.models import Lexicon
from workbench.core import uploads
from workbench.core.downloads import stored_attachment
from workbench.core.errors import UserError
from workbench.core.jobs.kinds import Result
from workbench.core.jobs.queueing import enqueue
from workbench.core.jobs.running import Run
from workbench.core.models import Job, Project, User
from workbench.core.uploads import Reference


def export_lexicon(lexicon: Lexicon, format: str, project: Project | None = None) -> Export:
    """Counts come from the project's corpora, or else from those of every project that uses it."""
    # An import that was published a moment ago may not be wholly merged.
    apply_all(lexicon.pk)
    corpora = Corpus.objects.filter(project__in=[project] if project else lexicon.projects.all())
    counts = defaultdict(list)
    for corpus in corpora.exclude(edition=None).select_related("project"):
        tallies = Tally.objects.filter(edition=corpus.edition_id, total__gt=0)
        for entry, *numbers in tallies.values_list("entry", "total", "mwe", "literal"):
            counts[entry].append(Count(corpus.project.name, corpus.name, corpus.split, *numbers))
    return Export(lexicon, format, counts, project)


def start_export(project: Project, user: User, format: str) -> Job:
    title, files = f"Export “{project.lexicon}” as {format}", [uploads.reserve("lexicon")]
    return enqueue(
        "export_lexicon", title=title, project=project, user=user, format=format, files=files
    )


def export_to_storage(run: Run, format: str, files: list[Reference]) -> Result:
    export = export_lexicon(run.project.lexicon, format, run.project)
    run.begin("Writing", "entries")
    with uploads.writing(files[0]) as path, path.open("wb") as draft:
        export.progress = run.progress
        draft.writelines(export.pieces())
    return {**export.written, "name": export.file_name, "job": run.job.pk}


def exported_file(job: Job) -> FileResponse:
    if job.state != Job.State.DONE or "files" not in job.params:
        raise UserError("This export is not finished, or is too old to be kept.")
    return stored_attachment((job.result or {})["name"], job.params["files"][0]["upload"])
