from datetime import datetime, timedelta
from typing import Self
from zoneinfo import ZoneInfo

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from annotation.models import Layer, Split
from models_ml.taggers import registry
from workbench.core.errors import UserError
from workbench.core.models import Job, Project


class ModelVersionQuerySet(models.QuerySet["ModelVersion"]):
    def active_in(self, project: Project) -> Self:
        return self.filter(project=project, active=True)

    def suggesting(self, project: Project, layer: str) -> Self:
        return self.filter(project=project, suggests=True, tagger__in=registry.on_layer(layer))

    def of_line(self, project: Project, tagger: str, language: str) -> Self:
        """Versions that succeed one another. One of them is active."""
        return self.filter(project=project, tagger=tagger, language=language)

    def the_active(self, project: Project, tagger: str, language: str = "") -> "ModelVersion":
        versions = self.active_in(project).filter(tagger=tagger)
        found = list(versions.filter(language=language) if language else versions)
        if not found:
            raise UserError(
                f"“{project}” has no {tagger} model{' for ' * bool(language)}{language} yet. Train one first."
            )
        if len(found) > 1:
            raise UserError(
                f"Name a language (--language): {', '.join(v.language for v in found)}."
            )
        return found[0]

    def still_kept(self, pk: int) -> "ModelVersion":
        """The version that a job was given, which may have been pruned before the job was retried."""
        if version := self.filter(pk=pk).first():
            return version
        raise UserError("The model version has been removed to make room for newer ones.")


class ModelVersion(models.Model):
    project = models.ForeignKey(Project, models.PROTECT, related_name="model_versions")
    number = models.PositiveIntegerField()
    tagger = models.CharField(max_length=30)
    language = models.CharField(max_length=20)
    active = models.BooleanField(default=False)
    was_active = models.BooleanField(default=False)
    # Of a language's active models for a layer, the one whose suggestions annotators see.
    suggests = models.BooleanField(default=False)
    # By edition, the last sentence whose entities it has suggested.
    suggested = models.JSONField(default=dict)
    scheduled = models.BooleanField(default=False)
    rolled_back = models.BooleanField(default=False)  # an older version was chosen over it
    note = models.TextField(blank=True)  # why it was or was not made active
    advice = models.TextField(blank=True)  # what to label, if it had too little
    file = models.FileField(upload_to="models")
    checksum = models.CharField(max_length=64, blank=True)  # of the file
    # XPOS or UPOS, with +FEATS for whole bundles, or NER.
    tag_column = models.CharField(max_length=10)

    settings = models.JSONField()
    seed = models.PositiveIntegerField()
    code_version = models.CharField(max_length=100, blank=True)
    data = models.FileField(upload_to="models", blank=True)  # its snapshot
    data_digest = models.CharField(max_length=64, blank=True)
    # It saw the judgments that stood once this action was made.
    last_action = models.BigIntegerField(default=0)
    sources = models.JSONField(default=dict)  # its corpora, its lexicon, and how many judgments
    counts = models.JSONField()  # of what it was trained on

    curve = models.JSONField()  # the figures after each epoch
    dev_scores = models.JSONField(null=True)  # on the dev sentences of its snapshot
    seconds = models.FloatField()
    job = models.OneToOneField(Job, models.SET_NULL, null=True, related_name="+")
    created = models.DateTimeField(auto_now_add=True)

    objects = ModelVersionQuerySet.as_manager()

    class Meta:
        ordering = ["-number"]
        constraints = [
            models.UniqueConstraint(fields=["project", "number"], name="one_version_number"),
            models.UniqueConstraint(
                fields=["project", "tagger", "language"],
                condition=Q(active=True),
                name="one_active_version",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.tagger} version {self.number}"

    def get_absolute_url(self) -> str:
        return reverse("version", args=[self.project.slug, self.number])

    @property
    def line(self) -> ModelVersionQuerySet:
        return ModelVersion.objects.of_line(self.project, self.tagger, self.language)

    @property
    def peers(self) -> ModelVersionQuerySet:
        """The versions of any tagger that could make its suggestions in its place."""
        taggers = registry.on_layer(self.layer)
        return self.project.model_versions.filter(language=self.language, tagger__in=taggers)

    @property
    def layer(self) -> Layer:
        return Layer(registry.layer_of(self.tagger))

    @property
    def tags_bundles(self) -> bool:
        return self.layer == Layer.TAGS

    @property
    def tags_entities(self) -> bool:
        return self.layer == Layer.ENTITIES

    @property
    def pos_column(self) -> str:
        return self.tag_column.partition("+")[0]

    @property
    def held_back(self) -> bool:
        return self.scheduled and not self.was_active

    @property
    def lacked_dev_mwes(self) -> bool:
        labelled = self.layer == Layer.MWE and (self.counts["mwes"] or self.counts["literals"])
        return bool(labelled) and not (self.dev_scores and self.dev_scores["mwe_gold"])

    def predecessor(self) -> "ModelVersion | None":
        """The version to roll back to."""
        return self.line.filter(was_active=True, rolled_back=False, number__lt=self.number).first()


class Evaluation(models.Model):
    """How a model version did on a split, the last time that it was scored there."""

    version = models.ForeignKey(ModelVersion, models.CASCADE, related_name="evaluations")
    split = models.CharField(max_length=5, choices=Split)
    # Two evaluations can be compared only if they share it.
    gold_digest = models.CharField(max_length=64)
    last_action = models.BigIntegerField()
    scores = models.JSONField()
    # These four give gold away, so they are for curators. `services.analysis` describes them.
    entries = models.JSONField()
    seen = models.JSONField()
    confusions = models.JSONField()
    mistakes = models.JSONField()
    measures = models.JSONField(default=list)  # PARSEME's, a row for each kind of MWE
    made = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["version", "split"], name="one_evaluation")]

    def __str__(self) -> str:
        return f"{self.version} on {self.split}"


class Schedule(models.Model):
    """When to retrain a tagger: every day at a time, after so many judgments, or both."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="schedules")
    tagger = models.CharField(max_length=30)
    language = models.CharField(max_length=20)
    at = models.TimeField("every day at", null=True, blank=True)
    time_zone = models.CharField(max_length=64)
    after_judgments = models.PositiveIntegerField(
        "after this many new judgments",
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(10**9)],
    )
    # When it was set or last started a run, and the project's last action at that run.
    since = models.DateTimeField(default=timezone.now)
    last_action = models.BigIntegerField(default=0)
    last_job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["project", "tagger", "language"], name="one_schedule")
        ]

    def __str__(self) -> str:
        return f"{self.tagger} ({self.language})"

    @property
    def next_time(self) -> datetime | None:
        """It lies in the past if the computer was asleep then, so that the run is made up."""
        if self.at is None:
            return None
        zone = ZoneInfo(self.time_zone)
        same_day = datetime.combine(self.since.astimezone(zone).date(), self.at, zone)
        return same_day if same_day > self.since else same_day + timedelta(days=1)
