"""What sets one edition's pages apart, and the reading of a page that all of them share."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from lexicon.sources.articles import Article, expression
from lexicon.sources.survey import Wanted
from lexicon.sources.wikitext import uncommented

REDIRECT = re.compile(r"\s*#(?:REDIRECT(?:ION)?|WEITERLEITUNG)\s*+:?\s*\[\[([^\[\]|#]+)", re.I)
LITERAL_USE = re.compile(r"\{\{\s*&(?:amp;)?(?:lit|oth)\s*[|}]")


@dataclass(frozen=True)
class Edition:
    # Its one group is the language's name or code. Starts at the line break before the heading.
    language_heading: re.Pattern[str]
    # From a language code to what that group may hold.
    language_names: Callable[[str], frozenset[str]]
    # From the edition's headings, in lower case, to the English edition's categories.
    categories: Mapping[str, str]
    # Adds what one language's part of a page says to the article.
    read_language: Callable[[str, Article, Wanted], None]
    # Matches under a language's heading whatever it is called, given the code for CODE.
    language_sign: str = ""
    # Lower-case signs of a page that is a variant of another but has no category heading.
    uncategorised: tuple[str, ...] = ()


class PageReader:
    """Reads the pages of one edition for one language and choice of categories."""

    def __init__(self, edition: Edition, wanted: Wanted) -> None:
        self.edition, self.wanted = edition, wanted
        self.names = edition.language_names(wanted.language)
        # English needs no second sign, and its templates are at times misused for other languages.
        sign = "" if wanted.language == "en" else edition.language_sign
        self.sign = re.compile(sign.replace("CODE", re.escape(wanted.language))) if sign else None

    def read(self, title: str, text: str) -> Article | None:
        if redirect := REDIRECT.match(text):
            return Article(title, redirect=expression(redirect[1].replace("_", " ")))
        article = Article(title)
        for name, body in sections(self.edition.language_heading, uncommented(text)):
            if name in self.names or (self.sign and self.sign.search(body)):
                self.edition.read_language(body, article, self.wanted)
                article.literal_use |= bool(LITERAL_USE.search(body))
        return article if article.senses or article.redirect else None


def sections(heading: re.Pattern[str], text: str) -> Iterator[tuple[str, str]]:
    """Each heading's group, and the text from there to the next heading."""
    parts = heading.split(f"\n{text.lstrip()}")
    return zip(map(str.strip, parts[1::2]), parts[2::2], strict=True)


def heading_table(headings: Mapping[str, str]) -> dict[str, str]:
    """Turns categories with comma lists of headings into a category for each heading."""
    return {name: category for category, names in headings.items() for name in names.split(", ")}
