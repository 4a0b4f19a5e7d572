"""The French edition: `=== {{S|adverbe|fr}} ===`, or `{{-loc-adv-|fr}}` before 2014."""

import re

from lexicon.sources.articles import Article, Sense
from lexicon.sources.editions.edition import Edition, heading_table, sections
from lexicon.sources.survey import Wanted
from lexicon.sources.wikitext import Template, link_targets, list_items, pieces, plain, tidy

LANGUAGE_HEADING = re.compile(r"\n==[ \t]*\{\{(?:langue\||=|(?=caractère))([^{}|=\n]+)=?\}\}[^\n]*")
HEADING = re.compile(r"\n(?:=++[ \t]*\{\{S\||\{\{-(?=[^{}|\n]+-[|}]))([^{}\n]+)\}\}[^\n]*")
HEADINGS = heading_table(
    {
        "Adjective": "adjectif, adj",
        "Adverb": "adverbe, adv, adverbe interrogatif, adverbe relatif, adv-int, adv-rel",
        "Article": "article, art, article défini, article indéfini, article partitif, art-part",
        "Conjunction": "conjonction, conj, conjonction de coordination, conj-coord",
        "Determiner": "déterminant, dét, adjectif indéfini, adjectif démonstratif, "
        "adjectif possessif, adjectif interrogatif, adj-indéf, adj-dém, adj-pos, adj-int",
        "Interjection": "interjection, interj, onomatopée, onoma, onom",
        "Noun": "nom, nom commun, substantif",
        "Numeral": "numéral, adjectif numéral, adj-num, numér",
        "Particle": "particule, part",
        "Phrase": "locution-phrase, locution phrase, locution, phrase, phr, loc",
        "Postposition": "postposition, post",
        "Preposition": "préposition, prép",
        "Pronoun": "pronom, pronom indéfini, pronom personnel, pronom relatif, pronom possessif, "
        "pronom démonstratif, pronom interrogatif, pronom-indéf, pronom-pers, pronom-rel, "
        "pronom-pos, pronom-dém, pronom-int",
        "Proper noun": "nom propre, nom-pr, prénom, nom de famille, nom-fam, nom scientifique",
        "Proverb": "proverbe, prov",
        "Verb": "verbe, verb",
    }
)
VARIANT_HEADING = re.compile(r"variantes?( ortho\w*| typo\w*)?|var(-ortho|-typo)?")
SPELLING = re.compile(r"variante (ortho\w* |typo\w* )?de")
TYPED_SPELLING = re.compile(r"Variante (ortho\w* |typo\w* )?d[e’']")
SILENT = re.compile(r"ébauche.*|réf.*|R|RÉF|R:.*|refnec|source|pron|Import:.*|ancre|Clr|\?|m|f|mf")
LISTED_LABELS = frozenset({"lexique", "info lex", "term", "région", "registre"})
SHORT_LABELS = {"t": "transitif", "i": "intransitif", "par ext": "par extension"}
WRAPPERS = frozenset({"lien", "l", "exemple", "nobr", "pc", "smcp", "petites capitales", "graphie"})
FIXED = {"e": "e", "er": "er", "re": "re", "note": "Note :", "usage": "Note d’usage :"}


def read_language(text: str, article: Article, wanted: Wanted) -> None:
    for heading, body in sections(HEADING, text):
        name, *options = [part.strip(" -").lower() for part in heading.split("|")]
        pos = HEADINGS.get(name.removeprefix("flex-").removeprefix("loc-"))
        if VARIANT_HEADING.fullmatch(name):
            article.variants += [
                form for _, line in list_items(body, "*") for form in _linked(line)
            ]
        elif pos and wanted.has_reading(article.title, pos):
            inflected = name.startswith("flex-") or "flexion" in options
            article.senses += _senses(body, pos, inflected) or [Sense(pos)]


def _senses(body: str, pos: str, inflected: bool) -> list[Sense]:
    senses: list[Sense] = []
    for marks, line in list_items(body, "#"):
        if not marks.strip("#"):
            senses.append(sense := read_sense(line, pos))
            pointing = inflected or TYPED_SPELLING.match(sense.gloss)
            if pointing and not sense.target and (links := _linked(line)):
                sense.target, sense.inflected = links[-1 if inflected else 0], inflected
        elif marks.strip("#") == "*" and senses:
            senses[-1].examples.append(plain(line, expand))
    return senses


def read_sense(line: str, pos: str) -> Sense:
    sense, text = Sense(pos), ""
    for piece in pieces(line, expand):
        if isinstance(piece, str):
            text += piece
        elif not text.strip(" ,") and (labels := _labels(piece)):
            sense.labels += labels
        else:
            sense.target = sense.target or (piece.arg(0) if SPELLING.fullmatch(piece.name) else "")
            text += expand(piece)
    sense.gloss = tidy(text)
    return sense


def expand(template: Template) -> str:
    wording = _wording(template)
    return f"({', '.join(_labels(template))})" if wording is None else wording


def _wording(template: Template) -> str | None:
    """None for a label: there are thousands of those, each named after what it says."""
    name = template.name
    if name in WRAPPERS or name.startswith("siècle"):
        return template.named.get("dif") or template.arg(0)
    if name in ("w", "W", "ws", "wsp", "lang", "Lang"):
        return template.arg(1) or template.arg(0)
    if name.endswith(" de") and template.args:
        return f"{name.capitalize().replace('ortho ', 'orthographique ')} {template.arg(0)}"
    if name in ("fchim", "unité", "nombre"):
        return ("" if name == "fchim" else " ").join(template.args)
    if name in ("cf", "voir"):
        return f"→ voir {', '.join(template.args)}"
    if name[:1].isdigit():
        return " ".join([name, *template.args])
    return "" if SILENT.fullmatch(name) else FIXED.get(name)


def _labels(template: Template) -> list[str]:
    if _wording(template) is not None:
        return []
    if template.name not in LISTED_LABELS or not template.args:
        return [SHORT_LABELS.get(template.name, template.name)]
    # The last argument of {{lexique}} is the language.
    listed = template.name in ("lexique", "info lex")
    args = template.args[:-1] if template.name == "lexique" else template.args
    return [tidy(arg) for arg in (args if listed and args else template.args[:1])]


def _linked(line: str) -> list[str]:
    return link_targets(re.sub(r"\{\{(?:lien|l)\|([^{}|]++)[^{}]*\}\}", r"[[\1]]", line))


FRENCH = Edition(LANGUAGE_HEADING, lambda code: frozenset({code}), HEADINGS, read_language)
