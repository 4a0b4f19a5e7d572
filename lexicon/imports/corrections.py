"""An export that a curator has edited, and imports into the lexicon that it came from.

Each exported entry carries a checksum of each of its cells. A cell whose checksum is not among
them was edited, and replaces what the entry holds. The other cells say nothing, so an old export
undoes neither a later dump nor a later edit.
"""

import zlib
from collections.abc import Iterable
from typing import Any

from lexicon.models import Lexicon
from lexicon.sources.merging import Content, Wording
from lexicon.sources.records import EntryRecord
from lexicon.sources.word_list import tidied

# A reading's category or None for the entry itself, a field's name, and its value.
Cell = tuple[str | None, str, Any]


class Checksums:
    def __init__(self, lexicon_id: int | None) -> None:
        self._seed = Lexicon.objects.get(pk=lexicon_id).seed if lexicon_id else 0

    def of(self, record: EntryRecord) -> str:
        """Of the cells as an import will read them."""
        record = tidied(record)
        return " ".join(self._sum(record.headword, *cell) for cell in [(), *_cells(record)])

    def edits(self, record: EntryRecord) -> list[Cell] | None:
        """The edited cells, or None if the entry was not exported from this lexicon."""
        sums = record.checksums.split()
        if not sums or self._sum(record.headword) not in sums:
            return None
        return [cell for cell in _cells(record) if self._sum(record.headword, *cell) not in sums]

    def _sum(self, *values: Any) -> str:
        return f"{zlib.crc32(ascii(values).encode(), self._seed):08x}"


def _cells(record: EntryRecord) -> list[Cell]:
    content = Content.of(record)
    cells: list[Cell] = [
        (None, "variants", content.variants),
        (None, "literal_use", content.literal_use),
    ]
    if record.flexibility is not None:
        cells.append((None, "flexibility", record.flexibility))
    for pos, wording in content.readings.items():
        cells += [(pos, part, text) for part, text in wording._asdict().items()]
    return cells


def corrected(content: Content, edits: Iterable[Cell]) -> Content:
    for pos, name, value in edits:
        if pos is None:
            content = content._replace(**{name: value})
        else:
            wording = content.readings.get(pos, Wording())._replace(**{name: value})
            content = content._replace(readings=content.readings | {pos: wording})
    return content
