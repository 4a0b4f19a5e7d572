"""What every lexicon source is read into, whatever its format."""

from dataclasses import dataclass, field
from typing import Literal

FUNCTION_CATEGORIES = (
    "Adverb",
    "Conjunction",
    "Determiner",
    "Preposition",
    "Prepositional phrase",
    "Pronoun",
)
# The English Wiktionary's part-of-speech headings, retired ones included for the older dumps.
CATEGORIES = (
    *FUNCTION_CATEGORIES,
    *("Abbreviation", "Acronym", "Adjective", "Adnominal", "Affix", "Ambiposition", "Article"),
    *("Circumfix", "Circumposition", "Classifier", "Combining form", "Contraction", "Counter"),
    *("Ideophone", "Idiom", "Infix", "Initialism", "Interfix", "Interjection", "Letter", "Noun"),
    *("Number", "Numeral", "Participle", "Particle", "Phrase", "Postposition"),
    *("Postpositional phrase", "Predicative", "Prefix", "Proper noun", "Proverb"),
    *("Punctuation mark", "Root", "Suffix", "Symbol", "Verb"),
)

Kind = Literal["dump", "kaikki", "table"]


@dataclass
class ReadingRecord:
    """One category of an entry. `pos` is empty where the source gives none."""

    pos: str
    glosses: list[str] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    examples: list[str] = field(default_factory=list)


@dataclass
class EntryRecord:
    """A headword. `source` is the site's host, or else the name of the file that gave it."""

    headword: str
    readings: list[ReadingRecord] = field(default_factory=list)
    variants: list[str] = field(default_factory=list)
    literal_use: bool = False
    source: str = ""
    url: str = ""
    revision: int | None = None
    # An export's checksums of its cells, which tell later whether they were edited.
    checksums: str = ""
    # Empty to follow the categories, and None where the source has no such column.
    flexibility: str | None = None
