"""Wikitext as plain text. What a template stands for is left to each edition."""

import html
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache

import mwparserfromhell
from mwparserfromhell import nodes
from mwparserfromhell.wikicode import Wikicode


@dataclass(slots=True)
class Template:
    """A template whose arguments are already text. Equal ones are shared, so change none."""

    name: str
    args: list[str]
    named: dict[str, str]

    def arg(self, index: int) -> str:
        return self.args[index] if index < len(self.args) else ""


Expand = Callable[[Template], str]
Piece = str | Template

HIDDEN = re.compile(
    r"<!--.*?(?:-->|\Z)|<ref\b[^<>]*/>|<ref\b[^<>]*>(?:[^<]|<(?!/?ref\b))*+</ref\s*>", re.S | re.I
)
PLAIN_LINK = re.compile(r"\[\[(?:[^\[\]{}|<:]*\|)?([^\[\]{}|<:=#]+)\]\]")
FLAT_TEMPLATE = re.compile(r"\{\{([^{}]+)\}\}")
LINK_TARGET = re.compile(r"\[\[([^\[\]|#:]++)[^\[\]]*\]\]")
UNSHOWN_LINK = re.compile(
    r"(?i)\s*(category|cat|file|image|catégorie|fichier|kategorie|datei|bild):"
)
LINK_PREFIX = re.compile(r"^:?(?:(?:[a-z]+|Wikipedia|Appendix|Thesaurus|Category|W):)+(?=\S)")
UNSHOWN_TAGS = frozenset({"ref", "references", "gallery", "table", "score", "hiero"})
# Of four apostrophes, the first is a real one: '''dog''''s.
LEFTOVERS = re.compile(
    r"'{5}|'{2,3}(?!')|\{\{|\}\}|\[\[|\]\]|</?(?:span|small|su[bp]|[biu])\b[^<>]*>"
)
UNTIDY = re.compile(r"[^A-Za-z0-9 -]")
ENTITY = re.compile(r"&#?\w{1,32};")
LOOSE_PUNCTUATION = re.compile(r" ?\( ?\)| (?=[,.](?: |$)|\))|(?<=\() |^[,;:.] |^[,;:.]$")
INVISIBLE = str.maketrans(dict.fromkeys("\u200b\u200e\u200f\u00ad\ufeff"))
# The parser's time grows faster than its input on unclosed markup. No real definition is as long.
MAX_PARSED, MAX_UNCLOSED = 5_000, 10
PAIRS = (("{{", "}}"), ("[[", "]]"), ("<", ">"))


def uncommented(text: str) -> str:
    """The text without comments and footnotes, which may hold headings and span lines."""
    return HIDDEN.sub("", text) if "<" in text else text


def list_items(text: str, mark: str) -> Iterator[tuple[str, str]]:
    """The marks and content of each line that starts with `mark`, with any template it opens."""
    if "<br\n" in text:
        text = text.replace("<br\n", "<br ")
    for item in f"\n{text}".split(f"\n{mark}")[1:]:
        line = item.partition("\n")[0]
        if line.count("{{") > line.count("}}"):
            line = _until_closed(item.split("\n"))
        content = line.lstrip("#*:")
        yield mark + line[: len(line) - len(content)], content


def _until_closed(lines: list[str]) -> str:
    depth = 0
    for count, line in enumerate(lines, 1):
        depth += line.count("{{") - line.count("}}")
        if depth <= 0:
            return " ".join(lines[:count])
    return lines[0]


def link_targets(text: str) -> list[str]:
    return [tidy(target) for target in LINK_TARGET.findall(text)]


def plain(text: str, expand: Expand) -> str:
    return tidy(joined(pieces(text, expand), expand))


def templates(text: str, expand: Expand) -> list[Template]:
    return [piece for piece in pieces(text, expand) if isinstance(piece, Template)]


def pieces(text: str, expand: Expand) -> list[Piece]:
    """The text and the outermost templates, in order. `expand` is for the templates inside."""
    text = text[:MAX_PARSED]
    flat = _flat_pieces(text)
    return parsed_pieces(text, expand) if flat is None else flat


def parsed_pieces(text: str, expand: Expand) -> list[Piece]:
    if any(text.count(start) - text.count(end) > MAX_UNCLOSED for start, end in PAIRS):
        return [text]
    return _pieces(mwparserfromhell.parse(text, skip_style_tags=True), expand)


def tidy(text: str) -> str:
    if not UNTIDY.search(text):
        return " ".join(text.split())
    text = LEFTOVERS.sub("", text)
    if "&" in text:
        text = ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    if not text.isascii():
        text = text.translate(INVISIBLE)
    return LOOSE_PUNCTUATION.sub("", " ".join(text.split())).strip()


def _flat_pieces(text: str) -> list[Piece] | None:
    """Most lines hold only plain links and unnested templates, and are split far faster so."""
    if "[[" in text:
        text = PLAIN_LINK.sub(lambda link: link[1], text)
    if "[" in text or "<" in text:
        return None
    parts = FLAT_TEMPLATE.split(text)
    outside = "".join(parts[::2])
    if "{" in outside or "}" in outside:
        return None
    return [_flat_template(part) if index % 2 else part for index, part in enumerate(parts) if part]


@lru_cache(maxsize=4096)
def _flat_template(inside: str) -> Template:
    name, *params = inside.split("|")
    template = Template(name.strip().replace("_", " "), [], {})
    for param in params:
        key, equals, value = param.partition("=")
        _add_argument(template, key if equals else None, value if equals else param)
    return template


def _add_argument(template: Template, key: str | None, value: str) -> None:
    if key is None:
        template.args.append(value.strip())
    elif len(key := key.strip()) == 1 and key in "123456789":
        template.args += [""] * (int(key) - len(template.args))
        template.args[int(key) - 1] = value.strip()
    else:
        template.named[key] = value.strip()


def joined(parts: list[Piece], expand: Expand) -> str:
    return "".join([part if isinstance(part, str) else expand(part) for part in parts])


def _pieces(code: Wikicode, expand: Expand) -> list[Piece]:
    return [_piece(node, expand) for node in code.nodes]


def _text(code: Wikicode | None, expand: Expand) -> str:
    return "" if code is None else joined(_pieces(code, expand), expand)


def _piece(node: nodes.Node, expand: Expand) -> Piece:
    if isinstance(node, nodes.Template):
        template = Template(str(node.name).strip().replace("_", " "), [], {})
        for param in node.params:
            key = str(param.name) if param.showkey else None
            _add_argument(template, key, _text(param.value, expand))
        return template
    if isinstance(node, nodes.Wikilink):
        return _link(node, expand)
    if isinstance(node, nodes.Tag):
        return _tag(node, expand)
    if isinstance(node, nodes.ExternalLink):
        return _text(node.title, expand) if node.brackets else str(node.url)
    return "" if isinstance(node, nodes.Comment | nodes.Argument) else str(node)


def _link(link: nodes.Wikilink, expand: Expand) -> str:
    title = _text(link.title, expand)
    if UNSHOWN_LINK.match(title):
        return ""
    page, _, section = LINK_PREFIX.sub("", title).partition("#")
    return _text(link.text, expand) or page or section


def _tag(tag: nodes.Tag, expand: Expand) -> str:
    name = str(tag.tag).lower()
    if tag.wiki_markup and tag.self_closing:
        # List marks count only at the start of a line, and the caller has taken those off.
        return str(tag)
    if name in UNSHOWN_TAGS:
        return ""
    return " " if name == "br" else _text(tag.contents, expand)
