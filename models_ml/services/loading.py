"""Opening model versions, in a worker or a command."""

from functools import lru_cache

from models_ml.models import ModelVersion
from models_ml.taggers import registry
from models_ml.taggers.protocol import Tagger
from workbench.core import storage


def tagger_of(version: ModelVersion) -> Tagger:
    return _load(version.file.name, version.checksum)


@lru_cache(maxsize=4)
def _load(name: str, checksum: str) -> Tagger:
    """The checksum is part of the key, since a restored backup may reuse a name."""
    return registry.load(storage.cached_path(name, checksum))
