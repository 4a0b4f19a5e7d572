"""Deciding which corpora a set of files makes."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, groupby
from pathlib import Path

from annotation.corpora.naming import language_of, split_in_name
from annotation.models import Split
from annotation.treebank.read import IOB_ENDINGS, PAIRS, detect_format
from annotation.treebank.read_jsonl import Group, JsonFile, groups
from workbench.core.errors import InputError, UserError
from workbench.core.inputs import InputFile

ENDINGS = frozenset({".conllu", ".cupt", ".ptb", ".mrg", ".tree", *IOB_ENDINGS})
# Beside other corpus files, these are usually the same sentences again.
SECOND_COPIES = (".conllulex", ".jsonl", ".json")


@dataclass(frozen=True)
class Part:
    file: InputFile
    trees: InputFile | None = None  # the same sentences, as bracketed trees or with their entities

    @property
    def files(self) -> list[InputFile]:
        return [self.file, self.trees] if self.trees else [self.file]

    @cached_property
    def of_entities(self) -> bool:
        return any(detect_format(file) in ("iob", "jsonl") for file in self.files)

    @property
    def group(self) -> Group | None:
        return self.file.group if isinstance(self.file, JsonFile) else None

    @property
    def split(self) -> str:
        if self.group and self.group[1] in Split.values:
            return self.group[1]
        return split_in_name(self.file, of_entities=self.of_entities)

    @cached_property
    def language(self) -> str:
        if self.group:
            return _fitted(self.group[2], 20)
        return next(filter(None, map(language_of, reversed(self.files))), "")


@dataclass(frozen=True)
class Plan:
    name: str
    split: str
    language: str  # empty if nothing names it
    parts: list[Part]


def plan(
    paths: Sequence[InputFile],
    *,
    name: str,
    split: str,
    language: str,
    trees: InputFile | None,
    tag_names: Sequence[str] = (),
) -> list[Plan]:
    """A folder is a corpus for each split and language. A file is one, unless a name joins them."""
    named = [
        (_fitted(part.group[0], 255) if part.group else own_name, part)
        for own_name, whole in _named_parts(list(dict.fromkeys(paths)), trees)
        for part in _divided(whole, tag_names)
    ]
    several = len({part.language for _, part in named} - {""}) > 1
    corpora = defaultdict(list)
    for own_name, part in named:
        own_language = part.language if several or part.of_entities else ""
        corpora[name or own_name, split or part.split, language or own_language].append(part)
    languages = defaultdict(set)
    for title, _, code in corpora:
        languages[title].add(code)
    plans = []
    for (title, its_split, code), parts in corpora.items():
        mixed = code and len(languages[title]) > 1
        plans.append(Plan(f"{title[:230]}-{code}" if mixed else title, its_split, code, parts))
    return plans


def _named_parts(paths: list[InputFile], trees: InputFile | None) -> list[tuple[str, Part]]:
    loose = [file for file in paths if not file.path.is_dir()]
    if trees and (len(paths) > 1 or not loose):
        raise UserError("Trees pair with one file. Import the files one at a time.")
    parts = [Part(loose[0], trees)] if trees else _pair(loose)
    named = [(part.file.plain_name, part) for part in parts]
    for folder in (file for file in paths if file.path.is_dir()):
        named += [(folder.path.resolve().name, part) for part in _pair(_corpus_files(folder))]
    return named


def _divided(part: Part, tag_names: Sequence[str]) -> list[Part]:
    """One of our own JSON lines exports has a part for each of its corpora."""
    file = part.file
    if detect_format(file) != "jsonl":
        return [part]
    found: Sequence[Group | None] = groups(file) or [None]
    return [
        Part(JsonFile(file.path, file.encoding, tuple(tag_names), g), part.trees) for g in found
    ]


def _fitted(text: str, length: int) -> str:
    return "".join(filter(str.isprintable, text))[:length]


def _corpus_files(folder: InputFile) -> list[InputFile]:
    paths = (path for path in sorted(folder.path.rglob("*")) if path.is_file())
    shown = (
        p for p in paths if not any(n.startswith(".") for n in p.relative_to(folder.path).parts)
    )
    files = [file for path in shown if _is_corpus(file := InputFile(path, folder.encoding))]
    if not files:
        raise folder.error("the folder holds no CoNLL-U, cupt, bracketed, IOB or JSON lines files.")
    return [file for file in files if file.ending not in SECOND_COPIES] or files


def _is_corpus(file: InputFile) -> bool:
    if ENDINGS.intersection(Path(file.name.lower()).suffixes):
        return True
    try:
        return detect_format(file) is not None
    except InputError:
        return False


def _by_folder(alike: list[InputFile]) -> list[list[InputFile]]:
    """Two files of one name may be a pair wherever they lie. Of more, only neighbours are."""
    folders = groupby(alike, lambda file: file.path.parent)
    return [alike] if len(alike) <= 2 else [list(files) for _, files in folders]


def _pair(files: Sequence[InputFile]) -> list[Part]:
    """Pair `x.conllu` with `x.ptb`, `x.iob2` or `x.uner.iob2`: they are the same sentences."""
    by_stem = defaultdict(list)
    for file in files:
        by_stem[Path(file.plain_name).stem.removesuffix(".uner")].append(file)
    parts = []
    for alike in chain.from_iterable(map(_by_folder, by_stem.values())):
        formats = {detect_format(file): file for file in alike} if len(alike) == 2 else {}
        if set(formats) in PAIRS:
            parts.append(Part(formats.pop("conllu"), *formats.values()))
        else:
            parts.extend(map(Part, alike))
    return parts
