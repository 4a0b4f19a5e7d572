"""The job that downloads an item of the catalogue, and hands it to the import that reads it."""

from pathlib import Path

from django.conf import settings
from django.core.files.storage import default_storage
from filelock import FileLock, Timeout

from annotation.catalogue.items import ITEMS, Item
from annotation.corpora import importing
from lexicon.dictionaries import importing as dictionaries
from lexicon.imports.jobs import start_in_project
from lexicon.sources.categories import selection
from workbench.core import storage, uploads
from workbench.core.errors import UserError
from workbench.core.jobs.kinds import Result
from workbench.core.jobs.queueing import enqueue
from workbench.core.jobs.running import Run
from workbench.core.models import Job, Project, User


def start_download(
    project: Project,
    user: User,
    *,
    item: str,
    language: str = "",
    pos: str = "",
    preview: bool = True,
    contact: str = "",
) -> Job:
    """The options are those of a Wiktionary's import. The categories are checked before the wait."""
    chosen = ITEMS[item]
    if not chosen.site:
        raise UserError("Downloads are turned off in this installation.")
    if chosen.group == "wiktionary":
        selection(pos or "all")
    options = {"language": language, "pos": pos, "preview": preview, "contact": contact}
    title = f"Download {chosen.title}"
    return enqueue(
        f"download_{chosen.group}", title=title, project=project, user=user, key=item, **options
    )


def folder_of(item: Item) -> Path:
    """Among the stored files if they are on disk. Else it is this worker's, to resume from."""
    return Path(settings.MEDIA_ROOT, "downloads", item.key)


def download(run: Run, *, key: str, language: str, pos: str, preview: bool, contact: str) -> Result:
    item, user = ITEMS[key], run.job.user
    try:
        folder_of(item).mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder_of(item)}.lock", timeout=0):
            paths = _fetch(run, item, contact if item.group == "wiktionary" else "")
            files = _share(run, item, paths)
    except Timeout:
        raise UserError(f"Another job is downloading {item.title}. Retry when it ends.") from None
    except OSError as error:
        raise UserError(f"The download cannot be saved: {error.strerror}.") from None
    result: Result = {"files": len(paths), "megabytes": sum(p.stat().st_size for p in paths) / 1e6}
    with run.publishing(result):
        if item.group == "wiktionary":
            choice = {"language": language, "pos": pos}
            result["job"] = start_in_project(run.project, user, files, preview=preview, **choice).pk
        elif item.group == "treebank":
            options = importing.Options(name=item.title, language=item.language)
            result["job"] = importing.start_import(run.project, files, options, user).pk
        else:
            named = {"name": item.title, "language": item.language}
            result["job"] = dictionaries.start_import(
                files, project=run.project, user=user, **named
            ).pk
    return result


def _share(run: Run, item: Item, paths: list[Path]) -> list[uploads.Reference]:
    """The import may run on another machine."""
    folder = f"downloads/{item.key}"
    if not storage.on_disk():
        for path in paths:
            run.begin(f"Storing {path.name}")
            storage.save(f"{folder}/{path.name}", path)
        for name in set(default_storage.listdir(folder)[1]) - {path.name for path in paths}:
            default_storage.delete(f"{folder}/{name}")
    return [{"upload": f"{folder}/{path.name}"} for path in paths]


def _fetch(run: Run, item: Item, contact: str) -> list[Path]:
    from annotation.catalogue.fetching import Fetcher
    from annotation.catalogue.releases import latest

    fetcher, paths = Fetcher(item.folders, contact or settings.CONTACT, run.progress), []
    with fetcher.client:
        run.begin("Looking for the latest release")
        remotes = latest(item, fetcher)
        for number, remote in enumerate(remotes, 1):
            run.begin(f"Downloading {remote.name} ({number} of {len(remotes)})", "bytes")
            paths.append(fetcher.download(remote, folder_of(item)))
            checked = (
                f"its {remote.algorithm} sum matches" if remote.digest else "no sum is published"
            )
            run.log(f"{remote.url}: {checked}.")
    # Dumps are large, so only the latest is kept.
    for path in set(folder_of(item).iterdir()).difference(paths):
        path.unlink()
    return paths
