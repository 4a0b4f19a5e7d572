"""The settings of `ner`. Importing this loads no numerical library."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

from annotation.languages.typology import ORDERS
from models_ml.taggers.settings import check_settings

RANGES = {
    "borrowed": (0, 10**9),
    "encoder_layers": (1, 48),
    "tuned_layers": (0, 48),
    "tuned_embeddings": (0, 1),
    "epochs": (0, 1000),
    "batch_size": (0, 1000),
    "encoder_rate": (0.000001, 0.01),
    "learning_rate": (0.000001, 1),
    "weight_decay": (0, 1),
    "dropout": (0, 0.9),
}
CHOICES = {"preset": ("quick", "paper"), "reorder": ("off", "target", *ORDERS)}


@dataclass(frozen=True)
class NerConfig:
    PRESETS: ClassVar = {
        "paper": {
            "languages": "all",
            "encoder_layers": 48,
            "tuned_layers": 48,
            "tuned_embeddings": 1,
            "epochs": 3,
            "batch_size": 32,
            "encoder_rate": 0.00005,
            "learning_rate": 0.00005,
        }
    }

    preset: str = "quick"
    # These three choose the training data, before the tagger gets it.
    languages: str = "auto"
    borrowed: int = 0
    reorder: str = "off"
    encoder: str = "FacebookAI/xlm-roberta-base"
    encoder_layers: int = 9
    tuned_layers: int = 4
    tuned_embeddings: int = 0
    epochs: int = 0
    batch_size: int = 0
    encoder_rate: float = 0.00015
    learning_rate: float = 0.005
    weight_decay: float = 0.01
    dropout: float = 0.1

    def __post_init__(self) -> None:
        check_settings(self, RANGES, CHOICES)

    @staticmethod
    def preset_for(words: int, settings: Mapping[str, str]) -> str:
        return "quick"

    def epochs_for(self, sentences: int) -> int:
        """Unless set: 20 for 100 sentences, 8 for 1,000, 3 for 10,000, and never fewer than 2."""
        return self.epochs or max(2, min(40, round(8 * (1000 / sentences) ** 0.4)))

    def batch_size_for(self, sentences: int) -> int:
        """Unless set: small enough that a small corpus gets some hundred steps."""
        return self.batch_size or max(4, min(32, round(sentences**0.5 / 2)))
