from datetime import datetime, timedelta
from functools import cached_property
from math import ceil
from typing import Any, Self

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from workbench.core import logs, outages
from workbench.core.jobs.kinds import KINDS, chores
from workbench.core.models.projects import Project, Role, User

ATTEMPTS = 2
# How long an ended job's files are kept, to be downloaded or read again.
FILES_KEPT = timedelta(days=7)
NO_WORKER = "No worker is running for this job. The command “workbench serve” starts them."


def silence_cutoff() -> datetime:
    return timezone.now() - timedelta(seconds=settings.JOB_SILENCE_SECONDS)


class JobQuerySet(models.QuerySet["Job"]):
    def unfinished(self) -> Self:
        return self.filter(state__in=[Job.State.QUEUED, Job.State.RUNNING])

    def lost(self) -> Self:
        return self.filter(state=Job.State.RUNNING, heartbeat__lt=silence_cutoff())

    def alive(self) -> Self:
        return self.filter(state=Job.State.RUNNING, heartbeat__gte=silence_cutoff())

    def visible(self, project: Project, user: User) -> Self:
        """A project's jobs, but for the chores done for someone else."""
        return self.filter(~Q(kind__in=chores()) | Q(user=None) | Q(user=user), project=project)

    def listed(self) -> Self:
        """Without the chores that ran well, which nobody asked for."""
        return self.exclude(kind__in=chores(), state=Job.State.DONE)


class Job(models.Model):
    """Long work. This row is the truth about it; the Celery message only carries its id."""

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    kind = models.CharField(max_length=50)
    title = models.TextField()
    project = models.ForeignKey(Project, models.CASCADE, null=True, related_name="jobs")
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    params = models.JSONField(default=dict)
    # Of the request that led to it, for the logs.
    request_id = models.CharField(max_length=64, blank=True, default=logs.request_id)
    # Run by a command, in its own process: no worker may take it.
    foreground = models.BooleanField(default=False)
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    attempt = models.PositiveSmallIntegerField(default=0)
    lost_attempts = models.PositiveSmallIntegerField(default=0)
    cancel_requested = models.BooleanField(default=False)
    step = models.TextField(blank=True)
    done = models.BigIntegerField(default=0)
    total = models.BigIntegerField(default=0)
    unit = models.CharField(max_length=20, blank=True)
    seconds_left = models.FloatField(null=True)
    log = models.TextField(blank=True)
    result = models.JSONField(null=True)
    error = models.TextField(blank=True)
    created = models.DateTimeField(auto_now_add=True)
    started = models.DateTimeField(null=True)
    heartbeat = models.DateTimeField(null=True)
    finished = models.DateTimeField(null=True)

    objects = JobQuerySet.as_manager()

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return (
            reverse("job", args=[self.project.slug, self.pk]) if self.project else reverse("home")
        )

    @staticmethod
    def requeued() -> dict[str, Any]:
        """The fields of a job that waits for a further attempt."""
        progress = {"step": "", "done": 0, "total": 0, "seconds_left": None}
        return {"state": Job.State.QUEUED, "heartbeat": timezone.now(), **progress}

    def is_run_by(self, user: User, role: Role) -> bool:
        """Whether they may cancel and retry it, and fetch what it made."""
        return role.curates or self.user_id == user.pk

    @property
    def is_finished(self) -> bool:
        return self.state not in (Job.State.QUEUED, Job.State.RUNNING)

    @property
    def has_another_chance(self) -> bool:
        """Whether it is queued again if this attempt is cut short."""
        return not self.foreground and self.lost_attempts + 1 < ATTEMPTS

    @property
    def lacks_worker(self) -> bool:
        """Whether it waits with no worker to take it, or the one that took it has gone silent."""
        if self.state == Job.State.RUNNING:
            return self.heartbeat is not None and self.heartbeat < silence_cutoff()
        waits = self.state == Job.State.QUEUED and not self.foreground
        return waits and KINDS[self.kind].queue not in self.served_queues

    @property
    def obstacle(self) -> str:
        """Why an unfinished job does not go on, if it does not."""
        if not self.is_finished and outages.disk_is_full():
            return outages.DISK_FULL.message
        return NO_WORKER if self.lacks_worker else ""

    @cached_property
    def served_queues(self) -> set[str]:
        """A list of jobs can set this once for them all."""
        return Worker.served_queues()

    @property
    def cannot_retry(self) -> str:
        if self.state not in (Job.State.FAILED, Job.State.CANCELLED):
            return "Only a job that failed or was cancelled can be retried."
        if self.foreground:
            return "A command started this job. Run the command again."
        if self.finished and self.finished < timezone.now() - FILES_KEPT:
            return "This job ended too long ago to be retried. Start it anew."
        return ""

    @property
    def next_step(self) -> tuple[str, str] | None:
        """The address to go on to once it is done, and the words on the button."""
        kind = KINDS[self.kind]
        if not (self.state == Job.State.DONE and self.project and kind.then):
            return None
        page, words = kind.then
        arguments = [self.project.slug, *(self.result[key] for key in kind.then_args)]
        return reverse(page, args=arguments), words

    @property
    def time_left(self) -> str:
        if self.seconds_left is None:
            return ""
        return (
            f"{ceil(self.seconds_left / 60)} minutes"
            if self.seconds_left > 90
            else f"{ceil(self.seconds_left)} s"
        )

    @property
    def summary(self) -> str:
        return KINDS[self.kind].summarise(self.result) if self.state == Job.State.DONE else ""


class Worker(models.Model):
    """When some worker last listened on a queue."""

    queue = models.CharField(max_length=20, unique=True)
    seen = models.DateTimeField()

    def __str__(self) -> str:
        return self.queue

    @classmethod
    def served_queues(cls) -> set[str]:
        return set(cls.objects.filter(seen__gte=silence_cutoff()).values_list("queue", flat=True))
