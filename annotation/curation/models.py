"""What discovery found in a project's corpora, and what curators have dismissed."""

from typing import Self

from django.db import models
from django.db.models import Exists, OuterRef

from annotation.models import Corpus
from lexicon.models import Entry
from workbench.core.models import Project, User


class Discovery(models.Model):
    """One search of a corpus for word sequences. It is hidden until it is finished."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="discoveries")
    # None stands for all of the project's training corpora together.
    corpus = models.ForeignKey(Corpus, models.CASCADE, null=True, related_name="+")
    # If a model version made the search, its name and language. Otherwise sequences were counted.
    model = models.CharField(max_length=60, blank=True, default="")
    language = models.CharField(max_length=20, blank=True, default="")
    editions = models.JSONField()
    word_count = models.PositiveBigIntegerField()
    finished = models.DateTimeField(null=True)

    class Meta:
        verbose_name_plural = "discoveries"

    def __str__(self) -> str:
        return str(self.corpus or "the training corpora")


class CandidateQuerySet(models.QuerySet["Candidate"]):
    def of(self, project: Project) -> Self:
        return self.filter(discovery__project=project, discovery__finished__isnull=False)

    def lacking(self, project: Project) -> Self:
        """Without those that have become entries since they were found."""
        return self.exclude(Exists(Entry.objects.of(project).filter(key=OuterRef("key"))))

    def dismissed(self, project: Project, is_dismissed: bool) -> Self:
        found = Exists(Dismissal.objects.filter(project=project, key=OuterRef("key")))
        return self.filter(found if is_dismissed else ~found)


class Candidate(models.Model):
    discovery = models.ForeignKey(Discovery, models.CASCADE, related_name="candidates")
    text = models.TextField()
    key = models.TextField()
    tags = models.TextField()
    shape = models.CharField(max_length=10, blank=True)
    pos = models.CharField("likely category", max_length=100, blank=True)
    count = models.PositiveIntegerField()
    fixed = models.PositiveIntegerField(help_text="How often `fixed` relations join its words.")
    log_likelihood = models.FloatField()
    pmi = models.FloatField()
    expected = models.FloatField(
        default=0, help_text="For what a tagger found: the sum of its occurrences' probabilities."
    )
    flexibility = models.CharField(max_length=20, blank=True, default="")  # that its examples need
    # Each a sentence's id, the start and end of the words, and the positions of any gap among them.
    examples = models.JSONField()

    objects = CandidateQuerySet.as_manager()

    def __str__(self) -> str:
        return self.text

    @property
    def mean_percent(self) -> int:
        return round(100 * self.expected / self.count)


class Dismissal(models.Model):
    """A word sequence that is not to be offered again, from any corpus of the project."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    key = models.TextField()
    user = models.ForeignKey(User, models.PROTECT, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "key"], name="one_dismissal")]

    def __str__(self) -> str:
        return self.key
