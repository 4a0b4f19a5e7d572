"""Projecting the first verb of a translation onto its sentence, as SimAlign's `mwmf` does. No Django.

The similarity of two words is the cosine of their vectors in a multilingual encoder. The alignment
is the one-to-one matching with the greatest total similarity.
"""

from collections.abc import Sequence

import numpy as np
import torch
from scipy.optimize import linear_sum_assignment

from annotation.treebank.raw_text import running_text
from models_ml.taggers.neural.devices import best_device
from models_ml.taggers.neural.encoder import Encoder
from models_ml.taggers.protocol import Tagger
from models_ml.word_order.reordering import Clues
from models_ml.word_order.syntax import verbs_in

LAYER = 8  # the one that SimAlign found best


class Aligner:
    def __init__(self, encoder: str, english_tagger: Tagger) -> None:
        self.encoder = Encoder(encoder, layers=LAYER, tuned=0, device=best_device())
        self.tagger = english_tagger

    def first_verbs(self, pairs: Sequence[tuple[Sequence[str], str]]) -> list[Clues]:
        """For each sentence and its English text, the word matched with the first English verb."""
        english = [[f for s in running_text([text]) for f in s.forms] for _, text in pairs]
        verbs = [verbs_in(prediction.tags) for prediction in self.tagger.tag(english)]
        numbers = [number for number, each in enumerate(verbs) if each]
        theirs = self._vectors([english[number] for number in numbers])
        ours = self._vectors([pairs[number][0] for number in numbers])
        found = [Clues()] * len(pairs)
        for number, rows, columns in zip(numbers, theirs, ours, strict=True):
            words, verb = english[number], verbs[number][0]
            if (position := matching(rows @ columns.T).get(verb)) is not None:
                parts = (words[:verb], [words[verb]], words[verb + 1 :])
                found[number] = Clues([position], english="\t".join(map(" ".join, parts)))
        return found

    @torch.no_grad()
    def _vectors(self, sentences: Sequence[Sequence[str]]) -> list[np.ndarray]:
        vectors = (self.encoder([read]) for read in self.encoder.read(sentences))
        return [torch.nn.functional.normalize(each).cpu().numpy() for each in vectors]


def matching(similarities: np.ndarray) -> dict[int, int]:
    """From rows to columns. Where there are more rows, some are left without a partner."""
    rows, columns = linear_sum_assignment(similarities, maximize=True)
    return dict(zip(rows.tolist(), columns.tolist(), strict=True))
