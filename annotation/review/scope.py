"""Which occurrences a person is reviewing, and how they are arranged. All of it is in the URL."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any
from urllib.parse import urlencode

from django.db.models import F, QuerySet
from django.urls import reverse

from annotation.models import Corpus, Occurrence, State
from annotation.models.occurrences import OccurrenceQuerySet
from workbench.core.compiled import Slot, compiled
from workbench.core.ids import parse_id
from workbench.core.models import Project, Role, User
from workbench.core.schemes import LITERAL

SHOWS = {"todo": "To do", "mine": "Labelled by me", "unsure": "Unsure", "all": "All"}
# These would tell an annotator what others have answered.
CURATOR_SHOWS = {
    "disputed": "Disputed",
    "differs": "Model differs",
    "mwe": "Gold MWE",
    "literal": "Gold literal",
}
GROUPS = {
    "auto": "Pattern and context",
    "pattern": "Tree pattern",
    "tags": "POS in the source",
    "left": "Word before",
    "right": "Word after",
}
SORTS = {
    "parent": "Parent",
    "left": "Word before",
    "right": "Word after",
    "sentence": "Corpus order",
}


@dataclass(frozen=True, eq=False)
class Scope:
    project: Project
    user: User
    role: Role
    entry: int | None = None
    corpus: int | None = None
    selection: int | None = None
    show: str = "todo"
    group: str = "auto"
    sort: str = "parent"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Scope) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)

    @cached_property
    def _identity(self) -> tuple[Any, ...]:
        """All that its queries depend on, so that equal scopes can share them once compiled."""
        return self.project.pk, self.user.pk, self.role, *self.query.items(), *self.editions

    @classmethod
    def from_query(
        cls, project: Project, user: User, role: Role, query: Mapping[str, Any]
    ) -> "Scope":
        entry, corpus, selection = (
            parse_id(query.get(n)) for n in ("entry", "corpus", "selection")
        )
        scope = cls(project, user, role, entry, corpus, selection)
        allowed = {"show": scope.shows, "group": GROUPS, "sort": SORTS}
        chosen = {
            name: query[name] for name, values in allowed.items() if query.get(name) in values
        }
        if scope.selection:
            # Selections are made from gold, so only curators may open them.
            chosen = {"show": "all"} | chosen if scope.curates else chosen | {"selection": None}
        return replace(scope, **chosen)

    @property
    def curates(self) -> bool:
        return self.role.curates

    @property
    def adjudicates(self) -> bool:
        """In their own queue curators are annotators like the rest. Elsewhere they have the last word."""
        return self.curates and self.show not in ("todo", "mine")

    @property
    def guided(self) -> bool:
        """Whether suggestions arrange the lines."""
        plain = (self.show, self.group, self.sort) == ("todo", "auto", "parent")
        return plain and self.project.show_suggestions

    @property
    def column(self) -> str:
        """What the lines are grouped by, where they are not guided."""
        return "pattern" if self.group == "auto" else self.group

    @property
    def shows(self) -> dict[str, str]:
        return SHOWS | CURATOR_SHOWS if self.curates else SHOWS

    @property
    def query(self) -> dict[str, Any]:
        values = {f.name: (getattr(self, f.name), f.default) for f in fields(self)[3:]}
        query = {name: value for name, (value, default) in values.items() if value != default}
        return query | {"show": self.show} if self.selection else query

    def url(self, **more: Any) -> str:
        query = urlencode({k: v for k, v in (self.query | more).items() if v is not None})
        return reverse("review", args=[self.project.slug]) + (f"?{query}" if query else "")

    @cached_property
    def editions(self) -> list[int]:
        return _editions(self.project, self.corpus)

    def everything(self) -> OccurrenceQuerySet:
        occurrences = Occurrence.objects.filter(edition__in=self.editions)
        if self.selection:
            members = Occurrence.objects.filter(selections=self.selection)
            return occurrences.filter(pk__in=members.values("pk"))
        return occurrences

    def pick(self, ids: Iterable[int | str] | Slot) -> OccurrenceQuerySet:
        """Those of `everything` that have these ids."""
        # The sum keeps SQLite from reading the whole edition through its index.
        lines = Occurrence.objects.alias(home=F("edition") + 0).filter(home__in=self.editions)
        return (lines.filter(selections=self.selection) if self.selection else lines).filter(
            pk__in=ids
        )

    def wanted(self) -> OccurrenceQuerySet:
        """The occurrences that pass the filter, of every entry."""
        lines = self.everything()
        settled = lines.filter(state=State.SETTLED)
        match self.show:
            case "todo":
                return lines.open_to(self.user)
            case "mine":
                return lines.answered_by(self.user)
            case "unsure":
                return lines.exclude(unsure="") if self.curates else lines.unsure_for(self.user)
            case "disputed":
                return lines.filter(state=State.DISPUTED)
            case "differs":
                return settled.filter(suggestion__isnull=False).exclude(
                    suggestion__label=F("label")
                )
            case "mwe":
                return settled.exclude(label=LITERAL)
            case "literal":
                return settled.filter(label=LITERAL)
        return lines


@compiled
def _editions(project: Project, corpus: int | None) -> QuerySet[Any, Any]:
    corpora = Corpus.objects.of(project)
    return (corpora.filter(pk=corpus) if corpus else corpora).values_list("edition", flat=True)
