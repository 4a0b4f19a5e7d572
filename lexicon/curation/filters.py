"""Searching and filtering a curator's entries, for the admin and the API alike."""

from typing import Any

from django import forms
from django.db.models import Q, QuerySet

from lexicon.curation.access import Curator
from lexicon.models import Entry
from lexicon.sources.flexibility import FIXED, FLEXIBILITIES, INFLECTING, OPEN, default_flexibility
from lexicon.sources.keys import match_key
from workbench.core.errors import UserError

ANY = ("", "Any")
STATUSES = [ANY, *Entry.Status.choices, ("merged", "Merged"), ("own", "To promote")]
NO_CATEGORY = "-"


class EntryFilter(forms.Form):
    """Each field has a method `by_<field>`, which narrows the entries down."""

    q = forms.CharField(
        label="Search", required=False, max_length=255, help_text="Part of a headword or variant."
    )
    status = forms.ChoiceField(
        choices=STATUSES, required=False, help_text="`own`: with a reading that is not shared."
    )
    category = forms.CharField(
        required=False, widget=forms.Select, help_text="A reading's category, or `-` for none."
    )
    flexibility = forms.ChoiceField(
        choices=[ANY, *FLEXIBILITIES.items()],
        required=False,
        help_text="Its own or its category's.",
    )
    source = forms.CharField(required=False, widget=forms.Select)

    def __init__(self, curator: Curator, data: Any) -> None:
        super().__init__(data, auto_id="filter-%s")
        self.curator = curator

    def entries(self) -> QuerySet[Entry]:
        if not self.is_valid():
            name, errors = next(iter(self.errors.items()))
            raise UserError(f"{self[name].label}: {errors[0]}")
        entries: QuerySet[Entry] = self.curator.entries()
        for name, value in self.cleaned_data.items():
            if value:
                entries = getattr(self, f"by_{name}")(entries, value)
        return entries.filter(merged_into__isnull=self.cleaned_data["status"] != "merged")

    def by_q(self, entries: QuerySet[Entry], text: str) -> QuerySet[Entry]:
        return entries.filter(Q(key__contains=match_key(text)) | Q(variants__icontains=text))

    def by_status(self, entries: QuerySet[Entry], status: str) -> QuerySet[Entry]:
        if status == "own":
            return entries.filter(pk__in=self.curator.own_readings().values("entry"))
        return entries if status == "merged" else entries.filter(status=status)

    def by_category(self, entries: QuerySet[Entry], pos: str) -> QuerySet[Entry]:
        readings = self.curator.readings()
        if pos == NO_CATEGORY:
            return entries.exclude(pk__in=readings.exclude(pos="").values("entry"))
        return entries.filter(pk__in=readings.filter(pos=pos).values("entry"))

    def by_flexibility(self, entries: QuerySet[Entry], flexibility: str) -> QuerySet[Entry]:
        readings = self.curator.readings()
        names = [name for name, _ in _distinct(readings, "pos")]

        def having(kind: str) -> Q:
            fitting = [name for name in names if default_flexibility([name]) == kind]
            return Q(pk__in=readings.filter(pos__in=fitting).values("entry"))

        is_open, inflects = having(OPEN), having(INFLECTING)
        default = {OPEN: is_open, INFLECTING: inflects & ~is_open, FIXED: ~inflects & ~is_open}
        return entries.filter(Q(flexibility=flexibility) | Q(default[flexibility], flexibility=""))

    def by_source(self, entries: QuerySet[Entry], source: str) -> QuerySet[Entry]:
        return entries.filter(source=source)

    def list_choices(self) -> None:
        """Offer the categories and sources that there are. Only a whole page needs them."""
        readings = self.curator.readings().filter(entry__lexicon=self.curator.lexicon)
        categories = [*_distinct(readings, "pos"), (NO_CATEGORY, "None")]
        self.fields["category"].widget.choices = [ANY, *categories]
        self.fields["source"].widget.choices = [ANY, *_distinct(self.curator.entries(), "source")]


def _distinct(rows: QuerySet[Any], field: str) -> list[tuple[str, str]]:
    values = rows.order_by().values_list(field, flat=True).distinct()
    return [(value, value) for value in sorted(values) if value]
