"""The peer of `ner`: token classification in fp32, as a `transformers` tutorial writes it.

Random batches are padded to their longest sentence, and AdamW updates every weight.
"""

import time
from collections.abc import Iterator, Sequence
from random import Random
from statistics import linear_regression

import torch
from transformers import (
    AutoModelForTokenClassification,
    AutoTokenizer,
    get_linear_schedule_with_warmup,
)

EPOCHS, BATCH, RATE, WEIGHT_DECAY = 8, 32, 5e-5, 0.01
IGNORED = -100
Sentences = Sequence[Sequence[str]]


class PlainLoop:
    def __init__(self, encoder: str, sentences: Sentences, tags: Sentences) -> None:
        torch.manual_seed(0)
        self.sentences, self.tags = sentences, tags
        self.labels = sorted({tag for each in tags for tag in each})
        self.tokenizer = AutoTokenizer.from_pretrained(encoder)
        self.model = AutoModelForTokenClassification.from_pretrained(
            encoder, num_labels=len(self.labels), dtype=torch.float32
        )
        random, numbers = Random(0), range(len(sentences))
        orders = [random.sample(numbers, len(numbers)) for _ in range(EPOCHS)]
        self.batches = [order[i : i + BATCH] for order in orders for i in numbers[::BATCH]]

    def steps(self) -> Iterator[float]:
        """Train, and give the CPU seconds of each step."""
        weights = list(self.model.train().parameters())
        optimiser = torch.optim.AdamW(weights, RATE, weight_decay=WEIGHT_DECAY, fused=True)
        schedule = get_linear_schedule_with_warmup(optimiser, 0, len(self.batches))
        for batch in self.batches:
            start = time.process_time()
            inputs, firsts = self._inputs([self.sentences[i] for i in batch])
            gold = torch.full_like(inputs["input_ids"], IGNORED)
            for row, number in enumerate(batch):
                for word, piece in firsts[row].items():
                    gold[row, piece] = self.labels.index(self.tags[number][word])
            self.model(**inputs, labels=gold).loss.backward()
            torch.nn.utils.clip_grad_norm_(weights, 1.0)
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()
            yield time.process_time() - start

    def estimate(self, times: Sequence[float]) -> float:
        """All steps' seconds from the first few, by a line through their padded sizes.

        The very first is left out, since it allocates the optimiser's state.
        """
        batches = ([self.sentences[i] for i in batch] for batch in self.batches)
        sizes = [self._inputs(batch)[0]["input_ids"].numel() for batch in batches]
        slope, intercept = linear_regression(sizes[1 : len(times)], times[1:])
        return slope * sum(sizes) + intercept * len(sizes)

    @torch.no_grad()
    def tag(self, sentences: Sentences) -> list[list[str]]:
        found = []
        for start in range(0, len(sentences), BATCH):
            batch = sentences[start : start + BATCH]
            inputs, firsts = self._inputs(batch)
            best = self.model.eval()(**inputs).logits.argmax(2).tolist()
            for forms, first, row in zip(batch, firsts, best, strict=True):
                words = range(len(forms))
                found.append([self.labels[row[first[w]]] if w in first else "O" for w in words])
        return found

    def _inputs(self, batch: Sentences) -> tuple[dict[str, torch.Tensor], list[dict[int, int]]]:
        """With the place of each word's first piece."""
        inputs = self.tokenizer(
            [list(forms) for forms in batch],
            is_split_into_words=True,
            padding=True,
            truncation=True,
            max_length=512,
            return_tensors="pt",
        )
        owners = (list(enumerate(inputs.word_ids(row))) for row in range(len(batch)))
        firsts = [{word: i for i, word in reversed(row) if word is not None} for row in owners]
        return dict(inputs), firsts
