"""Curating entries, and their history."""

from functools import cached_property
from typing import Any

from django.db import transaction
from django.db.models import Prefetch, QuerySet, prefetch_related_objects
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import mixins
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.curation import serializers
from annotation.curation.counts import CountedFilter
from annotation.curation.serializers import ChangeSerializer, CuratedEntrySerializer
from lexicon.curation import bulk_changes, editing
from lexicon.curation.access import Curator
from lexicon.models import Entry
from lexicon.models.history import Change
from workbench.core.api.base import ProjectViewSet
from workbench.core.json_views import validated
from workbench.core.models import Role

FILTERS = serializers.parameters_of(CountedFilter)
CHANGED = {200: ChangeSerializer, 202: ChangeSerializer, 204: None}
bulk_schema = extend_schema(
    parameters=FILTERS, request=serializers.EntrySelectionSerializer, responses=CHANGED
)


def changed(change: Change | None) -> Response:
    """202 if a job is to make the change, and 204 if nothing needed changing."""
    if change is None:
        return Response(status=204)
    return Response(ChangeSerializer(change).data, status=202 if change.job else 200)


class CuratorViewSet(ProjectViewSet):
    read_role = Role.CURATOR
    filter_backends = []

    @cached_property
    def curator(self) -> Curator:
        return Curator(self.user, self.project.lexicon, [self.project])


class CuratedEntryViewSet(CuratorViewSet):
    """The lexicon as its curators see it. No entry is deleted: reject it instead."""

    queryset = Entry.objects.none()
    serializer_class = CuratedEntrySerializer

    def get_queryset(self) -> QuerySet[Entry]:
        return self.curator.entries()

    @cached_property
    def search(self) -> CountedFilter:
        return CountedFilter(self.curator, self.request.query_params)

    def described(self, entries: Any) -> Any:
        prefetch_related_objects(entries, Prefetch("readings", self.curator.readings()))
        self.search.count(entries)
        return CuratedEntrySerializer(entries, many=True).data

    @extend_schema(parameters=FILTERS)
    def list(self, request: Request, **kwargs: Any) -> Response:
        page = self.paginate_queryset(self.search.entries().order_by("key", "pk"))
        return self.get_paginated_response(self.described(page))

    def retrieve(self, request: Request, **kwargs: Any) -> Response:
        return Response(self.described([self.get_object()])[0])

    def create(self, request: Request, **kwargs: Any) -> Response:
        pk = editing.add(self.curator, **validated(CuratedEntrySerializer, request.data)).pk
        return Response(self.described([Entry.objects.get(pk=pk)])[0], status=201)

    @extend_schema(responses={200: CuratedEntrySerializer, 409: None})
    def partial_update(self, request: Request, **kwargs: Any) -> Response:
        asked = CuratedEntrySerializer(data=request.data, partial=True)
        asked.is_valid(raise_exception=True)
        wanted = dict(asked.validated_data)
        with transaction.atomic():
            editing.lock(self.project.lexicon_id)
            entry = self.get_object()
            if wanted.pop("revision", entry.revision) != entry.revision:
                return Response({"detail": "The entry has changed since you read it."}, status=409)
            editing.edit(self.curator, self.curator.snapshot(entry.pk), **wanted)
        return self.retrieve(request)

    def _act(self, kind: str) -> Response:
        asked = validated(serializers.EntrySelectionSerializer, self.request.data)
        entries = self.search.entries()
        entries = entries if asked["all"] else entries.filter(pk__in=asked["ids"])
        return changed(bulk_changes.act(self.curator, kind, entries))

    @bulk_schema
    @action(detail=False, methods=["post"])
    def accept(self, request: Request, **kwargs: Any) -> Response:
        return self._act(Change.Kind.ACCEPT)

    @bulk_schema
    @action(detail=False, methods=["post"])
    def reject(self, request: Request, **kwargs: Any) -> Response:
        """Rejected entries are no longer matched. Their judgments are kept."""
        return self._act(Change.Kind.REJECT)

    @bulk_schema
    @action(detail=False, methods=["post"])
    def promote(self, request: Request, **kwargs: Any) -> Response:
        """Share this project's own entries and readings with all that use the lexicon."""
        return self._act(Change.Kind.PROMOTE)

    @extend_schema(parameters=FILTERS, request=serializers.FlexibilitySerializer, responses=CHANGED)
    @action(detail=False, methods=["post"])
    def flexibility(self, request: Request, **kwargs: Any) -> Response:
        """The corpora are matched again for these entries. Their judgments are kept."""
        asked = validated(serializers.FlexibilitySerializer, request.data)
        return self._act(asked["flexibility"] or Change.Kind.DEFAULT)

    @extend_schema(request=serializers.MergeSerializer, responses=ChangeSerializer)
    @action(detail=False, methods=["post"])
    def merge(self, request: Request, **kwargs: Any) -> Response:
        """The survivor gains the others' spellings, readings and judgments."""
        asked = validated(serializers.MergeSerializer, request.data)
        return changed(editing.merge(self.curator, **asked))


class ChangeViewSet(mixins.RetrieveModelMixin, CuratorViewSet):
    """The history of the lexicon, newest first."""

    queryset = Change.objects.none()
    serializer_class = ChangeSerializer

    def get_queryset(self) -> QuerySet[Change]:
        return self.curator.changes()

    def _page(self, rows: QuerySet[Any], serializer: Any) -> Response:
        page = self.paginate_queryset(rows)
        return self.get_paginated_response(serializer(page, many=True).data)

    def _entry(self, data: Any) -> int | None:
        pk = validated(serializers.OneEntrySerializer, data).get("entry")
        return pk and get_object_or_404(self.curator.entries(), pk=pk).pk

    @extend_schema(parameters=[serializers.OneEntrySerializer])
    def list(self, request: Request, **kwargs: Any) -> Response:
        return self._page(self.curator.changes(self._entry(request.query_params)), ChangeSerializer)

    @extend_schema(responses=serializers.DifferenceSerializer(many=True))
    @action(detail=True)
    def differences(self, request: Request, **kwargs: Any) -> Response:
        rows = self.curator.differences().filter(change=self.get_object()).order_by("entry", "pk")
        return self._page(rows, serializers.DifferenceSerializer)

    @extend_schema(request=serializers.OneEntrySerializer, responses=CHANGED)
    @action(detail=True, methods=["post"])
    def revert(self, request: Request, **kwargs: Any) -> Response:
        """Take the change back. What has been changed since then stands."""
        entry = self._entry(request.data)
        return changed(bulk_changes.revert(self.curator, self.get_object(), entry=entry))
