from django.core.exceptions import PermissionDenied
from django.http import FileResponse, Http404

from workbench.core.backups import stored
from workbench.core.backups.stored import Backup
from workbench.core.downloads import stored_attachment
from workbench.core.jobs.queueing import enqueue
from workbench.core.models import Job, User


def require_administrator(user: User) -> None:
    if not user.is_superuser:
        raise PermissionDenied("A backup holds every project, so only administrators have them.")


def latest_job() -> Job | None:
    return Job.objects.filter(kind="backup").first()


def start(user: User) -> Job:
    waiting = Job.objects.filter(kind="backup").unfinished().first()
    return waiting or enqueue("backup", title="Back up", project=None, user=user)


def find(name: str) -> Backup:
    if Backup(name) not in stored.listed():
        raise Http404("There is no such backup.")
    return Backup(name)


def download(backup: Backup) -> FileResponse:
    return stored_attachment(f"mwe-workbench-{backup.name}", backup.place)
