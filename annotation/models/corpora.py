from functools import cached_property
from typing import Self

from django.db import models
from django.db.models import Q
from django.urls import reverse

from annotation.treebank import sentence as treebank
from workbench.core.models import Job, Project


class Split(models.TextChoices):
    TRAIN = "train"
    DEV = "dev"
    TEST = "test"


class CorpusQuerySet(models.QuerySet["Corpus"]):
    def of(self, project: Project) -> Self:
        return self.filter(project=project, edition__isnull=False)

    def edition_ids(self) -> list[int]:
        return list(self.values_list("edition", flat=True))


class Corpus(models.Model):
    project = models.ForeignKey(Project, models.PROTECT, related_name="corpora")
    name = models.CharField(max_length=255)
    split = models.CharField(max_length=5, choices=Split)
    language = models.CharField(max_length=20, default="en")
    # None before the first import has finished, and after the corpus is removed.
    edition = models.OneToOneField("Edition", models.PROTECT, null=True, related_name="+")

    objects = CorpusQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "corpora"
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["project", "name", "split"], name="one_corpus")
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("corpus", args=[self.project.slug, self.pk])

    @property
    def current(self) -> "Edition":
        if self.edition is None:
            raise Edition.DoesNotExist
        return self.edition


class Edition(models.Model):
    """One import of a corpus. Its rows stay hidden until the corpus points to it."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="editions")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    attempt = models.PositiveSmallIntegerField()
    published = models.DateTimeField(null=True)
    files = models.JSONField(default=list)  # the name and SHA-256 of each source file
    layouts = models.JSONField(default=list)  # each set of CoNLL-U columns that its sentences have
    iob_layouts = models.JSONField(default=list)
    entity_counts = models.JSONField(default=dict)  # in its source, by type
    # The categories that its source annotates. None means all.
    covers = models.JSONField(null=True)
    sentence_count = models.PositiveIntegerField(default=0)
    word_count = models.PositiveBigIntegerField(default=0)
    has_trees = models.BooleanField(default=False)
    has_upos = models.BooleanField(default=False)
    # The lexicon revision that its occurrences reflect. None until it is matched from scratch.
    matched_revision = models.PositiveIntegerField(null=True)

    def __str__(self) -> str:
        return f"Edition {self.pk}"

    @property
    def is_of_entities(self) -> bool:
        return self.own_format in ("iob2", "iob", "ner-jsonl")

    @cached_property
    def own_format(self) -> str:
        if self.iob_layouts:
            return "iob2" if all("IOB2" in layout for layout in self.iob_layouts) else "iob"
        if self.sentences.order_by("pk").values_list("record", flat=True).first():
            return "ner-jsonl"
        if not self.layouts:
            return "ptb"
        return "cupt" if any(treebank.MWE_COLUMN in layout for layout in self.layouts) else "conllu"


class SentenceQuerySet(models.QuerySet["Sentence"]):
    def of(self, project: Project) -> Self:
        return self.filter(edition__in=Corpus.objects.of(project).edition_ids())

    def for_split(self, corpora: CorpusQuerySet, split: str) -> Self:
        """Their train, dev or test sentences. With no dev corpus, a tenth of train is dev."""
        if split == Split.TEST or corpora.filter(split=Split.DEV).exists():
            return self.filter(edition__in=corpora.filter(split=split).edition_ids())
        train = corpora.filter(split=Split.TRAIN).edition_ids()
        return self.filter(edition__in=train, held_out=split == Split.DEV)

    def containing(self, keys: list[str]) -> Self:
        """Those in which any of these match keys may occur."""
        return self.filter(Q(*(Q(folded__contains=f" {key} ") for key in keys), _connector=Q.OR))


class Sentence(models.Model):
    """Rows are written in the order of the source, so ids give that order within an edition."""

    edition = models.ForeignKey(Edition, models.CASCADE, related_name="sentences")
    # From its corpus, its words and its rank among duplicates, so that it outlives a re-import.
    key = models.BigIntegerField(db_index=True)
    held_out = models.BooleanField()
    has_mwes = models.BooleanField()
    words = models.TextField()  # separated by tabs
    # The words' match keys. A second line spells contractions as they are written.
    folded = models.TextField()
    columns = models.TextField()
    rows = models.TextField()
    tree = models.TextField()
    iob = models.TextField(db_default="", default="")
    layout = models.TextField(db_default="", default="")
    record = models.TextField(db_default="", default="")

    objects = SentenceQuerySet.as_manager()

    def __str__(self) -> str:
        return " ".join(self.forms)

    @cached_property
    def forms(self) -> list[str]:
        return self.words.split("\t") if self.words else []

    @cached_property
    def source(self) -> treebank.Sentence:
        columns = tuple(self.columns.split()) or treebank.CONLLU
        source = treebank.Sentence(
            self.rows, self.tree, columns, iob=self.iob, record=self.record, layout=self.layout
        )
        source.forms = self.forms
        return source
