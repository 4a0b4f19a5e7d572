"""From dictionary pages to entries: a page that only points to another becomes its variant."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import quote

from lexicon.sources.keys import match_key, normalised
from lexicon.sources.records import EntryRecord, ReadingRecord
from lexicon.sources.survey import MAX_HEADWORD, Survey

MAX_HOPS = 4


@dataclass(slots=True)
class Sense:
    """One definition. With a `target` it says only that the page is a form of that headword."""

    pos: str
    gloss: str = ""
    labels: list[str] = field(default_factory=list)
    examples: list[str] = field(default_factory=list)
    target: str = ""
    inflected: bool = False


@dataclass(slots=True)
class Article:
    """What one page says in the chosen language and categories."""

    title: str
    senses: list[Sense] = field(default_factory=list)
    variants: list[str] = field(default_factory=list)
    literal_use: bool = False
    redirect: str = ""
    source: str = ""
    url: str = ""
    revision: int | None = None

    @property
    def targets(self) -> list[str]:
        pointed = [sense.target for sense in self.senses if sense.target]
        return [self.redirect] if self.redirect else pointed

    @property
    def can_stand_alone(self) -> bool:
        return any(not sense.inflected for sense in self.senses)


def page_url(host: str, title: str) -> str:
    path = title.replace(" ", "_")
    return f"https://{host}/wiki/{quote(path, safe='/:,()!')}"


def expression(text: str) -> str:
    """A headword or variant in the one form in which it is stored: composed, with single spaces."""
    return normalised(" ".join(text.split()))


def unique(items: list[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, items))) if items else []


def merged_readings(readings: list[ReadingRecord]) -> list[ReadingRecord]:
    """One reading a category, in which nothing is empty or repeated."""
    merged: dict[str, ReadingRecord] = {}
    for reading in readings:
        if (first := merged.setdefault(reading.pos, reading)) is not reading:
            first.glosses += reading.glosses
            first.labels += reading.labels
            first.examples += reading.examples
    for reading in merged.values():
        reading.glosses, reading.labels = unique(reading.glosses), unique(reading.labels)
        reading.examples = unique(reading.examples)
    return list(merged.values())


def assemble(articles: Mapping[str, Article], survey: Survey) -> list[EntryRecord]:
    standing = _standing(articles)
    forms: dict[str, list[str]] = {}
    for title, article in sorted(item for item in articles.items() if item[1].targets):
        homes = {_home(target, title, articles, standing) for target in article.targets} - {""}
        for home in homes:
            forms.setdefault(home, []).extend([title] if title in standing else _names(article))
        if article.senses and not homes and title not in standing and " " in article.targets[0]:
            cause = f"it is only a form of “{article.targets[0]}”, which is not an entry"
            survey.note(f"{article.source}: skipped “{title}”: {cause}.")
    return [
        _entry(article, _own_senses(article, articles, standing), forms.get(title, []))
        for title, article in articles.items()
        if title in standing
    ]


def _names(article: Article) -> list[str]:
    return [article.title, *article.variants]


def _standing(articles: Mapping[str, Article]) -> set[str]:
    """Pages with a sense of their own, and spellings of something that is not an entry.

    "any more" is only an alternative form of "anymore", yet it is the multiword one.
    """
    standing = {
        title for title, page in articles.items() if any(not sense.target for sense in page.senses)
    }
    spellings = [
        page for title, page in articles.items() if title not in standing and page.can_stand_alone
    ]
    # The far end of a chain goes first, so that the rest of the chain becomes its variants.
    spellings.sort(key=lambda page: (any(name in articles for name in page.targets), page.title))
    for page in spellings:
        if not any(_home(target, page.title, articles, standing) for target in page.targets):
            standing.add(page.title)
    return standing


def _home(target: str, start: str, articles: Mapping[str, Article], standing: set[str]) -> str:
    """The entry, other than `start`, that pointers lead to from `target`; else nothing."""
    for _ in range(MAX_HOPS):
        if target == start or target not in articles:
            break
        if target in standing:
            return target
        target = next(iter(articles[target].targets), start)
    return ""


def _own_senses(page: Article, articles: Mapping[str, Article], standing: set[str]) -> list[Sense]:
    return [
        sense
        for sense in page.senses
        if not sense.target
        or not (sense.inflected or _home(sense.target, page.title, articles, standing))
    ]


def _entry(page: Article, senses: list[Sense], forms: list[str]) -> EntryRecord:
    readings = merged_readings(
        [ReadingRecord(sense.pos, [sense.gloss], sense.labels, sense.examples) for sense in senses]
    )
    variants = [form for form in unique(page.variants + forms) if _is_variant(form, page.title)]
    return EntryRecord(
        page.title, readings, variants, page.literal_use, page.source, page.url, page.revision
    )


def _is_variant(form: str, headword: str) -> bool:
    # A one-word variant, such as "course" for "of course", would match wherever the word stands.
    multiword = " " in form or " " in match_key(form)
    return multiword and form != headword and len(form) <= MAX_HEADWORD
