from typing import Self

from django.db import models

from annotation.languages.typology import ORDERS
from workbench.core.models import Job, Project


class Language(models.Model):
    """What a project says of a language. The shipped ones have no row until they are edited."""

    class Source(models.TextChoices):
        SHIPPED = "shipped"
        WALS = "wals", "WALS"
        EDITED = "edited"
        UNKNOWN = "unknown"

    project = models.ForeignKey(Project, models.CASCADE, related_name="languages")
    code = models.CharField(max_length=20)
    name = models.CharField(max_length=100, blank=True)
    order = models.CharField(
        "basic word order", max_length=3, blank=True, choices=[(order, order) for order in ORDERS]
    )
    lineage = models.CharField(
        "place in the family tree",
        max_length=500,
        blank=True,
        help_text="Its branches from the root down, with > between them.",
    )
    source = models.CharField(max_length=10, choices=Source, default=Source.UNKNOWN)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "code"], name="one_language")]

    def __str__(self) -> str:
        return f"{self.name} ({self.code})" if self.name else self.code


class VerbSearchQuerySet(models.QuerySet["VerbSearch"]):
    def of(self, project: Project) -> Self:
        return self.filter(project=project, finished__isnull=False).order_by("language")


class VerbSearch(models.Model):
    """One search for the verbs of a language's training sentences. It is hidden until finished."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    language = models.CharField(max_length=20)
    method = models.TextField()  # in words, for whoever reads the results
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    attempt = models.PositiveSmallIntegerField()
    finished = models.DateTimeField(null=True)
    sentences = models.PositiveIntegerField(default=0)
    with_verb = models.PositiveIntegerField(default=0)
    # How many sentences change, by the language's order, which may be edited, and by the target's.
    changed = models.JSONField(default=dict)

    objects = VerbSearchQuerySet.as_manager()

    def __str__(self) -> str:
        return f"Verbs of {self.language}"


class FoundVerb(models.Model):
    search = models.ForeignKey(VerbSearch, models.CASCADE, related_name="found")
    sentence_key = models.BigIntegerField()
    positions = models.TextField()  # of the candidates
    roles = models.TextField(blank=True)  # a letter a word, where the sentence has a tree
    english = models.TextField(blank=True)  # the translation, with tabs around its first verb

    def __str__(self) -> str:
        return self.positions


class Translation(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    # Of the translator's name, the language and the text.
    digest = models.CharField(max_length=64)
    english = models.TextField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "digest"], name="one_translation")
        ]

    def __str__(self) -> str:
        return self.english


class TranslationKey(models.Model):
    """A user's API key on its way to a worker. It is kept apart from the job, and only until it ends."""

    job = models.OneToOneField(Job, models.CASCADE, related_name="+")
    secret = models.TextField()

    def __str__(self) -> str:
        return f"Key of job {self.job_id}"
