"""Opening a pretrained transformer, from the Hugging Face hub or a folder."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import nn

from workbench.core.errors import UserError

FAMILIES = ("bert", "camembert", "electra", "roberta", "xlm-roberta")
# A pretrained model is data, like any model file: nothing of it is run or unpickled.
SAFE: dict[str, Any] = {"trust_remote_code": False}


@contextmanager
def opening(name: str, what: str = "encoder") -> Iterator[None]:
    """Quietly, and with one message for whatever goes wrong."""
    import transformers
    from safetensors import SafetensorError

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        yield
    except (OSError, ValueError, SafetensorError) as error:
        advice = "Name a Hugging Face model, or a folder, that has safetensors weights."
        cause = str(error).partition("\n")[0]
        raise UserError(f"The {what} “{name}” cannot be loaded. {advice} ({cause})") from error


def load(name: str) -> tuple[Any, Any]:
    """An encoder's tokenizer, and the model."""
    import transformers

    with opening(name):
        config = transformers.AutoConfig.from_pretrained(name, **SAFE)
        if config.model_type not in FAMILIES:
            known = ", ".join(FAMILIES)
            raise UserError(
                f"The encoder “{name}” is a {config.model_type} model. Use one of: {known}."
            )
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, **SAFE)
        model = transformers.AutoModel.from_pretrained(
            name, use_safetensors=True, dtype=torch.float32, attn_implementation="sdpa", **SAFE
        )
    return tokenizer, model


def fingerprint(model: nn.Module) -> str:
    """Of a sample of the weights: enough to tell that a name now leads to another model."""
    digest = hashlib.sha256()
    for name, weights in model.named_parameters():
        if not name.startswith("pooler"):  # random, in a checkpoint that has none
            digest.update(weights.detach().flatten()[:256].numpy().tobytes())
    return digest.hexdigest()
