"""Writing an import where nobody sees it, and taking it away again if it is never published."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import PROTECT, Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from lexicon.curation.editing import lock
from lexicon.imports.planning import Plan, Records
from lexicon.models import Batch, Entry, Lexicon, Reading, Statement
from lexicon.sources.keys import match_key
from lexicon.sources.merging import Content, combined
from workbench.core import bulk
from workbench.core.errors import UserError
from workbench.core.jobs.running import Run
from workbench.core.models import Job

# An import that has been silent this long was killed, and the next one need not wait for it.
SILENCE = timedelta(seconds=5)

ENTRY_COLUMNS = (
    *(
        "headword",
        "key",
        "variants",
        "literal_use",
        "flexibility",
        "source",
        "url",
        "source_revision",
    ),
    *("lexicon_id", "batch_id", "status", "guideline", "shared", "revision"),
)
STATEMENT_COLUMNS = ("entry_id", "batch_id", "origin", "headword", "content")
PENDING_COLUMNS = (
    *STATEMENT_COLUMNS,
    *("source", "url", "source_revision", "gone", "correction", "pending"),
)


def open_batch(run: Run, lexicon: Lexicon) -> Batch:
    """Start writing, once no other import is writing to the lexicon."""
    unpublished = lexicon.batches.filter(revision=None)
    while True:
        alive = Q(job__state=Job.State.RUNNING, job__heartbeat__gt=timezone.now() - SILENCE)
        for batch in unpublished.exclude(alive & ~Q(job=run.job)):
            remove(batch)
        with transaction.atomic():
            lock(lexicon.pk)
            if not unpublished.exists():
                return lexicon.batches.create(job=run.job, attempt=run.job.attempt)
        run.begin("Waiting for another import into this lexicon")
        time.sleep(0.2)


def hold(batch: Batch) -> None:
    """Keep the batch from being given up until the transaction ends."""
    if not Batch.objects.filter(pk=batch.pk, job=batch.job_id).update(attempt=batch.attempt):
        raise UserError("Another import into this lexicon took over. Import the files again.")


@contextmanager
def _writing(batch: Batch) -> Iterator[None]:
    with bulk.short_transaction():
        hold(batch)
        yield


def stage(run: Run, batch: Batch, plan: Plan) -> None:
    done, total = 0, len(plan.new) + len(plan.updates)
    for headwords in bulk.batches(list(plan.new), 1_000):
        run.progress(done, total)
        _add_entries(batch, plan, headwords)
        done += len(headwords)
    for statements in bulk.batches(each for news in plan.updates.values() for each in news):
        run.progress(min(done, total), total)
        for statement in statements:
            statement.batch_id, statement.pending = batch.pk, True
        rows = [[getattr(each, name) for name in PENDING_COLUMNS] for each in statements]
        with _writing(batch):
            bulk.insert(Statement, PENDING_COLUMNS, rows)
        done += len(statements)


def _add_entries(batch: Batch, plan: Plan, headwords: list[str]) -> None:
    with suppress(IntegrityError):
        return _insert(batch, {headword: plan.new[headword] for headword in headwords})
    # Someone has made one of these entries since the plan was drawn up.
    taken = Entry.objects.filter(lexicon=batch.lexicon_id, headword__in=headwords)
    for found in taken.values_list("headword", "pk"):
        plan.attach(*found)
    return _insert(batch, {each: plan.new[each] for each in headwords if each in plan.new})


def _insert(batch: Batch, new: dict[str, Records]) -> None:
    entries, readings, statements = [], [], []
    same = (batch.lexicon_id, batch.pk, Entry.Status.ACCEPTED.value, "", True, 0)
    for headword, records in new.items():
        stated = {origin: Content.of(records[origin]) for origin in sorted(records)}
        content, first = combined(list(stated.values())), next(iter(records.values()))
        cited = (first.source[:255], first.url, first.revision)
        entries.append(
            (headword, match_key(headword), *content[:2], content.flexibility, *cited, *same)
        )
        readings += [(headword, pos, *wording) for pos, wording in content.readings.items()]
        statements += [(headword, origin, each.dumps()) for origin, each in stated.items()]
    with _writing(batch):
        bulk.insert(Entry, ENTRY_COLUMNS, entries)
        ids = dict(batch.entries.order_by("-pk").values_list("headword", "pk")[: len(entries)])
        bulk.insert(
            Reading,
            ("entry_id", "pos", "glosses", "labels", "examples"),
            ((ids[headword], *rest) for headword, *rest in readings),
        )
        bulk.insert(
            Statement,
            STATEMENT_COLUMNS,
            ((ids[word], batch.pk, origin, word, said) for word, origin, said in statements),
        )


def remove(batch: Batch) -> None:
    """Take away an import that was never published."""
    # Without its job, the batch takes no more writes.
    if not Batch.objects.filter(pk=batch.pk, revision=None).update(job=None):
        return
    bulk.delete(batch.statements.filter(pending=True))
    for ids in bulk.batches(list(batch.entries.values_list("pk", flat=True))):
        with bulk.short_transaction():
            entries = Entry.objects.filter(pk__in=ids, batch=batch)
            _erase(Statement.objects.filter(entry__in=entries))
            _erase(Reading.objects.filter(entry__in=entries, project=None))
            # A project may have made one of these headwords its own in the meantime.
            entries.filter(_referred_to()).update(batch=None, shared=False, variants="", url="")
            _erase(entries)
    batch.delete()


def _referred_to() -> Q:
    wanted = Q(Exists(Reading.objects.filter(entry=OuterRef("pk"))))
    for relation in Entry._meta.related_objects:
        if relation.on_delete is PROTECT:
            rows = relation.related_model._base_manager  # type: ignore[union-attr]
            wanted |= Q(Exists(rows.filter(**{relation.field.name: OuterRef("pk")})))
    return wanted


def _erase(rows: QuerySet[Any]) -> None:
    """Delete rows that nobody ever saw, without the signals that would record it as history."""
    rows._raw_delete(rows.db)
