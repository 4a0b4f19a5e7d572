"""A harvest in the storage, between its preview and its import."""

import json

from django.core.files.storage import default_storage

from lexicon.sources.harvest import Harvest, Origin
from lexicon.sources.records import EntryRecord, ReadingRecord
from workbench.core import storage, uploads
from workbench.core.errors import UserError
from workbench.core.uploads import Reference


def require(place: Reference) -> None:
    if not default_storage.exists(place["upload"]):
        raise UserError("This preview is too old to import. Give the files again.")


def save(place: Reference, harvest: Harvest) -> None:
    origins = [[origin.name, origin.categories] for origin in harvest.origins]
    head = [origins, harvest.pages, harvest.notes, harvest.kind, harvest.layouts]
    with uploads.writing(place) as path, path.open("wb") as draft:
        draft.write(f"{json.dumps(head)}\n".encode())
        for number, origin in enumerate(harvest.origins):
            for entry in origin.entries:
                draft.write(f"{json.dumps([number, entry], default=vars)}\n".encode())


def load(place: Reference) -> Harvest:
    require(place)
    with storage.open_file(place["upload"]) as stored:
        lines = map(json.loads, stored)
        origins, *rest = next(lines)
        harvest = Harvest([Origin(name, categories, []) for name, categories in origins], *rest)
        for number, fields in lines:
            fields["readings"] = [ReadingRecord(**reading) for reading in fields["readings"]]
            harvest.origins[number].entries.append(EntryRecord(**fields))
    return harvest
