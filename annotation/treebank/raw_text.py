"""Cutting running text into sentences and words, much as the Penn Treebank and UD English do."""

from collections.abc import Iterable, Iterator, Sequence

import regex
from syntok import segmenter
from syntok.tokenizer import Token, Tokenizer

from annotation.treebank.faults import TOO_LONG
from annotation.treebank.read import detect_format, read
from annotation.treebank.sentence import EMPTY, NO_SPACE, Sentence, from_words
from annotation.treebank.write import ENDINGS
from lexicon.sources.keys import normalised
from workbench.core.inputs import InputFile, Progress
from workbench.core.limits import LIMITS

TOKENIZER = Tokenizer(emit_hyphen_or_underscore_sep=True, replace_not_contraction=False)
PARAGRAPH_CHARACTERS = 50_000
LONGEST_WORD = 200
ENDS_SENTENCE = regex.compile(r"\p{Sentence_Terminal}[\p{Pe}\p{Pf}\"'\s]*$")
# Cuts that syntok makes and treebanks do not, marked by a tab.
FALSE_CUT = regex.compile(
    r"""\t[\p{M}\u200d] | \u200d\t             # a combining mark, or a joiner
    | \p{Ll}\t\p{Lu}                         # McDonald
    | \w\t_ | _\t\w
    | ^[.!?*=-]+\t[.!?*=-]+$                 # ... and --
    | ^(?:https?://|www\.|[^\t]+@)[^\t]*\t[\w/-]   # an address
    | ^[oO]\t['’]\p{L}{3}                    # o'clock
    """,
    regex.VERBOSE,
)


def read_words(file: InputFile, read_as: str, progress: Progress) -> Iterator[Sentence]:
    """The sentences of running `text`, of `tokenised` lines, or (`auto`) of a treebank or text."""
    if read_as == "tokenised":
        return _tokenised(file, progress)
    if read_as == "auto" and (file.ending in ENDINGS or detect_format(file)):
        return read(file, progress=progress)
    return running_text(file.lines(progress))


def running_text(lines: Iterable[str]) -> Iterator[Sentence]:
    for paragraph in _paragraphs(lines):
        for tokens in segmenter.segment(TOKENIZER.tokenize(normalised(paragraph))):
            words = _rejoined([token for token in tokens if token.value.strip()])
            for start in range(0, len(words), LIMITS.sentence_words):
                yield _sentence(words[start : start + LIMITS.sentence_words])


def _tokenised(file: InputFile, progress: Progress) -> Iterator[Sentence]:
    for number, words in enumerate(map(str.split, file.lines(progress)), 1):
        if len(words) > LIMITS.sentence_words:
            raise file.error(TOO_LONG, number)
        if words:
            yield _sentence([Token(" ", word, 0) for word in words])


def _paragraphs(lines: Iterable[str]) -> Iterator[str]:
    """Text with no blank lines is cut too, at a sentence's end if possible, to bound memory."""
    kept, size = [], 0
    for line in lines:
        kept.append(line)
        size += len(line)
        long = size > PARAGRAPH_CHARACTERS and ENDS_SENTENCE.search(line[-20:])
        if not line.strip() or long or size > 2 * PARAGRAPH_CHARACTERS:
            yield "\n".join(kept)
            kept, size = [], 0
    yield "\n".join(kept)


def _rejoined(tokens: Sequence[Token]) -> list[Token]:
    words = list(tokens[:1])
    for number, token in enumerate(tokens[1:], 1):
        last = words[-1]
        if (
            not token.spacing
            and len(last.value) < LONGEST_WORD
            and (
                FALSE_CUT.search(f"{last.value}\t{token.value}")
                or _ends_abbreviation(tokens, number)
            )
        ):
            words[-1] = Token(last.spacing, last.value + token.value, last.offset)
        else:
            words.append(token)
    return words


def _ends_abbreviation(tokens: Sequence[Token], number: int) -> bool:
    """A full stop after a short word, which the segmenter did not take to end the sentence."""
    before, after = tokens[number - 1].value, tokens[number + 1 : number + 2]
    goes_on = any(token.value[0].isalnum() or token.value == "," for token in after)
    short = before[-1].isalpha() and (len(before) <= 4 or "." in before)
    return tokens[number].value == "." and goes_on and short


def _sentence(words: Sequence[Token]) -> Sentence:
    misc = [EMPTY if following.spacing else NO_SPACE for following in words[1:]]
    text = " ".join("".join(word.spacing + word.value for word in words).split())
    made = from_words([word.value for word in words], MISC=[*misc, EMPTY])
    return Sentence(f"# text = {text}\n{made.rows}")
