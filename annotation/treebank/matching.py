"""Finding every occurrence of every entry in one pass over the words.

The index holds each prefix of each key, so a word costs one look-up unless it starts an entry,
whatever the size of the lexicon.
"""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import Generic, TypeVar

from lexicon.sources.keys import match_key

Value = TypeVar("Value", bound=Hashable)

# A written token that stands for several words, such as French "au": first word -> (end, form).
Contractions = Mapping[int, tuple[int, str]]


class WordKeys(dict[str, str]):
    """The key of each word type, worked out once."""

    def __missing__(self, form: str) -> str:
        key = self[form] = match_key(form)
        return key

    def of(self, forms: Iterable[str]) -> list[str]:
        return list(map(self.__getitem__, forms))


class Matcher(Generic[Value]):
    def __init__(self, spellings: Iterable[tuple[str, Value]]) -> None:
        """Index the spellings, each of which stands for a value such as an entry's id."""
        self.keys = WordKeys()
        self._index: dict[str, tuple[Value, ...]] = {}
        for spelling, value in spellings:
            if key := match_key(spelling):
                self._add(key, value)

    def _add(self, key: str, value: Value) -> None:
        if value not in (values := self._index.get(key, ())):
            self._index[key] = (*values, value)
        while key := key.rpartition(" ")[0]:
            self._index.setdefault(key, ())

    def lookup(self, forms: Sequence[str]) -> tuple[Value, ...]:
        """The values spelled by exactly these words."""
        return self._index.get(" ".join(map(self.keys.__getitem__, forms)), ())

    def find(
        self, forms: Sequence[str], contractions: Contractions | None = None
    ) -> list[tuple[int, int, Value]]:
        """Each match as (start, end, value), nested and overlapping ones too."""
        keys, index = self.keys.of(forms), self._index
        if contractions:
            return list(dict.fromkeys(self._find_contracted(keys, contractions)))
        found = []
        for start in [i for i, key in enumerate(keys) if key in index]:
            prefix, end = keys[start], start + 1
            while (values := index.get(prefix)) is not None:
                for value in values:
                    found.append((start, end, value))
                if end == len(keys):
                    break
                prefix, end = f"{prefix} {keys[end]}", end + 1
        return found

    def occurs(self, keys: list[str]) -> bool:
        """Whether words with these keys have any match."""
        index = self._index
        for end, prefix in enumerate(keys, 1):
            while prefix in index:
                if index[prefix]:
                    return True
                if end == len(keys):
                    break
                prefix, end = f"{prefix} {keys[end]}", end + 1
        return False

    def _find_contracted(
        self, keys: list[str], contractions: Contractions
    ) -> Iterator[tuple[int, int, Value]]:
        steps = [{(i + 1, key)} for i, key in enumerate(keys)] + [set()]
        for start, (end, form) in contractions.items():
            steps[start].add((end, self.keys[form]))
        for start in range(len(keys)):
            paths = steps[start]
            while paths := {path for path in paths if path[1] in self._index}:
                for end, prefix in sorted(paths):
                    yield from ((start, end, value) for value in self._index[prefix])
                paths = {(to, f"{prefix} {key}") for end, prefix in paths for to, key in steps[end]}
