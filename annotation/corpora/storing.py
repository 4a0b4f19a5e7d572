"""Writing an edition's sentences."""

from collections.abc import Generator
from contextlib import closing

from annotation.corpora.planning import Plan
from annotation.corpora.preparing import COLUMNS, Page, Preparer
from annotation.models import Edition, Sentence
from annotation.treebank.flexible import FlexibleMatcher
from workbench.core import bulk
from workbench.core.inputs import COMPRESSED, InputFile
from workbench.core.pipeline import in_child

# Less text than this is read in about the time that a process takes to start.
CHILD_FROM_BYTES = 4_000_000
USUAL_COMPRESSION = 6
# On SQLite, annotators wait while this many are written.
SENTENCES_AT_ONCE = 500


def store(
    plan: Plan, edition: Edition, matcher: FlexibleMatcher[int], *, skip_invalid: bool
) -> Generator[Page, None, None]:
    """Write the sentences, a page at a time. The edition's counts are set, but not saved."""
    preparer = Preparer(
        edition_id=edition.pk,
        corpus_id=edition.corpus_id,
        matcher=matcher,
        skip_invalid=skip_invalid,
    )
    sources = [(part.file, part.trees) for part in plan.parts]
    large = sum(_text_bytes(f) for part in plan.parts for f in part.files) >= CHILD_FROM_BYTES
    with closing(in_child(preparer.pages, sources) if large else preparer.pages(sources)) as pages:
        for page in pages:
            for rows in bulk.batches(page.rows, SENTENCES_AT_ONCE):
                with bulk.short_transaction():
                    bulk.insert(Sentence, COLUMNS, rows)
            _hold_out(edition, page.held_out)
            vars(edition).update(vars(page.facts))
            yield page


def _text_bytes(file: InputFile) -> int:
    compressed = file.path.suffix.lower() in COMPRESSED
    return file.path.stat().st_size * (USUAL_COMPRESSION if compressed else 1)


def _hold_out(edition: Edition, keys: list[int]) -> None:
    for batch in bulk.batches(keys, 4 * bulk.BATCH):
        # The index on the key is the one to use, so the edition is checked apart.
        found = Sentence.objects.filter(key__in=batch).values_list("pk", "edition")
        ids = [pk for pk, edition_id in found if edition_id == edition.pk]
        with bulk.short_transaction():
            Sentence.objects.filter(pk__in=ids).update(held_out=True)
