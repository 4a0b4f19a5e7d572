"""wiktextract's JSONL, as published at kaikki.org: one line for each word and category."""

import re
from typing import Any

from lexicon.sources.articles import Article, Sense, assemble, expression, page_url
from lexicon.sources.categories import category
from lexicon.sources.json_lines import json_object, misshapen
from lexicon.sources.languages import codes, english_names
from lexicon.sources.records import EntryRecord
from lexicon.sources.survey import MAX_CATEGORY, Survey, Wanted
from workbench.core.inputs import InputFile, Progress

Record = dict[str, Any]

SPACED_WORD = re.compile(r'"(?:word|title)"\s*:\s*"(?:[^"\s\\]|\\(?!u00[aA]0).)*+[^"]')
LITERAL_USE = "Used other than figuratively or idiomatically"
# A shortening has its own meaning to look up, so it is a reading, as it is in a dump.
SHORTENINGS = frozenset({"abbreviation", "initialism", "acronym", "ellipsis", "clipping"})
NOT_LABELS = SHORTENINGS | {"alt-of", "form-of", "no-gloss", "empty-gloss", "alternative"}
NOT_FORMS = frozenset(
    {"table-tags", "inflection-template", "class", "romanization", "transliteration", "auxiliary"}
    | {"canonical", "multiword-construction", "error-unrecognized-form"}
)


class KaikkiReader:
    def __init__(self, wanted: Wanted, survey: Survey) -> None:
        self.wanted, self.survey = wanted, survey
        self._codes = codes(wanted.language)
        self._articles: dict[str, Article] = {}
        self._has_entry = False

    def read(self, file: InputFile, progress: Progress) -> None:
        for number, line in enumerate(file.lines(progress), 1):
            if not line.strip():
                continue
            self.survey.pages += 1
            if self._has_entry and self._is_passed_over(line):
                continue
            with misshapen(file, number, "a wiktextract record"):
                self._add(json_object(file, number, line), file, number)

    def entries(self) -> list[EntryRecord]:
        return assemble(self._articles, self.survey)

    def _is_passed_over(self, line: str) -> bool:
        """Whether a line can be left undecoded. One cut short cannot: it has to be refused."""
        if not line.rstrip().endswith("}") or line.count("{") != line.count("}"):
            return False
        if '"redirect"' not in line and not any(f'"{code}"' in line for code in self._codes):
            return '"lang_code"' in line
        return not (self.wanted.unspaced or SPACED_WORD.search(line))

    def _add(self, record: Record, file: InputFile, line: int) -> None:
        if "redirect" in record and "word" not in record:
            title = expression(record["title"])
            if " " in title:
                self._articles.setdefault(
                    title, Article(title, redirect=expression(record["redirect"]))
                )
            return
        title, pos = expression(record["word"]), category(record.get("pos") or "")[:MAX_CATEGORY]
        self.survey.languages[_language(record)] += 1
        wanted = self._in_language(record) and self.wanted.has_reading(title, pos)
        if wanted and self.survey.admits(title, file, line):
            if title not in self._articles or self._articles[title].redirect:
                self._articles[title] = self._article(title, record, file)
            _fill(self._articles[title], record, pos)
            self._has_entry = self._has_entry or self._articles[title].can_stand_alone

    def _in_language(self, record: Record) -> bool:
        if "lang_code" in record:
            return record["lang_code"] in self._codes
        return record.get("lang") in english_names(self.wanted.language)

    def _article(self, title: str, record: Record, file: InputFile) -> Article:
        # Records do not name their edition, but only the English one names languages in English.
        if "pos_title" in record or record.get("lang") not in english_names(self.wanted.language):
            return Article(title, source=file.name)
        host = "en.wiktionary.org"
        return Article(title, source=host, url=page_url(host, title))


def _language(record: Record) -> str:
    name, code = record.get("lang"), record.get("lang_code")
    return f"{name} [{code}]" if name and code else str(name or code or "unnamed")


def _fill(article: Article, record: Record, pos: str) -> None:
    for sense in record.get("senses") or [{}]:
        if any(gloss.startswith(LITERAL_USE) for gloss in sense.get("glosses") or []):
            article.literal_use = True
        else:
            article.senses += _senses(sense, pos)
    forms = [form for form in record.get("forms") or [] if _is_form(form, article.title)]
    article.variants += [expression(form["form"]) for form in forms]


def _senses(record: Record, pos: str) -> list[Sense]:
    """A subsense repeats its parents' glosses before its own; merging drops the repeats."""
    tags = [*(record.get("tags") or []), *(record.get("raw_tags") or [])]
    labels = [_text(tag) for tag in tags if tag not in NOT_LABELS]
    examples = [
        _text(example.get("text") or "")
        for example in record.get("examples") or []
        if "ref" not in example and example.get("type") not in ("quote", "quotation")
    ]
    pointers = record.get("form_of") or record.get("alt_of")
    target = expression(pointers[0]["word"]) if pointers and SHORTENINGS.isdisjoint(tags) else ""
    inflected = bool(target and record.get("form_of"))
    glosses = record.get("glosses") or [""]
    senses = [Sense(pos, _text(gloss), target=target, inflected=inflected) for gloss in glosses]
    senses[0].labels, senses[0].examples = labels, examples
    return senses


def _is_form(form: Record, headword: str) -> bool:
    tags = set(form.get("tags") or [])
    text = form.get("form") or ""
    # Conjugation tables and comparatives add pronouns, auxiliaries and "more" to the expression.
    same_length = text.count(" ") == headword.count(" ")
    return bool(text) and not tags & NOT_FORMS and ("alternative" in tags or same_length)


def _text(value: str) -> str:
    return " ".join(value.split())
