"""The history of curators' changes to entries. These rows are only ever added."""

from django.db import models
from django.urls import reverse

from workbench.core.models import Job, Project, User


class Change(models.Model):
    """One thing that a curator did, to one entry or to many. The unit of reverting."""

    class Kind(models.TextChoices):
        ADD = "add", "Added"
        EDIT = "edit", "Edited"
        ACCEPT = "accept", "Accepted"
        REJECT = "reject", "Rejected"
        FIXED = "fixed", "Fixed"
        INFLECTING = "inflecting", "Let inflect"
        OPEN = "open", "Opened to gaps"
        DEFAULT = "default", "Reset the flexibility of"
        MERGE = "merge", "Merged"
        PROMOTE = "promote", "Promoted"
        REVERT = "revert", "Reverted"

    lexicon = models.ForeignKey("lexicon.Lexicon", models.CASCADE, related_name="changes")
    user = models.ForeignKey(User, models.PROTECT, related_name="+")
    kind = models.CharField(max_length=10, choices=Kind)
    reverts = models.ForeignKey("self", models.CASCADE, null=True, related_name="reversals")
    entry_count = models.PositiveIntegerField(default=0)
    # Entries that a revert left, wholly or in part, as a later change had made them.
    kept_count = models.PositiveIntegerField(default=0)
    # Set where there were too many entries to change while the curator waited.
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        entries = "1 entry" if self.entry_count == 1 else f"{self.entry_count:,} entries"
        return f"{self.get_kind_display()} {entries}"

    def get_absolute_url(self) -> str:
        return reverse("admin:lexicon_change_change", args=[self.pk])


class Difference(models.Model):
    """One field, variant or reading of an entry, before and after a change."""

    change = models.ForeignKey(Change, models.CASCADE, related_name="differences", db_index=False)
    entry = models.ForeignKey("lexicon.Entry", models.CASCADE, related_name="differences")
    # Set on a project's own reading, whose history is as private as the reading.
    project = models.ForeignKey(
        Project, models.CASCADE, null=True, related_name="+", db_index=False
    )
    field = models.CharField(max_length=20)
    old = models.JSONField(null=True)
    new = models.JSONField(null=True)

    class Meta:
        indexes = [models.Index(fields=["change", "entry"])]

    def __str__(self) -> str:
        return f"{self.field} of entry {self.entry_id}"
