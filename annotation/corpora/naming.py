"""What a file's name says of its split and its language."""

import re
from locale import locale_alias

from annotation.models import Split
from annotation.treebank.read_iob import find_layout
from annotation.treebank.read_jsonl import FIRST_RECORD
from workbench.core.inputs import InputFile

# What CoNLL-2003 and the Hugging Face data sets call their splits.
ENTITY_SPLITS = {"valid": "dev", "validation": "dev", "val": "dev", "testa": "dev", "testb": "test"}
CONLL_LANGUAGES = {"eng": "en", "deu": "de", "esp": "es", "ned": "nl"}
LANGUAGES = frozenset(re.findall(r"\b([a-z]{2,3})_", " ".join(locale_alias))) | {"jv", "la", "sw"}
CODE = r"([a-z]{2,3}(?:-yue|-classical|-min-nan)?)"
SPLIT = "|".join([*Split.values, *ENTITY_SPLITS])
# kk.dev.iob2, kk-dev.txt, kk.conllu, dev-kk.tsv, and UD's and Universal NER's kk_ktb-ud-test
NAMES_LANGUAGE = re.compile(
    rf"{CODE}(?:\.|[_-](?:{SPLIT})\b|_pud\b|_\w+(?:-ud-|\.uner))|(?:{SPLIT})[._-]{CODE}\."
)
STATED_LANGUAGE = re.compile(r'"lang(?:s|uage)?":\s*\[?"([a-z][\w-]{1,19})"')


def split_in_name(file: InputFile, *, of_entities: bool = False) -> str:
    known = {split: split for split in Split.values} | (ENTITY_SPLITS if of_entities else {})
    found = [known[word] for word in re.findall("[a-z]+", file.name.lower()) if word in known]
    folder = known.get(file.path.parent.name.lower()) if of_entities else None
    return found[-1] if found else folder or Split.TRAIN.value


def language_of(file: InputFile) -> str:
    """From its content, its name or its folder's name. Empty if none of them tells."""
    head = next(file.chunks())
    if stated := FIRST_RECORD.match(head) and STATED_LANGUAGE.search(head.lstrip().split("\n")[0]):
        return stated[1]
    layout = find_layout(head)
    if layout and layout.prefix:
        return layout.prefix[:-1][:20]
    named = NAMES_LANGUAGE.match(file.name.lower())
    codes = [named[1] or named[2]] if named else []
    if re.match(rf"(?:{SPLIT})\b", file.name.lower()):
        codes.append(file.path.parent.name)
    codes = [CONLL_LANGUAGES.get(code, code) for code in codes]
    return next((c for c in codes if re.fullmatch(CODE, c) and c.split("-")[0] in LANGUAGES), "")
