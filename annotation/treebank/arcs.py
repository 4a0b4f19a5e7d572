"""Finding a frame along dependency arcs, whatever the order and distance of its words.

The words must hang together. Besides a word's own arc, a few detours count, past a word that is no
part of the expression: the noun in "rely on her", the first conjunct in "make a plan and a
decision". A match grows from each word by the best link, so there is no search to blow up.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from annotation.treebank.frames import OWNER, Frame, Places
from annotation.treebank.gaps import has_owner
from annotation.treebank.mwes import Positions
from annotation.treebank.sentence import Sentence

REACH = 40  # the longest link, in words
PREPOSITION_REACH = 4  # from a verb to its preposition, where the two are the whole expression
DIRECT, DETOUR = 0, 1
MARKERS = frozenset({"case", "mark"})
OBJECTS = frozenset({"obj", "dobj"})
# A word's relation, and that of the head that it may pass over.
DETOURS = frozenset(
    {("nmod", name) for name in (*OBJECTS, "nsubj", "nsubjpass")}  # take a lot of time
    | {("acl", name) for name in OBJECTS}  # leave a lot to be desired
    | {("xcomp", "acl")}  # a decision that she has to make
)
# English moves no such word before its head: "there is" is not "be there". "On whom" may move.
STAYING = frozenset({"ADP", "ADV", "PART", "PRON", "SCONJ"})
RELATIVES = frozenset({"whom", "which", "whose", "what"})
# These join two clauses or phrases, not two words of one expression.
LOOSE = frozenset({"conj", "parataxis", "list", "appos", "advcl"})

Link = tuple[int, int, int]  # a cost, a dependent, and its head


class Arcs:
    def __init__(self, sentence: Sentence, keys: Sequence[str], language: str) -> None:
        self._keys, self._tags = keys, sentence.tags
        self._staying = STAYING if language == "en" else frozenset()
        self._heads = [-1 if head is None else head for head in sentence.heads]
        self._relations = [name.partition(":")[0] for name in sentence.column("DEPREL")]
        self._objects = {
            head: word
            for word, head in enumerate(self._heads)
            if self._relations[word] in OBJECTS and self._tags[word] != "PRON"
        }

    def find(self, frame: Frame, places: Places) -> list[Positions]:
        """Where matches share a word, only those with the fewest detours."""
        spans: dict[int, list[tuple[int, Positions]]] = defaultdict(list)
        for term, options in enumerate(places):
            for span in options:
                if frame.slots[term] != OWNER or has_owner(span[0], self._keys):
                    for word in span:
                        spans[word].append((term, span))
        links: dict[int, list[Link]] = defaultdict(list)
        for word in spans:
            for cost, head in self._above(word, frame):
                if head in spans and abs(head - word) <= REACH:
                    links[word].append((cost, word, head))
                    links[head].append((cost, word, head))
        grown = (self._grow(frame, *spans[word][0], spans, links) for word in list(links))
        least: dict[int, int] = {}
        found = []
        for cost, match in sorted(set(filter(None, grown))):
            if all(least.get(word, cost) == cost for word in match):
                least |= dict.fromkeys(match, cost)
                found.append(match)
        return found

    def is_clause(self, match: Positions, *, split: bool) -> bool:
        """Whether the words close a clause that has no other verb, or only pronouns part them.

        Where word order is free, that is surer than a parser's arcs across the clause.
        """
        between = {self._tags[word] for word in range(match[0], match[-1]) if word not in match}
        if between <= {"PRON"}:
            return True
        if "VERB" in between and not split:
            return False
        return self._tags[match[-1] + 1 : match[-1] + 2] in ([], ["PUNCT"], ["CCONJ"], ["CONJ"])

    def _grow(
        self,
        frame: Frame,
        term: int,
        span: Positions,
        spans: dict[int, list[tuple[int, Positions]]],
        links: dict[int, list[Link]],
    ) -> tuple[int, Positions] | None:
        terms, total = dict.fromkeys(span, term), 0
        for _ in frame.terms[1:]:
            used = set(terms.values())
            steps = [
                (cost, abs(head - dependent), term, span)
                for word in terms
                for cost, dependent, head in links[word]
                for term, span in spans[head if word == dependent else dependent]
                if term not in used and terms.keys().isdisjoint(span)
                if not self._is_turned(dependent, head, (terms[word] > term) == (word == dependent))
            ]
            if not steps:
                return None
            cost, _distance, term, span = min(steps)
            terms |= dict.fromkeys(span, term)
            total += cost
        return total, tuple(sorted(terms))

    def _is_turned(self, dependent: int, head: int, follows_in_headword: bool) -> bool:
        """Whether a word is on the wrong side of its head: “to get” is not “get to”."""
        if not follows_in_headword or dependent > head:
            return False
        if self._relations[dependent] in MARKERS and self._heads[dependent] == head:
            return True
        return self._tags[dependent] in self._staying and self._keys[dependent + 1] not in RELATIVES

    def _above(self, word: int, frame: Frame) -> Iterator[tuple[int, int]]:
        """The words that this one may hang from, each with its cost."""
        head, relation = self._heads[word], self._relations[word]
        if head < 0:
            return
        is_long = len(frame.terms) > 2 and not frame.split
        if relation not in LOOSE or is_long:
            yield DIRECT, head
        if frame.split or (above := self._heads[head]) < 0:
            return
        upper = self._relations[head]
        if relation == "conj" and upper not in LOOSE:
            yield DIRECT, above
        elif relation in MARKERS:
            # In "take the book on the table" the verb has its object, so this is not "take on".
            is_near = above not in self._objects and word - above <= PREPOSITION_REACH
            if is_long or any(frame.slots) or is_near:
                yield DETOUR, above
        elif (relation, upper) in DETOURS and (is_long or relation != "acl"):
            yield DETOUR, above
