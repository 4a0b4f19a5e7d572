"""Reading a treebank file of any format, with or without a file of trees to pair with it."""

import re
from collections.abc import Callable, Iterator
from typing import Literal

from annotation.treebank import pair_entities, read_brackets, read_conllu, read_iob, read_jsonl
from annotation.treebank.faults import OnInvalid, refuse
from annotation.treebank.sentence import Sentence
from lexicon.sources.keys import match_key
from workbench.core.errors import InputError
from workbench.core.inputs import InputFile, Progress, ignore_progress

Format = Literal["conllu", "brackets", "iob", "jsonl"]

FIRST_CONTENT = re.compile(r"^(?!\*x\*|#|%%|;;)[^\S\n]*(\S.*)", re.MULTILINE)
READERS = {
    "conllu": read_conllu.read,
    "brackets": read_brackets.read,
    "iob": read_iob.read,
    "jsonl": read_jsonl.read,
}
IOB_ENDINGS = (".iob2", ".iob", ".bio")
PAIRS = ({"conllu", "brackets"}, {"conllu", "iob"})


def detect_format(file: InputFile) -> Format | None:
    """The format of a treebank file, from its content. None for any other text."""
    head = next(file.chunks())
    first = FIRST_CONTENT.search(head)
    if read_jsonl.FIRST_RECORD.match(head) or (first and file.ending == ".jsonl"):
        return "jsonl"
    if read_conllu.HEADER.search(head):
        return "conllu"
    if read_iob.find_layout(head):
        return "iob"
    if first and re.match(r"[0-9][0-9.-]*\t", first[1]) and file.ending not in IOB_ENDINGS:
        return "conllu"
    if first and re.match(r"\(\s*+[^\s()]*+\s*+(?:\(|$|\S+\)$)", first[1]):
        return "brackets"
    if first and file.ending in IOB_ENDINGS:
        return "iob"
    return "conllu" if first and file.ending in (".conllu", ".cupt") else None


def read(
    file: InputFile,
    *,
    trees: InputFile | None = None,
    on_invalid: OnInvalid = refuse,
    progress: Progress = ignore_progress,
    note: Callable[[str], object] = str,
) -> Iterator[Sentence]:
    kind = detect_format(file)
    if kind is None:
        raise file.error(
            "this is not a treebank in CoNLL-U, cupt or Penn brackets, nor IOB or JSON lines.", 1
        )
    if trees is None:
        sentences = READERS[kind](file, on_invalid, progress)
        if kind == "jsonl":
            return read_jsonl.noting(sentences, lambda text: note(f"{file.name}: {text}"))
        return sentences
    other = detect_format(trees)
    if {kind, other} == {"iob", "conllu"}:
        treebank, tags = (file, trees) if other == "iob" else (trees, file)
        return pair_entities.paired(
            read_conllu.read(treebank, on_invalid, progress),
            read_iob.read(tags, on_invalid, ignore_progress),
            lambda text: note(f"{tags.name}: {text}"),
        )
    if (kind, other) != ("conllu", "brackets"):
        raise trees.error(
            "only a file of bracketed trees or of IOB tags can be paired, with CoNLL-U or cupt."
        )
    return _paired(file, trees, on_invalid, progress)


def _paired(
    file: InputFile, trees: InputFile, on_invalid: OnInvalid, progress: Progress
) -> Iterator[Sentence]:
    parsed = _with_faults(trees, "brackets", ignore_progress)
    for sentence in _with_faults(file, "conllu", progress):
        if isinstance(sentence, Sentence) and not sentence.forms:
            yield sentence
            continue
        while isinstance(tree := next(parsed, None), Sentence) and not tree.forms:
            yield tree
        if tree is None:
            raise file.error(f"{trees.name} has no tree left for this sentence.", sentence.line)
        if isinstance(sentence, InputError):
            on_invalid(sentence)
            continue
        if isinstance(tree, InputError):
            on_invalid(tree)
        elif _same_words(sentence.forms, tree.forms):
            sentence.tree = tree.tree
        else:
            cause = f"the tree's words differ from those of {file.name}, line {sentence.line}."
            on_invalid(trees.error(cause, tree.line))
        yield sentence
    for tree in parsed:
        if isinstance(tree, InputError) or tree.forms:
            raise trees.error(f"{file.name} has no sentence left for this tree.", tree.line)
        yield tree


def _with_faults(
    file: InputFile, kind: Format, progress: Progress
) -> Iterator[Sentence | InputError]:
    """Invalid sentences keep their place in the sequence, so that two files stay in step."""
    faults: list[InputError] = []
    for sentence in READERS[kind](file, faults.append, progress):
        yield from faults
        faults.clear()
        yield sentence
    yield from faults


def _same_words(forms: list[str], leaves: list[str]) -> bool:
    """Treebanks respell quotes and dashes, so only letters and digits are compared."""
    return len(forms) == len(leaves) and all(
        form == leaf or _letters(form) == _letters(leaf)
        for form, leaf in zip(forms, leaves, strict=True)
    )


def _letters(word: str) -> str:
    return "".join(filter(str.isalnum, match_key(word)))
