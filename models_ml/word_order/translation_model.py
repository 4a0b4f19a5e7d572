"""Translating into English with a sequence-to-sequence model, on this machine. No Django."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import transformers

from annotation.languages.codes import shortest
from lexicon.sources.languages import english_names
from models_ml.taggers.neural import pretrained
from models_ml.taggers.neural.batching import by_length
from models_ml.taggers.neural.devices import best_device
from workbench.core.errors import UserError

BATCH_CHARACTERS = 2_000
MOST_PIECES = 256  # the first verb comes early, so the rest of a longer sentence is not missed


def translate(texts: Sequence[str], language: str, name: str) -> Iterator[dict[str, str]]:
    """The translations of each batch as they come."""
    with pretrained.opening(name, "translation model"):
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, **pretrained.SAFE)
        model = transformers.AutoModelForSeq2SeqLM.from_pretrained(
            name, use_safetensors=True, **pretrained.SAFE
        ).to(best_device())
    options: dict[str, Any] = {"num_beams": 1, "do_sample": False}
    if hasattr(tokenizer, "src_lang"):  # NLLB, M2M100 and mBART are told both languages
        tokenizer.src_lang = _token(tokenizer, language).strip("_")
        options["forced_bos_token_id"] = tokenizer.convert_tokens_to_ids(_token(tokenizer, "en"))
    prompt = _prompt(tokenizer, model.config.model_type, language)
    for numbers in by_length([len(text) for text in texts], BATCH_CHARACTERS):
        batch = [texts[number] for number in numbers]
        pieces = tokenizer(
            [prompt + text for text in batch],
            padding=True,
            truncation=True,
            max_length=MOST_PIECES,
            return_tensors="pt",
        ).to(model.device)
        most = min(MOST_PIECES, 2 * pieces.input_ids.shape[1] + 10)
        output = model.generate(
            pieces.input_ids, attention_mask=pieces.attention_mask, max_new_tokens=most, **options
        )
        english = tokenizer.batch_decode(output, skip_special_tokens=True)
        yield dict(zip(batch, english, strict=True))


def _prompt(tokenizer: Any, family: str, language: str) -> str:
    """A T5 model must be told its task: MADLAD by a token, and the others in words."""
    if family != "t5":
        return ""
    if "<2en>" in tokenizer.get_vocab():
        return "<2en> "
    return f"translate {min(english_names(shortest(language)), default=language)} to English: "


def _token(tokenizer: Any, language: str) -> str:
    """Such as kaz_Cyrl, __kk__ or kk_KZ."""
    for token in sorted(tokenizer.get_added_vocab()):
        named = re.fullmatch(r"(?:__)?([a-z]{2,3})_\w+", token)
        if named and shortest(named[1]) == shortest(language):
            return token
    raise UserError(f"The translation model does not know the language “{language}”.")
