from typing import Any

from django.contrib import admin, messages
from django.db.models import Prefetch, QuerySet, prefetch_related_objects
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.html import format_html, format_html_join

from lexicon.admin.base import CuratorAdmin, number, report
from lexicon.admin.forms import EntryEditor
from lexicon.admin.listing import EntryList
from lexicon.curation import bulk_changes, editing
from lexicon.curation.access import Curator
from lexicon.curation.filters import EntryFilter
from lexicon.models import Entry, Lexicon
from lexicon.models.history import Change
from lexicon.sources.flexibility import FLEXIBILITIES
from lexicon.sources.records import CATEGORIES
from workbench.core.errors import UserError
from workbench.core.forms import errors_on

BLANK: dict[str, Any] = {"id": None, "status": "accepted", "variants": [], "readings": []}


def _setting(kind: str, description: str) -> Any:
    def action(model_admin: Any, request: Any, entries: QuerySet[Entry]) -> None:
        report(request, bulk_changes.act(request.curator, kind, entries))

    action.__name__ = f"make_{kind}"
    return admin.action(description=description)(action)


FLEXIBILITY_ACTIONS = [
    *(_setting(name, f"Make {name}") for name in FLEXIBILITIES),
    _setting(Change.Kind.DEFAULT, "Follow the category"),
]


class EntryAdmin(CuratorAdmin):
    list_display = ["spelling", "meaning", "freedom", "standing", "source"]
    ordering = ["key", "pk"]
    actions = ["accept", "reject", "merge", "promote", *FLEXIBILITY_ACTIONS]
    list_per_page = 50
    filter_form = EntryFilter
    change_list_template = "lexicon/admin/entry_list.html"
    change_form_template = "lexicon/admin/entry.html"

    def has_add_permission(self, request: HttpRequest) -> bool:
        return True

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return True

    def get_changelist(self, request: HttpRequest, **kwargs: Any) -> type[EntryList]:
        return EntryList

    def describe(self, search: Any, entries: list[Entry]) -> None:
        """Give a page of entries what their columns need, in a fixed number of queries."""
        readings = Prefetch("readings", search.curator.readings(), to_attr="listed_readings")
        prefetch_related_objects(entries, readings)

    def changelist_view(self, request: Any, extra_context: Any = None) -> HttpResponse:
        self.enter_lexicon(request)
        lexicons = Lexicon.objects.curated_by(request.user)
        ids = list(map(number, request.POST.getlist("_selected_action")))
        try:
            if request.method == "POST" and (not ids or 0 in ids or "_save" in request.POST):
                raise UserError("Select some entries, then an action.")
            return super().changelist_view(request, {"title": "Entries", "lexicons": lexicons})
        except UserError as error:
            messages.error(request, str(error))
            return redirect(request.get_full_path() if request.POST else request.path)

    @admin.display(description="headword", ordering="key")
    def spelling(self, entry: Entry) -> str:
        variants = ", ".join(entry.variants.splitlines()[:5])
        return format_html("<bdi>{}</bdi><small dir=auto>{}</small>", entry.headword, variants)

    @admin.display(description="readings")
    def meaning(self, entry: Any) -> str:
        rows = (
            (reading, " (own)" if reading.project_id else "", reading.glosses[:150].split("\n")[0])
            for reading in entry.listed_readings
        )
        return format_html_join("", "<div><b>{}{}</b> <bdi>{}</bdi></div>", rows)

    @admin.display(description="flexibility")
    def freedom(self, entry: Any) -> str:
        template = "<b>{}</b>" if entry.flexibility else "{}"
        return format_html(template, entry.flexibility_with(entry.listed_readings))

    @admin.display(description="status", ordering="status")
    def standing(self, entry: Entry) -> str:
        status = "merged" if entry.merged_into_id else entry.status
        return format_html('<span class="badge {0}">{0}</span>', status)

    @admin.action(description="Accept")
    def accept(self, request: Any, entries: QuerySet[Entry]) -> None:
        report(request, bulk_changes.act(request.curator, Change.Kind.ACCEPT, entries))

    @admin.action(description="Reject")
    def reject(self, request: Any, entries: QuerySet[Entry]) -> None:
        report(request, bulk_changes.act(request.curator, Change.Kind.REJECT, entries))

    @admin.action(description="Promote")
    def promote(self, request: Any, entries: QuerySet[Entry]) -> None:
        report(request, bulk_changes.act(request.curator, Change.Kind.PROMOTE, entries))

    @admin.action(description="Merge…")
    def merge(self, request: Any, entries: QuerySet[Entry]) -> HttpResponse | None:
        chosen = list(entries[: editing.MOST_MERGED + 1])
        editing.check_mergeable(len(chosen))
        if survivor := number(request.POST.get("survivor")):
            ids = [entry.pk for entry in chosen]
            report(request, editing.merge(request.curator, ids, survivor=survivor))
            return None
        self.describe(self.filter_form(request.curator, {}), chosen)
        rows = [(entry, self.meaning(entry)) for entry in chosen]
        return self.page(request, "lexicon/admin/merge.html", title="Merge entries", rows=rows)

    def changeform_view(self, request: Any, object_id: Any = None, *args: Any) -> HttpResponse:
        curator = self.enter_at(request, object_id) if object_id else self.enter_lexicon(request)
        entry = get_object_or_404(curator.entries(), pk=object_id) if object_id else None
        editor = EntryEditor(curator.snapshot(entry.pk) if entry else BLANK, request.POST or None)
        if editor.is_valid():
            with errors_on(editor.form):
                try:
                    return self._save(request, curator, editor, entry)
                except editing.Conflict as conflict:
                    editor.face(conflict)
        return self.page(
            request,
            self.change_form_template,
            title=entry or "Add an entry",
            entry=entry,
            editor=editor,
            categories=CATEGORIES,
            has_own=entry and curator.own_readings().filter(entry=entry).exists(),
            changes=entry and curator.changes(entry.pk)[:5],
        )

    def _save(
        self, request: Any, curator: Curator, editor: EntryEditor, entry: Entry | None
    ) -> HttpResponse:
        if entry is None:
            entry = editing.add(curator, **editor.wanted)
            messages.success(request, f"Added “{entry}”.")
        else:
            report(request, editing.edit(curator, editor.seen, **editor.wanted))
        self.saved(request, entry)
        if "_continue" in request.POST:
            address = reverse("admin:lexicon_entry_change", args=[entry.pk])
            return redirect(f"{address}?{self.get_preserved_filters(request)}".rstrip("?"))
        return self.response_post_save_change(request, entry)

    def saved(self, request: Any, entry: Entry) -> None:
        """Say whatever more the curator should know of an edit."""

    def history_view(self, request: Any, object_id: str, extra_context: Any = None) -> HttpResponse:
        lexicon = self.enter_at(request, object_id).lexicon.pk
        address = reverse("admin:lexicon_change_changelist")
        return redirect(f"{address}?lexicon={lexicon}&entry={number(object_id)}")
