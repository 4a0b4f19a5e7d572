"""Opening a pretrained transformer, from the Hugging Face hub or a folder."""

import hashlib
from typing import Any

import torch
from torch import nn

from workbench.core.errors import UserError

FAMILIES = ("bert", "camembert", "electra", "roberta", "xlm-roberta")


def load(name: str) -> tuple[Any, Any]:
    """Its tokenizer, and the model."""
    import transformers
    from safetensors import SafetensorError

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    # An encoder is data, like any model file: nothing of it is run or unpickled.
    safe: dict[str, Any] = {"trust_remote_code": False}
    try:
        config = transformers.AutoConfig.from_pretrained(name, **safe)
        if config.model_type not in FAMILIES:
            known = ", ".join(FAMILIES)
            raise UserError(
                f"The encoder “{name}” is a {config.model_type} model. Use one of: {known}."
            )
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, **safe)
        model = transformers.AutoModel.from_pretrained(
            name, use_safetensors=True, dtype=torch.float32, attn_implementation="sdpa", **safe
        )
    except (OSError, ValueError, SafetensorError) as error:
        advice = "Name a Hugging Face model, or a folder, that has safetensors weights."
        cause = str(error).partition("\n")[0]
        raise UserError(f"The encoder “{name}” cannot be loaded. {advice} ({cause})") from error
    return tokenizer, model


def fingerprint(model: nn.Module) -> str:
    """Of a sample of the weights: enough to tell that a name now leads to another model."""
    digest = hashlib.sha256()
    for name, weights in model.named_parameters():
        if not name.startswith("pooler"):  # random, in a checkpoint that has none
            digest.update(weights.detach().flatten()[:256].numpy().tobytes())
    return digest.hexdigest()
