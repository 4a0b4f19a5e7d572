"""The settings of `mwe-neural`. Importing this loads no numerical library."""

from dataclasses import dataclass

from annotation.treebank.lemmas import base_language
from models_ml.taggers.settings import check_settings

ENGLISH, MULTILINGUAL = "FacebookAI/roberta-base", "FacebookAI/xlm-roberta-base"
RANGES = {
    "encoder_layers": (1, 48),
    "tuned_layers": (0, 48),
    "hidden_size": (1, 2000),
    "layers": (0, 8),
    "epochs": (0, 1000),
    "batch_words": (1, 20_000),
    "learning_rate": (0.00001, 1),
    "encoder_rate": (0.000001, 0.01),
    "weight_decay": (0, 1),
    "dropout": (0, 0.9),
    "clue_dropout": (0, 0.9),
    "presumption": (0, 1),
}


@dataclass(frozen=True)
class NeuralConfig:
    encoder: str = ""
    encoder_layers: int = 8
    tuned_layers: int = 0
    hidden_size: int = 192
    layers: int = 1
    epochs: int = 0
    batch_words: int = 400
    learning_rate: float = 0.002
    encoder_rate: float = 0.0001
    weight_decay: float = 0.05
    dropout: float = 0.3
    clue_dropout: float = 0.2
    presumption: float = 0.1

    def __post_init__(self) -> None:
        check_settings(self, RANGES, {})

    def encoder_for(self, language: str) -> str:
        return self.encoder or (ENGLISH if base_language(language) == "en" else MULTILINGUAL)

    def epochs_for(self, words: int) -> int:
        """Unless set: 8 for 50,000 words, and 5 for 200,000."""
        return self.epochs or max(3, min(40, round(8 * (50_000 / words) ** (1 / 3))))
