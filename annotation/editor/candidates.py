"""Occurrences that a person pointed out, where matching by spelling would find none.

Each rests on a judgment on the `candidates` layer, so it outlives re-matching and re-import, and
goes when that judgment is undone. It says nothing about whether the words are an MWE.
"""

from collections.abc import Collection, Iterable, Sequence

from django.db.models import Exists, F, OuterRef, Q
from django.db.models.functions import Coalesce

from annotation import gold
from annotation.corpora.citing import is_open
from annotation.corpora.occurrences import new_occurrence
from annotation.judging import Answer
from annotation.models import Action, Edition, How, Judgment, Layer, Occurrence, Sentence, positions
from annotation.settling import NEEDED, Ledger
from lexicon.models import Entry
from lexicon.services import local
from lexicon.services.changes import mark_changed
from lexicon.sources.keys import match_key
from workbench.core.bulk import batches
from workbench.core.models import Project

SOURCE = "Found in a corpus"
CANDIDATE = "candidate"


def entry_for(project: Project, *, headword: str, category: str) -> tuple[Entry, str]:
    """The entry with this headword, and the label for this category. Both are added if need be."""
    entries = Entry.objects.of(project).accepted().filter(key=match_key(headword))
    if entry := entries.order_by("pk").first():
        known = local.categories_of(project, [entry.pk])[entry.pk]
        if not category and len(known) == 1:
            return entry, known[0]
        if project.category(category) in known:
            return entry, project.category(category)
    entry = local.add_entry(project, headword=headword, pos=category, source=SOURCE)
    return entry, project.category(category)


def add(
    project: Project, entry: Entry, occurrences: Iterable[Occurrence], how: How = How.ALONE
) -> list[Answer]:
    """Save those of these new occurrences that the entry lacks, with the project locked.

    Gives the answers that the caller must record for them. A search's hits are a `GROUP`.
    """
    answers = []
    for batch in batches(occurrences):
        keys = {occurrence.sentence_key for occurrence in batch}
        ledger = _ledger(project, keys)
        known = {(o.sentence_id, o.span) for o in ledger.stored if o.entry_id == entry.pk}
        new = [o for o in batch if (o.sentence_id, o.span) not in known]
        for occurrence in new:
            occurrence.entry = entry
        ledger.save([*ledger.stored, *new], gold.answers_on(keys))
        answers += [Answer(gold.target_of(o), Layer.CANDIDATES, CANDIDATE, how) for o in new]
    if answers and Edition.objects.filter(corpus__project=project, published=None).exists():
        # An import under way may have matched these sentences already.
        mark_changed(entry.lexicon_id, [entry.pk])
    return answers


def marked_by_hand(sentence_keys: Collection[int]) -> Collection[gold.Target]:
    """Those that someone ever pointed out. A search's hits are left out: they hint at no label."""
    ever = Judgment.objects.filter(sentence_key__in=sentence_keys, layer=Layer.CANDIDATES)
    return gold.collect(ever).keys() - gold.collect(ever.standing().filter(how=How.GROUP)).keys()


def rematch_lost(action: Action) -> None:
    """Matching drops an unspelled occurrence that has no answer. Reversing may give it one again."""
    entry = Coalesce("entry__merged_into", "entry")
    # The sum keeps SQLite on the index of sentence keys, not on all of the entry's lines.
    there = (
        Occurrence.objects.filter(
            sentence_key=OuterRef("sentence_key"), positions=OuterRef("positions")
        )
        .alias(owner=F("entry") + 0)
        .filter(owner=OuterRef("holder"))
    )
    labels = action.judgments.filter(layer=Layer.MWE, entry__isnull=False).annotate(holder=entry)
    if lost := set(labels.exclude(Exists(there)).values_list("holder", flat=True)):
        mark_changed(action.project.lexicon_id, lost)


def follow(action: Action) -> None:
    """Take away the occurrences of an action that was undone, or bring back a restored one's."""
    judgments = list(action.judgments.filter(layer=Layer.CANDIDATES))
    if not judgments or (first := judgments[0].entry) is None:
        return
    entry = first.merged_into or first
    if entry.status == Entry.Status.REJECTED:
        return
    for batch in batches(judgments):
        (_remove if action.undone else _restore)(action.project, entry, batch)
    if entry.source == SOURCE and not entry.shared:
        # An entry made by a slip would otherwise go on filling the queue.
        aliases = list(Entry.objects.filter(merged_into=entry))
        in_use = Judgment.objects.standing().filter(Q(entry=entry) | Q(entry__in=aliases)).exists()
        entry.status = Entry.Status.ACCEPTED if in_use else Entry.Status.CANDIDATE
        entry.save(update_fields=["status"])
    # Matching then puts back any that the entry's spelling finds by itself.
    mark_changed(entry.lexicon_id, [entry.pk])


def _remove(project: Project, entry: Entry, judgments: Sequence[Judgment]) -> None:
    keys = {judgment.sentence_key for judgment in judgments}
    ledger, answers = _ledger(project, keys), gold.answers_on(keys)
    gone = {gold.Target(j.sentence_key, j.positions, entry.pk) for j in judgments} - answers.keys()
    ledger.save([o for o in ledger.stored if o.imported or gold.target_of(o) not in gone], answers)


def _restore(project: Project, entry: Entry, judgments: Sequence[Judgment]) -> None:
    found = Sentence.objects.of(project).filter(key__in={j.sentence_key for j in judgments})
    sentences = {sentence.key: sentence for sentence in found}
    places = [(sentences.get(j.sentence_key), positions.from_text(j.positions)) for j in judgments]
    free = is_open(project, entry)
    add(
        project, entry, [new_occurrence(s, entry.pk, span, is_open=free) for s, span in places if s]
    )


def _ledger(project: Project, sentence_keys: set[int]) -> Ledger:
    return Ledger(project, Occurrence.objects.filter(sentence_key__in=sentence_keys).only(*NEEDED))
