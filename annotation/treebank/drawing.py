"""Drawing a sentence's constituent tree or dependency arcs as SVG, with an expression marked."""

import unicodedata
from dataclasses import dataclass, field
from html import escape

from annotation.treebank.mwes import Positions
from annotation.treebank.sentence import EMPTY, Sentence
from annotation.treebank.trees import Node

CHARACTER, GAP, LEVEL, ARC_LEVEL = 7.2, 10, 36, 22
DEEPEST = 40
NEAR_SISTERS = 2
NEAR_DEPENDENTS = 3


def is_right_to_left(words: list[str]) -> bool:
    """Whether most words start with a right-to-left letter."""
    kinds = [unicodedata.bidirectional(word[0]) for word in words]
    return kinds.count("R") + kinds.count("AL") > kinds.count("L")


def width_of(text: str) -> float:
    letters = (c for c in text if not unicodedata.combining(c))
    return CHARACTER * sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in letters)


@dataclass
class Canvas:
    """Shapes are kept with their coordinates until the end, so that they can be mirrored."""

    width: float = 0
    height: float = 0
    texts: list[tuple[float, float, str, str]] = field(default_factory=list)
    paths: list[tuple[str, str]] = field(default_factory=list)

    def column(self, *texts: str) -> float:
        """Make room for these texts, one above another. Gives their centre."""
        room = max(map(width_of, texts)) + GAP
        self.width += room
        return self.width - room / 2

    def text(self, x: float, y: float, text: str, style: str) -> None:
        self.texts.append((x, y, text, style))
        self.height = max(self.height, y + 8)

    def svg(self, title: str, *, mirrored: bool) -> str:
        flip = f' transform="matrix(-1 0 0 1 {self.width:.0f} 0)"' if mirrored else ""
        paths = "".join(f'<path class="{style}" d="{data}"/>' for data, style in self.paths)
        texts = "".join(
            f'<text class="{style}" x="{self.width - x if mirrored else x:.0f}" y="{y:.0f}">{escape(text)}</text>'
            for x, y, text, style in self.texts
        )
        size = f'width="{self.width:.0f}" viewBox="0 0 {self.width:.0f} {self.height:.0f}"'
        return f'<svg class="tree" role="img" aria-label="{title}" {size}><g{flip}>{paths}</g>{texts}</svg>'


def draw(sentence: Sentence, marked: Positions, *, whole: bool = False) -> str:
    """The part of the tree around the marked words, or the whole of it."""
    canvas = Canvas()
    if sentence.tree and sentence.root:
        path = sentence.root.path_to(marked[0], marked[-1] + 1)
        branching = [node for node in path[:-1] if len(node.children) > 1]
        top = branching[-1] if branching and not whole else sentence.root
        Constituents(canvas, sentence.forms, marked, whole).node(top, 0)
        title = "Constituent tree"
    else:
        _arcs(
            canvas,
            sentence,
            marked,
            list(range(len(sentence.forms))) if whole else _near(sentence, marked),
        )
        title = "Dependency arcs and tags"
    return canvas.svg(title, mirrored=is_right_to_left(sentence.forms))


@dataclass
class Constituents:
    canvas: Canvas
    forms: list[str]
    marked: Positions
    whole: bool

    def node(self, node: Node, depth: int) -> float:
        """Draw a node and what is under it. Gives its centre."""
        y, style = 14 + depth * LEVEL, "marked" * self._touches(node)
        if node.children and depth < DEEPEST and (self.whole or style):
            centres = [(self.node(child, depth + 1), child) for child in self._shown(node)]
            x = (centres[0][0] + centres[-1][0]) / 2
            for centre, child in centres:
                line = f"M{x:.0f} {y + 5}L{centre:.0f} {y + LEVEL - 13}"
                self.canvas.paths.append((line, "marked" * self._touches(child)))
        else:
            x = self._leaf(node, y, style)
        self.canvas.text(
            x, y, node.category if node.label or node.children else "…", f"label {style}"
        )
        return x

    def _leaf(self, node: Node, y: float, style: str) -> float:
        """A word under its tag, or a phrase folded into a triangle."""
        words = self.forms[node.start : node.end]
        text = " ".join(words) if len(words) < 2 else f"{words[0]} …"
        x = self.canvas.column(text, node.category)
        if node.children:
            self.canvas.paths.append((f"M{x:.0f} {y + 5}l12 14h-24z", style))
        self.canvas.text(
            x,
            y + (LEVEL - 3 if node.children else 18),
            text,
            f"word {style or _gap(node.start, self.marked)}",
        )
        return x

    def _touches(self, node: Node) -> bool:
        return any(node.start <= position < node.end for position in self.marked)

    def _shown(self, node: Node) -> list[Node]:
        if self.whole:
            return node.children
        inside = [i for i, child in enumerate(node.children) if self._touches(child)]
        start, end = max(0, inside[0] - NEAR_SISTERS), inside[-1] + NEAR_SISTERS + 1
        elided = [Node("", 0, 0, [])]
        return elided * (start > 0) + node.children[start:end] + elided * (end < len(node.children))


def _gap(position: int, marked: Positions) -> str:
    return "gap" * (marked[0] < position < marked[-1])


def _near(sentence: Sentence, marked: Positions) -> list[int]:
    """The marked words, their neighbours, their heads, a short gap, and their nearest dependents."""
    heads = sentence.heads
    dependents = [i for i, head in enumerate(heads) if head in marked and i not in marked]
    dependents.sort(key=lambda position: abs(position - marked[0]))
    near = {*marked, marked[0] - 1, marked[-1] + 1, *dependents[:NEAR_DEPENDENTS]}
    if marked[-1] - marked[0] < len(marked) + NEAR_DEPENDENTS:
        near.update(range(marked[0], marked[-1]))
    near.update(head for position in marked if (head := heads[position]) is not None)
    return sorted(position for position in near if 0 <= position < len(heads))


def _arcs(canvas: Canvas, sentence: Sentence, marked: Positions, shown: list[int]) -> None:
    relations, centres = sentence.column("DEPREL"), {}
    arcs = [
        (head, word)
        for word in shown
        if (head := sentence.heads[word]) is not None and head in shown
    ]
    levels = _levels(arcs)
    base = 20 + ARC_LEVEL * max(levels.values(), default=0)
    for previous, position in zip([shown[0] - 1, *shown], shown, strict=False):
        if position > previous + 1:
            canvas.text(canvas.column("…"), base + 14, "…", "word")
        form, tag, style = (
            sentence.forms[position],
            sentence.tags[position],
            "marked" * (position in marked),
        )
        centres[position] = x = canvas.column(form, tag, relations[position][:6])
        canvas.text(x, base + 14, form, f"word {style or _gap(position, marked)}")
        canvas.text(x, base + 30, "" if tag == EMPTY else tag, f"label {style}")
    for (head, word), level in levels.items():
        start, end, top = (
            centres[head] + (4 if word > head else -4),
            centres[word],
            base - level * ARC_LEVEL,
        )
        style, bend = "marked" * (word in marked), 6 if word > head else -6
        curve = f"M{start:.0f} {base}V{top + 6}q0 -6 {bend} -6H{end - bend:.0f}q{bend} 0 {bend} 6V{base}"
        canvas.paths.append((f"{curve}m-3 -5l3 5l3 -5", style))
        canvas.text((start + end) / 2, top - 3, relations[word], f"relation {style}")


def _levels(arcs: list[tuple[int, int]]) -> dict[tuple[int, int], int]:
    """Each arc goes one level above the shorter ones under it."""
    levels, heights = {}, [0] * (max(map(max, arcs), default=0) + 1)
    for arc in sorted(arcs, key=lambda arc: abs(arc[0] - arc[1])):
        start, end = sorted(arc)
        levels[arc] = level = max(heights[start:end], default=0) + 1
        heights[start:end] = [level] * (end - start)
    return levels
