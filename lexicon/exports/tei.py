"""TEI Lex-0: an entry for each headword, a sense for each reading, and a subsense for each gloss."""

import re
from collections.abc import Iterable, Iterator
from xml.sax.saxutils import escape, quoteattr

from lexicon.exports.items import ATTRIBUTION, LICENCE_URL, Item
from lexicon.models import Lexicon
from lexicon.sources.records import ReadingRecord

LANGUAGE_TAG = re.compile(r"[A-Za-z]{2,3}(-[A-Za-z0-9]{1,8})*")
HEAD = """\
<?xml version="1.0" encoding="UTF-8"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0" type="lex-0">
<teiHeader>
  <fileDesc>
    <titleStmt><title>{title}</title></titleStmt>
    <publicationStmt>
      <publisher>The curators of {title}</publisher>
      <availability>{terms}</availability>
    </publicationStmt>
    <sourceDesc><listBibl type="dictionaries"><biblStruct><monogr>
      <title>{source}</title><imprint><publisher>{publisher}</publisher></imprint>
    </monogr></biblStruct></listBibl></sourceDesc>
  </fileDesc>
  <profileDesc><langUsage><language ident="{language}" role="objectLanguage"/></langUsage></profileDesc>
</teiHeader>
<text><body>
"""


def document(lexicon: Lexicon, items: Iterable[Item], *, from_wiktionary: bool) -> Iterator[str]:
    language = lexicon.language if LANGUAGE_TAG.fullmatch(lexicon.language) else "und"
    title = source = publisher = escape(lexicon.name)
    terms = "<p>No licence is stated.</p>"
    if from_wiktionary:
        source, publisher = "Wiktionary", "Wikimedia Foundation"
        terms = f'<licence target="{LICENCE_URL}">{ATTRIBUTION}</licence>'
    yield HEAD.format(
        title=title, terms=terms, source=source, publisher=publisher, language=language
    )
    yield from (_entry(item, language) for item in items)
    yield "</body></text>\n</TEI>\n"


def _entry(item: Item, language: str) -> str:
    record, name = item.record, f"e{item.pk}"
    variants = _each('<form type="variant"><orth>{}</orth></form>', record.variants)
    parts = [f'<form type="lemma"><orth>{escape(record.headword)}</orth>{variants}</form>']
    parts += [_sense(each, f"{name}.{n}") for n, each in enumerate(record.readings, 1)]
    if record.flexibility:
        parts.append(f'<note type="flexibility">{record.flexibility}</note>')
    if record.literal_use:
        parts.append('<usg type="hint">often literal</usg>')
    parts += [
        f'<usg type="frequency">{escape(count.corpus)} ({count.split}): {count.occurrences} '
        f"occurrences, {count.gold_mwe} MWE, {count.gold_literal} literal</usg>"
        for count in item.counts
    ]
    if record.source:
        parts.append(f'<note type="source">{_source(item)}</note>')
    body = "".join(f"  {part}\n" for part in parts)
    return f'<entry xml:id="{name}" xml:lang="{language}" type="mainEntry">\n{body}</entry>\n'


def _sense(reading: ReadingRecord, name: str) -> str:
    category = _each('<gramGrp><gram type="pos">{}</gram></gramGrp>', filter(None, [reading.pos]))
    labels = _each('<usg type="hint">{}</usg>', reading.labels)
    glosses = [_each("<def>{}</def>", [gloss]) for gloss in reading.glosses]
    if len(glosses) > 1:
        glosses = [
            f'<sense xml:id="{name}.{n}">{each}</sense>' for n, each in enumerate(glosses, 1)
        ]
    examples = _each('<cit type="example"><quote>{}</quote></cit>', reading.examples)
    return f'<sense xml:id="{name}">{category}{labels}{"".join(glosses)}{examples}</sense>'


def _source(item: Item) -> str:
    record = item.record
    text = escape(record.source) + (f", revision {record.revision}" if record.revision else "")
    return (
        f'<ref type="bibliography" target={quoteattr(record.url)}>{text}</ref>'
        if record.url
        else text
    )


def _each(template: str, texts: Iterable[str]) -> str:
    return "".join(template.format(escape(text)) for text in texts)
