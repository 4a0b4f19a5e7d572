"""The export that keeps everything: one JSON object a sentence."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from annotation.corpora.editions import judged_elsewhere
from annotation.corpora.labelled import Labelled, labelled
from annotation.models import Corpus, Judgment, State, positions
from annotation.treebank.write_entities import json_line
from lexicon.models import Entry
from workbench.core import bulk


def lines(corpus: Corpus) -> Iterator[str]:
    current = labelled(corpus.edition.sentences.all()) if corpus.edition else iter(())
    set_aside = (Labelled(sentence, []) for sentence in judged_elsewhere(corpus, corpus.edition))
    for items, in_corpus in ((current, True), (set_aside, False)):
        for batch in bulk.batches(items):
            entries = Entry.objects.filter(
                pk__in={o.entry_id for item in batch for o in item.occurrences}
            )
            headwords = dict(entries.values_list("pk", "headword"))
            judgments = _judgments([item.sentence.key for item in batch])
            for item in batch:
                record = {
                    "corpus": corpus.name,
                    "split": corpus.split,
                    "language": corpus.language,
                    "in_corpus": in_corpus,
                }
                record |= _sentence(item, headwords) | {"judgments": judgments[item.sentence.key]}
                yield json_line(record)


def _sentence(item: Labelled, headwords: dict[int, str]) -> dict[str, Any]:
    occurrences = [
        {
            "entry": headwords[o.entry_id],
            "positions": o.span,
            "state": State(o.state).name.lower(),
            "label": o.label or None,
            "imported": o.imported or None,
        }
        for o in sorted(item.occurrences, key=lambda o: (o.span, headwords[o.entry_id]))
    ]
    sentence, (entities, undecided) = item.sentence, item.entities
    length = len(sentence.forms)
    return {
        "words": sentence.forms,
        "rows": sentence.rows,
        "columns": sentence.columns.split(),
        "tree": sentence.tree,
        "iob": sentence.iob,
        "record": sentence.record,
        "entities": [{"start": e.start, "end": e.end, "type": e.category} for e in entities],
        "ner_tags": item.entities.tags(length) if len(undecided) < length else None,
        "occurrences": occurrences,
        "revised_tags": [
            {"position": position, "field": field, "value": value}
            for (position, field), value in sorted(
                item.revision.corrections(sentence.source).items()
            )
        ],
        "complete": sorted(filter(item.revision.is_complete, item.revision.complete)),
    }


def _judgments(sentence_keys: list[int]) -> dict[int, list[dict[str, Any]]]:
    found = defaultdict(list)
    rows = Judgment.objects.filter(sentence_key__in=sentence_keys).order_by("pk")
    plain = ("layer", "field", "value", "how", "suggestion", "comment")
    for row in rows.values(
        "sentence_key",
        "positions",
        "entry__headword",
        "user__username",
        "action__created",
        "action__undone",
        *plain,
    ):
        found[row["sentence_key"]].append(
            {
                "user": row["user__username"],
                "time": row["action__created"].isoformat(),
                "undone": row["action__undone"],
                "entry": row["entry__headword"],
                "positions": positions.from_text(row["positions"]),
                **{name: row[name] for name in plain},
            }
        )
    return found
