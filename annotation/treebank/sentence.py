"""A sentence as its source gave it. The raw text is kept, and parsed on demand."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress, cycle

from annotation.treebank import trees
from annotation.treebank.caching import cached_property
from annotation.treebank.entities import CATEGORY, UNDECIDED, Annotation
from annotation.treebank.iob import DOCUMENT_START, parse_layout
from annotation.treebank.matching import Contractions
from annotation.treebank.mwes import CODES, NONE, UNKNOWN, Mwe, decode

Columns = tuple[str, ...]

CONLLU = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
MWE_COLUMN = "PARSEME:MWE"
CUPT = (*CONLLU, MWE_COLUMN)
# STREUSLE's columns. SMWE numbers the strong MWEs, and WMWE the weak ones, which are not gold.
LEX_COLUMNS = ("SMWE", "LEXCAT", "LEXLEMMA", "SS", "SS2", "WMWE", "WCAT", "WLEMMA", "LEXTAG")
CONLLULEX = (*CONLLU, *LEX_COLUMNS)
EMPTY = "_"
NO_SPACE = "SpaceAfter=No"
MISC_CODES = re.compile(rf"(?:^|\|)MWE(?:Code)?=({CODES})(?=\||$)")
MISC_ENTITY = re.compile(rf"(?<![^|\t])(NER|NE|name)=(O|[BIESLUM]-{CATEGORY})(?![^|\n\t])")
RANGE = re.compile(r"([0-9]+)-([0-9]+)")
OPENING_COMMENTS = re.compile(r"(?:#.*\n?)*")


def is_comment(line: str) -> bool:
    return line.startswith("#")


@dataclass
class Sentence:
    rows: str = ""  # its CoNLL-U or cupt lines, comments included
    tree: str = ""  # its bracketed tree
    columns: Columns = CONLLU
    line: int = 0  # where it starts in its file
    iob: str = ""  # its lines in an IOB file, comments included
    layout: str = ""  # how to read those, or the names of a record's numbered tags
    record: str = ""  # its line in another tool's JSON lines

    @cached_property
    def iob_table(self) -> list[list[str]]:
        return parse_layout(self.layout).table(self.iob) if self.iob else []

    @property
    def comments(self) -> list[str]:
        own = [line for line in self.rows.split("\n") if is_comment(line)]
        return own + (parse_layout(self.layout).comments(self.iob) if self.iob else [])

    def comment(self, name: str) -> str:
        """The value of a comment such as `# text_en = …`, or nothing."""
        pairs = (line.lstrip("#").partition("=") for line in self.comments)
        return next((value.strip() for key, _, value in pairs if key.strip() == name), "")

    @property
    def opens_document(self) -> bool:
        return "# newdoc" in self.rows or "# newdoc" in self.iob or DOCUMENT_START in self.iob

    @cached_property
    def row_lines(self) -> list[str]:
        """The lines of its words, ranges and empty nodes."""
        return [line for line in self.rows.split("\n") if line[0] != "#"] if self.rows else []

    @cached_property
    def table(self) -> list[list[str]]:
        return [line.split("\t") for line in self.row_lines]

    @cached_property
    def word_rows(self) -> list[list[str]]:
        return list(compress(self.table, self.is_word))

    @cached_property
    def _row_text(self) -> str:
        text = OPENING_COMMENTS.sub("", self.rows, count=1)
        return "\n".join(self.row_lines) if "#" in text else text

    @cached_property
    def _flat(self) -> list[str]:
        """All cells, with a line break between rows. One list costs far less than one a row."""
        return self._row_text.replace("\n", "\t\n\t").split("\t") if self._row_text else []

    @property
    def fits_columns(self) -> bool:
        """Whether each row has one cell for each column."""
        width, breaks = len(self.columns), self._row_text.count("\n")
        aligned = self._flat[width :: width + 1] == ["\n"] * breaks
        return aligned and len(self._flat) in (0, breaks * (width + 1) + width)

    def cells(self, name: str) -> list[str]:
        """Each row's value in a column, whether or not the row is a word."""
        return self._flat[self.columns.index(name) :: len(self.columns) + 1]

    @cached_property
    def _has_only_words(self) -> bool:
        return "ID" not in self.columns or "".join(self.cells("ID")).isdigit()

    @cached_property
    def is_word(self) -> list[bool]:
        if "ID" not in self.columns:
            return [True] * len(self.row_lines)
        return list(map(str.isdigit, self.cells("ID")))

    @cached_property
    def leaves(self) -> trees.Leaves:
        return trees.leaves_of(self.tree)

    @cached_property
    def root(self) -> trees.Node | None:
        root, self.leaves = trees.parse(self.tree)
        return root

    def column(self, name: str) -> list[str]:
        """Each word's value in a CoNLL-U column. A tree or IOB lines give FORM and XPOS."""
        if self.rows and name in self.columns:
            cells = self.cells(name)
            return cells if self._has_only_words else list(compress(cells, self.is_word))
        if self.iob and not self.rows:
            return self._iob_column(name)
        if name == "FORM":
            return trees.unescape_all(self.leaves.words)
        if name == "XPOS" and trees.MARK in self.tree:
            return [trees.split_mark(tag)[0] for tag in self.leaves.tags]
        if name == "XPOS" and self.tree:
            return self.leaves.tags.copy()
        return [EMPTY] * len(self.forms)

    def _iob_column(self, name: str) -> list[str]:
        layout = parse_layout(self.layout)
        if name == "FORM":
            return [row[layout.word].removeprefix(layout.prefix) for row in self.iob_table]
        if name == "XPOS" and layout.pos:
            return [row[layout.pos] or EMPTY for row in self.iob_table]
        return [EMPTY] * len(self.forms)

    @cached_property
    def entity_tags(self) -> list[str]:
        """Each word's entity tag in the source, in its own scheme: `_` where it has none."""
        if self.iob:
            column = parse_layout(self.layout).tag
            return [row[column] for row in self.iob_table]
        if not self.may_mark_entities:
            return [UNDECIDED] * len(self.forms)
        found = map(MISC_ENTITY.search, self.column("MISC"))
        return [match[2] if match else UNDECIDED for match in found]

    @property
    def may_mark_entities(self) -> bool:
        """A quick test that errs only towards yes."""
        return bool(self.iob) or "NER=" in self.rows or "NE=" in self.rows or "name=" in self.rows

    @cached_property
    def entities(self) -> Annotation:
        """The entities that the source marks."""
        return Annotation.from_tags(self.entity_tags)

    @cached_property
    def forms(self) -> list[str]:
        return self.column("FORM")

    @cached_property
    def tags(self) -> list[str]:
        """The POS to show: UPOS where there is one, else XPOS."""
        upos = self.column("UPOS")
        if EMPTY not in upos:
            return upos
        return [x if u == EMPTY else u for u, x in zip(upos, self.column("XPOS"), strict=True)]

    @cached_property
    def heads(self) -> list[int | None]:
        """The position of each word's head: -1 for the root, None where it is not given."""
        return [None if head == EMPTY else int(head) - 1 for head in self.column("HEAD")]

    @property
    def contractions(self) -> Contractions:
        if not self.rows or self._has_only_words:
            return {}
        rows = zip(self.cells("ID"), self.cells("FORM"), strict=True)
        ranges = ((RANGE.fullmatch(number), form) for number, form in rows if "-" in number)
        return {int(span[1]) - 1: (int(span[2]), form) for span, form in ranges if span}

    @cached_property
    def codes(self) -> list[str]:
        """Each word's MWE codes in the source: `*` for none, `_` for not annotated."""
        if MWE_COLUMN in self.columns:
            return [cell.strip() for cell in self.column(MWE_COLUMN)]
        if "SMWE" in self.columns:
            return list(map(_strong_code, self.column("SMWE"), self.column("LEXCAT")))
        if "MWE" in self.rows:
            found = map(MISC_CODES.search, self.column("MISC"))
            return [match[1] if match else UNKNOWN for match in found]
        if trees.MARK in self.tree:
            return [trees.split_mark(tag)[1] or UNKNOWN for tag in self.leaves.tags]
        return [UNKNOWN] * len(self.forms)

    @property
    def has_mwe_column(self) -> bool:
        """Whether its format tells the words in no MWE from those that nobody has looked at."""
        return MWE_COLUMN in self.columns or "SMWE" in self.columns

    @property
    def may_mark_mwes(self) -> bool:
        """A quick test that errs only towards yes."""
        return self.has_mwe_column or "MWE" in self.rows or trees.MARK in self.tree

    @cached_property
    def mwes(self) -> list[Mwe]:
        """The MWEs that the source marks."""
        return decode(self.codes)

    def with_rows(self) -> "Sentence":
        """This sentence, with CoNLL-U rows made from its tree or IOB lines if it has none."""
        if self.rows or not self.forms:
            return self
        made = from_words(self.forms, XPOS=self.column("XPOS"))
        text = [] if self.comment("text") else [f"# text = {' '.join(self.forms)}"]
        opening = ["# newdoc"] * (DOCUMENT_START in self.iob)
        rows = "\n".join([*opening, *self.comments, *text, made.rows])
        return Sentence(rows, self.tree, iob=self.iob, layout=self.layout)

    def retagged(self, column: str, tags: Sequence[str]) -> "Sentence":
        """Its words, spacing, ranges and comments, with these tags as their only annotation.

        For columns joined as in `UPOS+FEATS`, a tag has a value for each, after a space.
        """
        names = column.split("+")
        cells = zip(*(tag.split(" ", len(names) - 1) for tag in tags), strict=True)
        spacing = [
            NO_SPACE if NO_SPACE in cell.strip().split("|") else EMPTY
            for cell in self.column("MISC")
        ]
        lines = from_words(
            self.forms, **dict(zip(names, cells, strict=False)), MISC=spacing
        ).rows.split("\n")
        for start, (end, form) in sorted(self.contractions.items(), reverse=True):
            lines.insert(start, "\t".join([f"{start + 1}-{end}", form, *[EMPTY] * 8]))
        comments = [line for line in self.comments if "global.columns" not in line]
        return Sentence("\n".join(filter(None, [*comments, *lines])))


def _strong_code(cell: str, category: str) -> str:
    """STREUSLE writes `2:1` for the first word of MWE 2, and has the category on that word."""
    if cell == EMPTY:
        return NONE
    places, names = (item.partition(":") for item in cell.split(";")), cycle(category.split(";"))
    return ";".join(f"{n}:{next(names)}" if rank == "1" else n for n, _, rank in places)


def from_words(forms: Sequence[str], **columns: Sequence[str]) -> Sentence:
    given = {"ID": [str(i + 1) for i in range(len(forms))], "FORM": forms, **columns}
    cells = (given.get(name, [EMPTY] * len(forms)) for name in CONLLU)
    return Sentence("\n".join(map("\t".join, zip(*cells, strict=True))))
