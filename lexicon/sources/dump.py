"""Finding the pages of Wiktionary dumps that hold expressions, without parsing the others."""

import re
from array import array
from collections.abc import Collection, Iterator
from contextlib import closing

from lexicon.sources.articles import Article, assemble, expression, page_url
from lexicon.sources.dump_xml import TITLE, Batch, Dump, Site, latest_revision
from lexicon.sources.editions import EDITIONS
from lexicon.sources.editions.edition import Edition, PageReader
from lexicon.sources.records import EntryRecord
from lexicon.sources.survey import Survey, Wanted
from workbench.core.inputs import InputFile, Progress

# The byte C2 begins a no-break space.
SPACED_TITLE = re.compile(rb"<title>([^< \xc2]*+[ \xc2][^<]*+)")
NAMESPACE = re.compile(rb"<ns>\s*(-?\d+)")
TEXT_START = re.compile(r"<text[^<>]*>\s*")
REDIRECT = re.compile(rb"<text[^<>]*>\s*#")
# For dumps that give neither <ns> nor a list of namespaces.
USUAL_NAMESPACES = re.compile(
    rb"(?:\w+ )?[Tt]alk|User|Wiktionary|File|Image|MediaWiki|Template|Help|Category|Appendix|Index"
    rb"|Concordance|Rhymes|Transwiki|Thesaurus|Wikisaurus|Citations|Reconstruction|Module"
)


class Wiki:
    """The latest revision of each page of one site, over all the parts of its dump."""

    def __init__(self, edition: Edition, wanted: Wanted) -> None:
        self.reader = PageReader(edition, wanted)
        self.has_entry = False
        self._articles: dict[bytes, tuple[tuple[int, int], Article]] = {}
        # A revision with nothing to import still outdates an older one in another part. There are
        # millions, so each is kept as three numbers: the title's hash, its time and its id.
        self._empty = array("q")
        self._languages = _needles(self.reader.names)
        if self.reader.sign:
            self._languages += _needles([f"|{wanted.language}|", f"{{{{{wanted.language}-"])
        names = [name for name, pos in edition.categories.items() if wanted.has_category(pos)]
        every = wanted.categories is None
        self._categories = [b""] if every else _needles([*names, *edition.uncategorised])

    def may_hold_entry(self, page: bytes) -> bool:
        """Judges by raw bytes, and errs only towards yes."""
        text = page[page.find(b"<text") : page.rfind(b"</text>")]
        if any(map(text.__contains__, self._languages)):
            lower = text.lower()
            if any(map(lower.__contains__, self._categories)):
                return True
        return bool(REDIRECT.search(text))

    def add(self, title: bytes, age: tuple[int, int], article: Article | None) -> None:
        if article is None:
            self._empty.extend((hash(title), *age))
        elif title not in self._articles or self._articles[title][0] <= age:
            self._articles[title] = age, article
            self.has_entry = self.has_entry or article.can_stand_alone

    def articles(self) -> dict[str, Article]:
        titles = {hash(title): title for title in self._articles}
        numbers = iter(self._empty)
        for key, moment, number in zip(numbers, numbers, numbers, strict=True):
            if key in titles and self._articles[titles[key]][0] < (moment, number):
                del titles[key]
        kept = (self._articles[title][1] for title in titles.values())
        return {article.title: article for article in kept}


class DumpReader:
    def __init__(self, wanted: Wanted, survey: Survey) -> None:
        self.wanted, self.survey = wanted, survey
        self._wikis: dict[str, Wiki] = {}

    def read(self, file: InputFile, progress: Progress) -> None:
        dump, site = Dump(file), None
        with closing(dump.batches(progress)) as batches:
            for batch in batches:
                site = site or dump.site(batch)
                wiki = self._wiki(_edition_code(site, file))
                self.survey.pages += batch.data.count(b"</page>")
                self._read_batch(dump, batch, site, wiki)
                if not wiki.has_entry:
                    self._count_languages(batch, site, wiki.reader.edition)

    def read_page(self, file: InputFile, progress: Progress) -> None:
        """One page's wikitext, in a file named after its title."""
        title = expression(file.plain_name.rpartition(".")[0].replace("_", " "))
        text = "\n".join(file.lines(progress))
        headings = {
            code: edition.language_heading.findall(f"\n{text}")
            for code, edition in EDITIONS.items()
        }
        code = max(headings, key=lambda each: len(headings[each]))
        self.survey.pages += 1
        self.survey.languages.update(name.strip() for name in headings[code])
        if article := self._wiki(code).reader.read(title, text):
            article.source = file.name
            self._wiki(code).add(title.encode(), (0, 0), article)

    def entries(self) -> list[EntryRecord]:
        wikis = self._wikis.values()
        return [entry for wiki in wikis for entry in assemble(wiki.articles(), self.survey)]

    def _wiki(self, code: str) -> Wiki:
        if code not in self._wikis:
            self._wikis[code] = Wiki(EDITIONS[code], self.wanted)
        return self._wikis[code]

    def _read_batch(self, dump: Dump, batch: Batch, site: Site, wiki: Wiki) -> None:
        for key, page, offset in _pages(
            batch, site, TITLE if self.wanted.unspaced else SPACED_TITLE
        ):
            moment, number, place = latest_revision(page)
            article = None
            if wiki.may_hold_entry(page):
                title, text = dump.read(page, offset, place)
                if self.survey.admits(title := expression(title), dump.file):
                    article = wiki.reader.read(title, text)
            if article:
                article.source, article.revision = site.host or dump.file.name, number or None
                article.url = page_url(site.host, article.title) if site.host else ""
                wiki.add(key, (moment, number), article)
            else:
                wiki.add(key, (moment, number), None)

    def _count_languages(self, batch: Batch, site: Site, edition: Edition) -> None:
        for _, page, _ in _pages(batch, site, TITLE):
            text = TEXT_START.sub("\n", page.decode(errors="replace").replace("\r", ""))
            names = edition.language_heading.findall(text)
            self.survey.languages.update({name.strip() for name in names})


def _pages(
    batch: Batch, site: Site, titles: re.Pattern[bytes]
) -> Iterator[tuple[bytes, bytes, int]]:
    """The title, XML and offset of each page in the main namespace whose title matches."""
    data, end = batch.data, 0
    while title := titles.search(data, end):
        start = max(data.rfind(b"<page", end, title.start()), end)
        end = data.find(b"</page>", title.end()) + len(b"</page>")
        page = data[start:end]
        if b"<ns>0</ns>" in page or _in_main_namespace(title[1], page, site):
            yield title[1], page, batch.offset + start


def _in_main_namespace(title: bytes, page: bytes, site: Site) -> bool:
    if namespace := NAMESPACE.search(page):
        return namespace[1] == b"0"
    prefix, colon, _ = title.partition(b":")
    return not (colon and (prefix in site.namespaces or USUAL_NAMESPACES.fullmatch(prefix)))


def _edition_code(site: Site, file: InputFile) -> str:
    code, _, domain = site.host.partition(".")
    if domain == "wiktionary.org" and code not in EDITIONS:
        known = "Only the English, French and German editions can be read from a dump"
        raise file.error(f"this is a dump of {site.host}. {known}; kaikki.org has others as JSONL.")
    if re.fullmatch(r"wiki\w+\.org", domain):
        raise file.error(f"this is a dump of {site.host}, not of Wiktionary.")
    return next(each for each in (code, site.language, "en") if each in EDITIONS)


def _needles(names: Collection[str]) -> list[bytes]:
    """The names as bytes to search for, less those that contain another."""
    return [name.encode() for name in names if sum(other in name for other in names) == 1]
