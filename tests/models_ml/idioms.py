"""A tiny language with every shape of MWE, and an encoder small enough to learn it in a moment.

A word is `form/TAG`, then `/CODES` as cupt has them.
"""

from annotation.treebank.mwes import decode
from models_ml.taggers.protocol import Example
from tests.morphology import test_encoder

GAPPED = "we/PRON took/VERB/1:VPC the/DET hat/NOUN off/ADP/1"
NESTED = "we/PRON took/VERB/1:VPC the/DET ice/NOUN/2:N cream/NOUN/2 off/ADP/1"
SINGLE = "we/PRON overtook/VERB/1:VID the/DET bus/NOUN"
OVERLAPPING = "we/PRON took/VERB/1:LVC;2:LVC walks/NOUN/1 and/CCONJ naps/NOUN/2"
LITERAL = "we/PRON took/VERB the/DET bus/NOUN off/ADP the/DET road/NOUN"
TEXTS = [GAPPED, NESTED, SINGLE, OVERLAPPING, LITERAL]
QUICK = {"epochs": "3", "hidden_size": "16", "learning_rate": "0.03", "dropout": "0"}


def example(text):
    forms, tags, codes = zip(*([*word.split("/"), "*"][:3] for word in text.split()), strict=True)
    return Example(list(forms), list(tags), list(tags), sorted(decode(codes)), open_words=[])


def save_encoder(folder):
    return test_encoder.save_encoder(folder, sorted({f for t in TEXTS for f in example(t).forms}))
