"""The taggers by name. Importing this loads no numerical library; asking for a class does."""

import dataclasses
from collections.abc import Mapping
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, NamedTuple

from models_ml.taggers import modelfile
from models_ml.taggers.morph.config import MorphConfig
from models_ml.taggers.mwe_baseline.config import BaselineConfig
from models_ml.taggers.mwe_crf.config import ChainConfig, CrfConfig
from models_ml.taggers.mwe_neural.config import NeuralConfig
from models_ml.taggers.ner.config import NerConfig
from models_ml.taggers.protocol import Tagger
from workbench.core.errors import InputError, UserError


class TaggerSpec(NamedTuple):
    description: str
    config: type  # a frozen dataclass of int, float and str settings, each with a default
    path: str  # of the class, as module:name
    layer: str = "mwe"  # the one that it makes suggestions on


TAGGERS = {
    "mwe-crf": TaggerSpec(
        "A variable-length CRF that tags parts of speech and fixed MWEs together.",
        CrfConfig,
        "models_ml.taggers.mwe_crf.model:MweCrf",
    ),
    "mwe-bio": TaggerSpec(
        "A linear-chain CRF that marks MWEs with B and I tags.",
        ChainConfig,
        "models_ml.taggers.mwe_bio.model:MweBio",
    ),
    "mwe-baseline": TaggerSpec(
        "Longest match, with each expression and word read the way it mostly was.",
        BaselineConfig,
        "models_ml.taggers.mwe_baseline.model:MweBaseline",
    ),
    "mwe-neural": TaggerSpec(
        "A pretrained encoder that tags parts of speech and MWEs of every kind, listed or not.",
        NeuralConfig,
        "models_ml.taggers.mwe_neural.model:MweNeural",
    ),
    "morph": TaggerSpec(
        "A BiLSTM that tags part of speech and all morphological features together.",
        MorphConfig,
        "models_ml.taggers.morph.model:MorphTagger",
        layer="tags",
    ),
    "ner": TaggerSpec(
        "A fine-tuned multilingual encoder that finds named entities.",
        NerConfig,
        "models_ml.taggers.ner.model:NerTagger",
        layer="entities",
    ),
}
NUMBERS = {int: "a whole number", float: "a number"}


def tagger_class(name: str) -> type[Tagger]:
    return resolve_name(_spec(name).path)


def layer_of(name: str) -> str:
    return _spec(name).layer


def on_layer(layer: str) -> list[str]:
    return [name for name, spec in TAGGERS.items() if spec.layer == layer]


def make_config(name: str, settings: Mapping[str, str], words: int | None = None) -> Any:
    """The tagger's defaults or those of a `preset`, overridden by the strings of `--set KEY=VALUE`.

    Where none is named, the number of training `words` chooses the preset.
    """
    config: Any = _spec(name).config
    types = {field.name: field.type for field in dataclasses.fields(config)}
    for key in settings:
        if key not in types:
            known = ", ".join(types) or "none"
            raise UserError(f"{name} has no setting '{key}'. Its settings: {known}.")
    if hasattr(config, "PRESETS"):
        if words is not None:
            settings = {"preset": config.preset_for(words, settings), **settings}
        settings = {**config.PRESETS.get(settings.get("preset"), {}), **settings}
    return config(**{key: _parse(key, text, types[key]) for key, text in settings.items()})


def load(path: Path) -> Tagger:
    """Open a model file, whichever tagger wrote it."""
    name = modelfile.tagger_name(path)
    if name not in TAGGERS:
        raise InputError(str(path), f"this version of the workbench has no tagger '{name}'")
    return tagger_class(name).load(path)


def _spec(name: str) -> TaggerSpec:
    if name not in TAGGERS:
        raise UserError(f"There is no tagger '{name}'. The taggers: {', '.join(TAGGERS)}.")
    return TAGGERS[name]


def _parse(key: str, text: str, kind: Any) -> Any:
    try:
        return kind(str(text))
    except ValueError:
        raise UserError(f"The setting {key} must be {NUMBERS[kind]}, not '{text}'.") from None
