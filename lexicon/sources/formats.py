"""Recognising a lexicon file by its content, and saying what it is when it is something else."""

import codecs
import re
from collections.abc import Generator
from contextlib import closing
from dataclasses import replace
from typing import Literal, cast

from lexicon.sources.json_lines import json_object
from workbench.core.inputs import ZIP, InputFile

Format = Literal["dump", "page", "kaikki", "export", "workbook", "text"]

HEAD_BYTES = 1 << 14
SAVE_AS = "Save the list as .xlsx, CSV or plain text."
AS_CORPUS = "Import it as a corpus"
SIGNATURES = {
    b"%PDF": f"this is a PDF document. {SAVE_AS}",
    b"\xd0\xcf\x11\xe0": f"this is an old or password-protected Office file. {SAVE_AS}",
    b"{\\rtf": f"this is a rich-text document. {SAVE_AS}",
    b"7z\xbc\xaf": "this is a 7z archive. Unpack it first.",
    b"SQLite format": "this is a database, not a lexicon file.",
    b"\x89PNG": "this is a picture, not a lexicon file.",
    b"\xff\xd8\xff": "this is a picture, not a lexicon file.",
}
# What most lines of a file look like when it is not a word list.
OTHER_LINES = {
    r"\d+([-.]\d+)?(\t[^\t]*){5}\t(\d+|_)(\t[^\t]*){3,}": f"a CoNLL-U or cupt file. {AS_CORPUS}",
    r"\s*(\( ?)+[A-Z][\w$=-]* .*|\s*\( ?\(.*": f"a bracketed treebank. {AS_CORPUS}",
    r"\S+([ \t]\S+)*[ \t](O|[BIES]-[A-Z][\w-]*)": f"an IOB file. {AS_CORPUS}",
    r"\d+:\d+:.*": "the index of a multistream dump. Import the dump itself, the .xml.bz2 file",
    r"[^\t]+\t[^\t]+\t[A-Z.]+(;[\w.+/{}()]+)+": "a UniMorph table. Import it as a tag dictionary",
    r"[0-9a-f]{32,64} [ *].*": "a list of checksums. Import the files that it names",
}
XML_START = re.compile(r"\s*<(\?xml|!--|!doctype|html|mediawiki|tei\b|page>|\w+ xmlns)", re.I)
DECLARED = re.compile(r"""\s*<\?xml[^<>]*encoding=["']([\w-]+)""")


def recognise(file: InputFile) -> tuple[Format, InputFile]:
    """The format, and the file with the encoding to read it in: XML states its own."""
    with file.open() as (stream, _):
        head = stream.read(HEAD_BYTES)
    if head.startswith(ZIP):
        return "workbook", file
    for signature, cause in SIGNATURES.items():
        if head.startswith(signature):
            raise file.error(cause)
    markup = head.removeprefix(codecs.BOM_UTF8).decode("latin-1")
    if XML_START.match(markup):
        _check_xml(file, markup)
        declared = DECLARED.match(markup)
        return "dump", replace(file, encoding=_usable(file, declared[1]) if declared else "utf-8")
    return _text_format(file), file


def _usable(file: InputFile, declared: str) -> str:
    try:
        "".encode(declared)
        name = codecs.lookup(declared).name
    except (LookupError, ValueError):
        raise file.error(f"the XML declares an unknown encoding, “{declared}”.", 1) from None
    # A declaration that could be read byte by byte is not in UTF-16, whatever it says.
    return "utf-8" if name.startswith("utf") else name


def _text_format(file: InputFile) -> Format:
    with closing(cast("Generator[str]", file.chunks())) as chunks:
        head = next(chunks)
    if not head.strip():
        if not any(line.strip() for line in file.lines()):
            raise file.error("the file is empty.")
        return "text"
    if XML_START.match(head):
        _check_xml(file, head[:HEAD_BYTES])
        return "dump"
    if file.ending in (".wiki", ".wikitext"):
        return "page"
    if re.match(r'\s*(\{\s*["}]|\[\s*[\[{"\]])', head) or file.ending in (".jsonl", ".json"):
        return _json_format(file)
    _refuse_other_lines(file, head)
    return "text"


def _check_xml(file: InputFile, head: str) -> None:
    if re.search(r"<(!doctype )?html", head[:2000], re.I):
        raise file.error("this is a web page. If it came from a download, the download failed.")
    if "<!DOCTYPE" in head or "<!ENTITY" in head:
        raise file.error("the XML declares a document type or entities, which are never expanded.")
    if "<mediawiki" not in head:
        raise file.error("this is XML, but not a MediaWiki dump: it has no <mediawiki> element.")


def _json_format(file: InputFile) -> Format:
    number, line = next(each for each in enumerate(file.lines(), 1) if each[1].strip())
    record = json_object(file, number, line)
    if "headword" in record:
        return "export"
    if "word" in record or "redirect" in record:
        return "kaikki"
    cause = "this JSON is neither wiktextract’s, with “word”, nor an export, with “headword”."
    raise file.error(cause, number)


def _refuse_other_lines(file: InputFile, head: str) -> None:
    lines = [line[:1000] for line in head.split("\n")[:300] if line.strip() and line[0] != "#"]
    for pattern, what in OTHER_LINES.items():
        if sum(bool(re.fullmatch(pattern, line)) for line in lines) > 0.7 * len(lines):
            raise file.error(f"this is {what}.")
