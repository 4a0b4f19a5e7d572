"""Starting scheduled runs. Beat has `start_due` called several times a minute."""

from datetime import time
from functools import cache
from zoneinfo import available_timezones

from django.conf import settings
from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from annotation.models import Action, Judgment
from models_ml.models import ModelVersion, Schedule
from models_ml.services.examples import model_language
from models_ml.services.snapshots import last_action
from workbench.core.errors import UserError
from workbench.core.jobs.kinds import taking_turns
from workbench.core.jobs.queueing import enqueue
from workbench.core.models import Job, Project, User


@cache
def time_zones() -> list[str]:
    return sorted(available_timezones() - {"localtime"})


def set_schedule(
    project: Project,
    *,
    tagger: str,
    language: str = "",
    at: time | None = None,
    time_zone: str = "",
    after_judgments: int | None = None,
) -> Schedule:
    """Give a tagger this schedule, in place of any that it has."""
    if at is None and after_judgments is None:
        raise UserError("Give a time of day, a number of judgments, or both.")
    if (zone := time_zone or settings.TIME_ZONE) not in time_zones():
        raise UserError(f"“{zone}” is not a time zone. Name one such as Europe/Paris or UTC.")
    when = {"at": at, "time_zone": zone, "after_judgments": after_judgments}
    schedule, _ = Schedule.objects.update_or_create(
        project=project,
        tagger=tagger,
        language=model_language(project, tagger, language),
        defaults={**when, "since": timezone.now()},
    )
    return schedule


def judgments_since(project: Project, action: int) -> int:
    later = Action.objects.filter(project=project, pk__gt=action)
    return Judgment.objects.standing().filter(action__in=later.values("pk")).count()


def new_judgments(schedule: Schedule) -> int:
    """Those since its last run, or since its tagger was last trained by hand."""
    line = ModelVersion.objects.of_line(schedule.project, schedule.tagger, schedule.language)
    seen = line.aggregate(last=Max("last_action", default=0))["last"]
    return judgments_since(schedule.project, max(seen, schedule.last_action))


def is_due(schedule: Schedule) -> bool:
    if schedule.next_time and schedule.next_time <= timezone.now():
        return True
    return bool(schedule.after_judgments and new_judgments(schedule) >= schedule.after_judgments)


def start_due() -> None:
    for schedule in Schedule.objects.select_related("project"):
        # Checked first without the lock, which annotators need.
        if is_due(schedule) and not _training(schedule.project):
            _start_if_still_due(schedule)


@transaction.atomic
def run_now(schedule: Schedule, user: User) -> Job:
    schedule.project.lock()
    if job := _training(schedule.project):
        raise UserError(f"“{job}” is still under way. Two runs never overlap.")
    return _start(schedule, user)


@transaction.atomic
def _start_if_still_due(schedule: Schedule) -> None:
    schedule.project.lock()
    current = Schedule.objects.filter(pk=schedule.pk).first()
    if current and is_due(current) and not _training(current.project):
        _start(current)


def _training(project: Project) -> Job | None:
    return Job.objects.filter(project=project, kind__in=taking_turns()).unfinished().first()


def _start(schedule: Schedule, user: User | None = None) -> Job:
    project, params = schedule.project, {"tagger": schedule.tagger, "language": schedule.language}
    job = enqueue("retrain", title=f"Retrain {schedule}", project=project, user=user, **params)
    Schedule.objects.filter(pk=schedule.pk).update(
        since=timezone.now(), last_action=last_action(project), last_job=job
    )
    return job
