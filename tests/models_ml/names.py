"""A tiny language with people and places, and an encoder small enough to learn it in a moment."""

from random import Random

from annotation.treebank.iob import plain_lines
from tests.morphology import test_encoder

NAMES = {"PER": ["Ada King", "Ada", "Alan Bell", "Bell"], "LOC": ["New York", "Oslo", "York"]}
VERBS = ["saw", "left", "met"]
WORDS = sorted({*" ".join([*NAMES["PER"], *NAMES["LOC"], *VERBS]).split(), "."})
QUICK = {"epochs": "6", "batch_size": "8", "encoder_rate": "0.01", "learning_rate": "0.05"}


def save_encoder(folder):
    return test_encoder.save_encoder(folder, WORDS)


def sentences(count, seed=0):
    """Words and IOB2 tags: a name, a verb, a name."""
    random = Random(seed)

    def name():
        category = random.choice(sorted(NAMES))
        words = random.choice(NAMES[category]).split()
        return [(word, f"{'I' if i else 'B'}-{category}") for i, word in enumerate(words)]

    rows = ([*name(), (random.choice(VERBS), "O"), *name(), (".", "O")] for _ in range(count))
    return [tuple(map(list, zip(*row, strict=True))) for row in rows]


def iob(count, seed=0):
    return "".join(f"{plain_lines(*sentence)}\n\n" for sentence in sentences(count, seed))
