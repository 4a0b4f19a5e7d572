import secrets
from collections import defaultdict
from collections.abc import Iterable
from typing import Any, Self

from django.db import models
from django.db.models import Case, Exists, OuterRef, Prefetch, Q, When

from lexicon.sources.flexibility import FLEXIBILITIES, default_flexibility
from lexicon.sources.keys import match_key
from workbench.core.models import Job, Project, Role, User


class LexiconQuerySet(models.QuerySet["Lexicon"]):
    def curated_by(self, user: User) -> Self:
        if user.is_superuser:
            return self
        return self.filter(pk__in=Project.objects.open_to(user, Role.CURATOR).values("lexicon"))


def new_seed() -> int:
    return secrets.randbits(32)


class Lexicon(models.Model):
    name = models.CharField(max_length=110, unique=True)
    language = models.CharField(max_length=20, default="en")
    # Counts changes, so that a corpus can tell which entries it has yet to match.
    revision = models.PositiveIntegerField(default=0)
    # Of its exports' checksums. To any other lexicon, here or elsewhere, they are plain word lists.
    seed = models.BigIntegerField(default=new_seed, editable=False)

    objects = LexiconQuerySet.as_manager()

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


class Batch(models.Model):
    """One attempt at an import. The entries that it adds are hidden until it has a revision."""

    lexicon = models.ForeignKey(Lexicon, models.CASCADE, related_name="batches")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    attempt = models.PositiveSmallIntegerField()
    revision = models.PositiveIntegerField(null=True)

    def __str__(self) -> str:
        return f"Import {self.pk} into {self.lexicon}"


class EntryQuerySet(models.QuerySet["Entry"]):
    def published(self) -> Self:
        return self.filter(Q(batch=None) | Q(batch__revision__isnull=False))

    def of(self, project: Project) -> Self:
        """The entries that a project sees: its lexicon's shared ones, and its own."""
        own = Exists(Reading.objects.filter(entry=OuterRef("pk"), project=project))
        return self.published().filter(
            Q(shared=True) | own, lexicon=project.lexicon_id, merged_into=None
        )

    def accepted(self) -> Self:
        return self.filter(status=Entry.Status.ACCEPTED)

    def changed_since(self, revision: int) -> Self:
        return self.published().filter(Q(revision__gt=revision) | Q(batch__revision__gt=revision))

    def search(self, text: str) -> Self:
        """By headword, variant or gloss. Headwords that begin with the text come first."""
        key = match_key(text)
        if not key:
            return self.order_by("key", "pk")
        glossed = Reading.objects.filter(project=None, glosses__icontains=text).values("entry")
        spelt = Q(key__contains=key) | Q(variants__icontains=text)
        rank = Case(
            When(key__startswith=key, then=0),
            When(key__contains=f" {key}", then=1),
            When(spelt, then=2),
            default=3,
        )
        # A letter or two is in nearly every gloss, but may be a whole word of a Chinese one.
        found = spelt if len(text.encode()) < 3 else spelt | Q(pk__in=glossed)
        return self.filter(found).order_by(rank, "key", "pk")

    def in_category(self, project: Project, pos: str) -> Self:
        return self.filter(pk__in=Reading.objects.of(project).filter(pos=pos).values("entry"))

    def with_readings(self, project: Project) -> Self:
        return self.prefetch_related(Prefetch("readings", Reading.objects.of(project)))

    def spellings(self) -> list[tuple[str, int]]:
        """Each headword and variant, with its entry's id."""
        rows = self.order_by("pk").values_list("pk", "headword", "variants")
        return [
            (form, pk)
            for pk, headword, variants in rows
            for form in [headword, *variants.splitlines()]
        ]

    def flexibilities(
        self, project: Project, gained: Iterable[tuple[int, str]] = ()
    ) -> dict[int, str]:
        """Each entry's own flexibility, else its categories', with those that it is to gain."""
        readings = Reading.objects.of(project).filter(entry__in=self.values("pk")).order_by()
        categories = defaultdict(list)
        for entry, pos in [*readings.values_list("entry", "pos"), *gained]:
            categories[entry].append(pos)
        rows = self.values_list("pk", "flexibility")
        return {pk: chosen or default_flexibility(categories[pk]) for pk, chosen in rows}

    def flexible_spellings(self, project: Project) -> list[tuple[str, int, str]]:
        """Each headword and variant, with its entry's id and flexibility."""
        spellings, flexibilities = self.spellings(), self.flexibilities(project)
        return [(form, pk, flexibilities[pk]) for form, pk in spellings if pk in flexibilities]


class Entry(models.Model):
    class Status(models.TextChoices):
        ACCEPTED = "accepted"
        CANDIDATE = "candidate"
        REJECTED = "rejected"

    lexicon = models.ForeignKey(Lexicon, models.PROTECT, related_name="entries")
    headword = models.CharField(max_length=255)
    key = models.TextField(editable=False)
    variants = models.TextField(blank=True, help_text="Other spellings and forms, one a line.")
    status = models.CharField(
        max_length=10,
        choices=Status,
        default=Status.ACCEPTED,
        help_text="Only accepted entries are looked for in corpora.",
    )
    flexibility = models.CharField(
        max_length=10,
        choices={"": "As its category", **FLEXIBILITIES},
        blank=True,
        default="",
        db_default="",
        help_text="Verbs and idioms are open; nouns, adjectives, phrases and proverbs inflect.",
    )
    literal_use = models.BooleanField("often literal", default=False)
    guideline = models.TextField(blank=True, help_text="Shown to annotators beside its lines.")
    # An entry made in a project is seen only there, through its reading, until it is promoted.
    shared = models.BooleanField(default=True)
    merged_into = models.ForeignKey(
        "self", models.PROTECT, null=True, blank=True, related_name="aliases"
    )
    source = models.CharField(max_length=255, blank=True)
    url = models.TextField(blank=True)
    source_revision = models.BigIntegerField(null=True, blank=True)
    batch = models.ForeignKey(
        Batch, models.PROTECT, null=True, editable=False, related_name="entries"
    )
    revision = models.PositiveIntegerField(default=0, editable=False)

    objects = EntryQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "entries"
        constraints = [models.UniqueConstraint(fields=["lexicon", "headword"], name="one_headword")]
        indexes = [
            models.Index(fields=["lexicon", "key"]),
            models.Index(fields=["lexicon", "revision"]),
        ]

    def __str__(self) -> str:
        return self.headword

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.key = match_key(self.headword)
        super().save(*args, **kwargs)

    def flexibility_with(self, readings: Iterable["Reading"]) -> str:
        return self.flexibility or default_flexibility(reading.pos for reading in readings)

    @property
    def page_url(self) -> str:
        """Its source page. The address comes from a file, so only a web address is linked to."""
        return self.url if self.url.startswith(("https://", "http://")) else ""


class ReadingQuerySet(models.QuerySet["Reading"]):
    def of(self, project: Project) -> Self:
        return self.filter(Q(project=None) | Q(project=project))

    def retire(self) -> None:
        """Delete them, and remember the glosses of the shared ones."""
        shared = self.filter(project=None).values("entry_id", "pos", "glosses")
        FormerReading.objects.bulk_create(FormerReading(**row) for row in shared if row["glosses"])
        self.delete()


class Reading(models.Model):
    """One way in which an entry is used as an MWE."""

    entry = models.ForeignKey(Entry, models.CASCADE, related_name="readings")
    # Set on a reading made in a project, which stays there until a curator promotes it.
    project = models.ForeignKey(
        Project, models.CASCADE, null=True, blank=True, related_name="+", db_index=False
    )
    pos = models.CharField("category", max_length=100, blank=True)
    glosses = models.TextField(blank=True, help_text="One a line.")
    labels = models.TextField("usage labels", blank=True, help_text="One a line.")
    examples = models.TextField(blank=True, help_text="One a line.")

    objects = ReadingQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]
        indexes = [
            # Without the condition, SQLite would walk this index to find an entry's shared readings.
            models.Index(
                fields=["project"], condition=Q(project__isnull=False), name="own_readings"
            ),
            models.Index(fields=["pos", "entry"]),
        ]

    def __str__(self) -> str:
        return self.pos or "No category"


class FormerReading(models.Model):
    """A shared reading that was removed, for any project whose labels turn out to need it."""

    entry = models.ForeignKey(Entry, models.CASCADE, related_name="+")
    pos = models.CharField("category", max_length=100, blank=True)
    glosses = models.TextField()

    def __str__(self) -> str:
        return self.pos or "No category"
