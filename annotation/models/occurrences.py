"""Occurrences, and what is worked out about them. All of it can be rebuilt."""

from functools import cached_property
from typing import Self

from django.db import models
from django.db.models import F, Q, Sum

from annotation.models import positions
from annotation.models.corpora import Corpus, Edition, Sentence
from annotation.treebank.mwes import Positions, is_covered_by
from lexicon.models import Entry
from workbench.core.models import Project, User
from workbench.core.schemes import LITERAL


class State(models.IntegerChoices):
    OPEN = 0
    WAITING = 1  # answered, but not yet by enough annotators
    DISPUTED = 2
    SETTLED = 3
    COVERED = 4  # inside a gold MWE


UNDECIDED = (State.OPEN, State.WAITING, State.DISPUTED)


def occurrence_key(sentence_key: int, entry_id: int | None, positions: str) -> str:
    return f"{sentence_key:x}-{entry_id}-{positions}"


class OccurrenceQuerySet(models.QuerySet["Occurrence"]):
    def of(self, project: Project) -> Self:
        return self.filter(edition__in=Corpus.objects.of(project).edition_ids())

    def undecided(self) -> Self:
        return self.filter(state__in=UNDECIDED)

    def answered_by(self, user: User) -> Self:
        return self.filter(voters__contains=f" {user.pk} ")

    def unsure_for(self, user: User) -> Self:
        return self.filter(unsure__contains=f" {user.pk} ")

    def open_to(self, user: User) -> Self:
        wanted = self.filter(state__in=[State.OPEN, State.WAITING])
        # Only a waiting line has voters, so the others are counted from the index alone.
        return wanted.exclude(Q(state=State.WAITING) & Q(voters__contains=f" {user.pk} "))


class Occurrence(models.Model):
    edition = models.ForeignKey(Edition, models.CASCADE, related_name="occurrences", db_index=False)
    sentence = models.ForeignKey(Sentence, models.CASCADE, related_name="occurrences")
    sentence_key = models.BigIntegerField(db_index=True)
    entry = models.ForeignKey(Entry, models.PROTECT, related_name="occurrences", db_index=False)
    positions = models.TextField()
    # The source file's judgment: a category, `literal`, or nothing.
    imported = models.TextField(blank=True)
    # Its entry is open to gaps, so it may be an MWE of its own within a longer one.
    embeddable = models.BooleanField(default=False, db_default=False)

    pattern = models.TextField()
    parent = models.TextField(blank=True)
    tags = models.TextField()
    left = models.TextField(blank=True)
    right = models.TextField(blank=True)
    context = models.TextField(blank=True)  # more of its surroundings, for suggestions

    # What `annotation.gold` last worked out, kept here so that it can be counted and filtered.
    state = models.PositiveSmallIntegerField(choices=State, default=State.OPEN)
    label = models.TextField(blank=True)
    voters = models.TextField(blank=True)  # user ids, with a space on each side
    unsure = models.TextField(blank=True)  # the voters who are, until a curator settles it
    nested = models.BooleanField(default=False)  # inside a longer one that is still undecided

    objects = OccurrenceQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["entry", "edition", "state", "pattern"]),
            # With the last two, the lines that wait for more answers are counted from it alone.
            models.Index(fields=["edition", "state", "voters", "unsure"]),
        ]

    def __str__(self) -> str:
        return self.key

    @property
    def key(self) -> str:
        """What identifies it for good. Its id changes when it is matched or imported again."""
        return occurrence_key(self.sentence_key, self.entry_id, self.positions)

    @cached_property
    def span(self) -> Positions:
        return positions.from_text(self.positions)

    def lies_inside(self, outer: "Occurrence") -> bool:
        """Whether that one, if it is an MWE, leaves nothing to decide about this one."""
        return is_covered_by(self.span, outer.span, embeddable=self.embeddable)

    @property
    def is_mwe(self) -> bool:
        return self.state == State.SETTLED and self.label != LITERAL


class TallyQuerySet(models.QuerySet["Tally"]):
    def of(self, project: Project) -> Self:
        return self.filter(edition__in=Corpus.objects.of(project).edition_ids(), total__gt=0)

    def totals(self) -> dict[str, int]:
        sums = self.aggregate(**{name: Sum(name, default=0) for name in Tally.COUNTS})
        return sums | {"decided": sums["mwe"] + sums["literal"] + sums["covered"]}

    def with_open(self) -> Self:
        return self.filter(total__gt=F("mwe") + F("literal") + F("covered") + F("disputed"))


class Tally(models.Model):
    """How many occurrences an entry has in an edition, by outcome."""

    COUNTS = ("total", "mwe", "literal", "covered", "disputed")

    edition = models.ForeignKey(Edition, models.CASCADE, related_name="tallies", db_index=False)
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="tallies")
    total = models.IntegerField()
    mwe = models.IntegerField()
    literal = models.IntegerField()
    covered = models.IntegerField()
    disputed = models.IntegerField()

    objects = TallyQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["edition", "entry"], name="one_tally")]

    def __str__(self) -> str:
        return f"{self.total} of entry {self.entry_id}"


class Suggestion(models.Model):
    """The active tagger's answer for an occurrence. It is never gold."""

    occurrence = models.OneToOneField(Occurrence, models.CASCADE, primary_key=True)
    version = models.PositiveIntegerField()  # the model version's number
    label = models.TextField()
    confidence = models.FloatField()
    mwe_probability = models.FloatField()

    def __str__(self) -> str:
        return self.label


class Claim(models.Model):
    """The lines that an annotator has on screen, so that others are given different ones."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    occurrences = models.JSONField()
    made = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="one_claim")]

    def __str__(self) -> str:
        return f"Lines of {self.user}"


class Selection(models.Model):
    """Occurrences that some other page picked out for the review screen."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    title = models.TextField()
    occurrences = models.ManyToManyField(Occurrence, related_name="selections")
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.title
