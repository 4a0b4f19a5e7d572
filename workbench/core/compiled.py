"""Queries that are turned into SQL once. Building one takes ten times as long as running it.

    @compiled
    def readings(project: Project, *, entries: Slot) -> QuerySet[Reading]:
        return Reading.objects.of(project).filter(entry__in=entries)

    readings(project, entries=[3, 4])  # a list

The function runs once for equal positional arguments, so it may read nothing of a model but its id.
Keyword arguments change from call to call: each is a number, text or time, or a collection for `in`.
"""

from collections.abc import Callable, Collection, Hashable
from copy import copy
from functools import lru_cache, wraps
from typing import Any, NamedTuple

from django.core.exceptions import EmptyResultSet
from django.db import connection, connections
from django.db.models import QuerySet
from django.db.models.expressions import RawSQL

KEPT = 256  # versions of each query, which is often one for each person at work
HOLE = "\0"


class _Name(NamedTuple):
    name: str


class Slot(RawSQL):
    """Stands for a keyword argument. An empty collection gives no rows: do not `exclude` by one."""

    def __init__(self, name: str) -> None:
        super().__init__(HOLE, [_Name(name)])


def compiled(build: Callable[..., QuerySet[Any, Any]]) -> Callable[..., list[Any]]:
    @lru_cache(maxsize=KEPT)
    def statement(vendor: str, fixed: tuple[Hashable, ...], names: tuple[str, ...]) -> _Statement:
        # The vendor is part of the key: a simulation runs on SQLite, whatever the project is on.
        return _Statement(build(*fixed, **{name: Slot(name) for name in names}))

    @wraps(build)
    def run(*fixed: Hashable, **values: Any) -> list[Any]:
        try:
            return statement(connection.vendor, fixed, tuple(values)).rows(values)
        except EmptyResultSet:
            return []

    return run


class _Statement:
    def __init__(self, queryset: QuerySet[Any, Any]) -> None:
        self._queryset = queryset
        self._compiler = queryset.query.get_compiler(queryset.db)
        self._sql, self._params = self._compiler.as_sql()

    def rows(self, values: dict[str, Any]) -> list[Any]:
        """Django runs it and makes the rows, with a compiler that already has its answer."""
        compiler: Any = copy(self._compiler)
        compiler.connection = connections[self._queryset.db]
        compiler.as_sql = lambda: self._filled(values)
        queryset: Any = self._queryset.all()
        queryset.query.get_compiler = lambda *args, **kwargs: compiler
        return list(queryset)

    def _filled(self, values: dict[str, Any]) -> tuple[str, list[Any]]:
        sql, params = self._sql, []
        for param in self._params:
            if isinstance(param, _Name):
                given = _listed(values[param.name])
                sql = sql.replace(HOLE, ", ".join(["%s"] * len(given)), 1)
                params += given
            else:
                params.append(param)
        return sql, params


def _listed(value: Any) -> list[Any]:
    if isinstance(value, Collection) and not isinstance(value, str):
        if not value:
            raise EmptyResultSet
        return list(value)
    return [connection.ops.adapt_unknown_value(value)]
