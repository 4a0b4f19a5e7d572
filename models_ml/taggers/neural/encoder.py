"""A pretrained transformer, from the Hugging Face hub or a folder, as a vector for each word.

Its lower layers are frozen. `read` runs them, once for a sentence that stays in memory, and calling
the encoder on what was read runs the layers that are tuned. Only those are in its `state_dict`, so
a model file stays small, and names the encoder that it needs.
"""

from collections.abc import Iterable, Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding
from torch.nn.utils.rnn import pad_sequence

from models_ml.taggers.neural import packing, pretrained
from models_ml.taggers.neural.batching import by_length
from models_ml.taggers.neural.devices import low_precision
from models_ml.taggers.neural.memory import MEMORY, Frozen
from models_ml.taggers.neural.windows import CONTEXT, Window, windows
from workbench.core.errors import UserError
from workbench.core.inputs import Progress, ignore_progress

BATCH_PIECES = 1024
MOST_PIECES = 512
Sentences = Sequence[Sequence[str]]


class Encoder(nn.Module):
    def __init__(
        self, name: str, *, layers: int, tuned: int, device: torch.device, averaged: int = 1
    ) -> None:
        """Keep its first `layers` layers (all, if it has fewer), and tune the last `tuned` of them.

        If none is tuned, it gives the mean of the last `averaged`.
        """
        super().__init__()
        self.tokenizer, model = pretrained.load(name)
        kept = list(model.encoder.layer[:layers])
        self.split = max(0, len(kept) - tuned)
        self.averaged = 1 if tuned else averaged
        self.name, self.device, self.size = name, device, int(model.config.hidden_size)
        self.fingerprint = pretrained.fingerprint(model)
        self.room = min(MOST_PIECES, model.config.max_position_embeddings - 2) - 2
        self.tuned = nn.ModuleList(kept[self.split :]).to(device)
        self.embeddings: TunedEmbeddings | None = None
        model.encoder.layer, model.pooler = nn.ModuleList(), None
        # No submodules, so that they are never saved, optimised or put in training mode.
        self.frozen = [
            part.to(device).eval().requires_grad_(False) for part in (model, *kept[: self.split])
        ]

    def check(self, fingerprint: str) -> None:
        """Refuse to stand in for the encoder that a model file was trained with."""
        if fingerprint != self.fingerprint:
            cause = f"The encoder “{self.name}” has changed since this model was trained"
            raise UserError(f"{cause}. Put it back, or train again.")

    def pieces_of(self, forms: Iterable[str]) -> list[int]:
        used = {piece for pieces in self._pieces(sorted(set(forms))).values() for piece in pieces}
        return sorted(used | {self.tokenizer.cls_token_id, self.tokenizer.sep_token_id})

    def tune_embeddings(self, pieces: Sequence[int]) -> None:
        """Tune the embeddings too, but of the vocabulary only these rows. No layer may be frozen."""
        if self.split:
            raise UserError("Embeddings can be tuned only with all layers: raise tuned_layers.")
        self.embeddings = TunedEmbeddings(self.frozen[0], pieces).to(self.device)

    def read(
        self, sentences: Sentences, progress: Progress = ignore_progress
    ) -> list[list[Frozen]]:
        if self.embeddings:
            return [[Frozen(torch.empty(0), w) for w in each] for each in self._cut(sentences)]
        reader = (self.name, self.fingerprint, self.split, self.averaged, bool(self.tuned))
        found = {forms: MEMORY.get((reader, forms)) for forms in map(tuple, sentences)}
        new = sorted(forms for forms, frozen in found.items() if frozen is None)
        for forms, frozen in zip(new, self._read(new, progress), strict=True):
            found[forms] = frozen
            MEMORY.put((reader, forms), frozen)
        return [found[tuple(forms)] or [] for forms in sentences]

    def forward(self, sentences: Sequence[Sequence[Frozen]]) -> Tensor:
        """A row for each word of the sentences, end to end: the mean of its pieces' vectors."""
        read = [frozen for sentence in sentences for frozen in sentence]
        cut = [frozen.window for frozen in read]
        if self.embeddings:
            states = self.embeddings(self._padded(cut))[self._mask(cut)]
        else:
            states = torch.cat([frozen.states for frozen in read]).to(self.device).float()
        if not self.tuned:
            return states
        with low_precision(self.device):
            states = packing.run(self.tuned, states, [len(window.pieces) for window in cut])
        return _pool(states, cut)

    def _read(self, sentences: Sentences, progress: Progress) -> list[list[Frozen]]:
        cut = self._cut(sentences)
        flat = [window for each in cut for window in each]
        done: dict[int, Frozen] = {}
        batches = by_length([len(window.pieces) for window in flat], BATCH_PIECES)
        for count, batch in enumerate(batches):
            progress(count, len(batches))
            done.update(zip(batch, self._freeze([flat[i] for i in batch]), strict=True))
        in_order = (done[number] for number in range(len(flat)))
        return [[next(in_order) for _ in each] for each in cut]

    @torch.no_grad()
    def _freeze(self, batch: Sequence[Window]) -> list[Frozen]:
        (embedder, *layers), mask = self.frozen, self._mask(batch)
        with low_precision(self.device):
            states = embedder(self._padded(batch), attention_mask=mask).last_hidden_state[mask]
            lengths, outputs = [len(window.pieces) for window in batch], [states]
            for layer in layers:
                outputs = [*outputs, packing.run([layer], outputs[-1], lengths)][-self.averaged :]
        states = torch.stack(outputs).mean(0)
        sizes = [len(window.pieces) if self.tuned else window.words for window in batch]
        parts = (states if self.tuned else _pool(states, batch)).half().cpu().split(sizes)
        # Copies, since one view would keep the whole batch in memory.
        return [Frozen(part.clone(), window) for part, window in zip(parts, batch, strict=True)]

    def _padded(self, batch: Sequence[Window]) -> Tensor:
        rows = [torch.tensor(window.pieces) for window in batch]
        return pad_sequence(rows, True, self.tokenizer.pad_token_id).to(self.device)

    def _mask(self, batch: Sequence[Window]) -> Tensor:
        lengths = torch.tensor([len(window.pieces) for window in batch])
        return (torch.arange(int(lengths.max())) < lengths[:, None]).to(self.device)

    def _cut(self, sentences: Sentences) -> list[list[Window]]:
        pieces = self._pieces(sorted({form for forms in sentences for form in forms}))
        cut = (windows([pieces[form] for form in forms], self.room) for forms in sentences)
        return [[*map(self._framed, each)] for each in cut]

    def _pieces(self, forms: list[str]) -> dict[str, list[int]]:
        if not forms:
            return {}
        options = {"add_special_tokens": False, "split_special_tokens": True}
        found = self.tokenizer([f" {form}" for form in forms], **options)["input_ids"]
        unknown = [self.tokenizer.unk_token_id]
        return {form: pieces or unknown for form, pieces in zip(forms, found, strict=True)}

    def _framed(self, window: Window) -> Window:
        pieces = [self.tokenizer.cls_token_id, *window.pieces, self.tokenizer.sep_token_id]
        return Window(pieces, [CONTEXT, *window.owners, CONTEXT], window.words)


class TunedEmbeddings(nn.Module):
    """XLM-R's table is two thirds of its weights, and a corpus uses a small part of it."""

    slots: Tensor
    table: Tensor

    def __init__(self, model: nn.Module, pieces: Sequence[int]) -> None:
        super().__init__()
        # Positions and normalisation. Given vectors, it has no use for the table.
        rest = model.get_submodule("embeddings")
        table = rest.get_parameter("word_embeddings.weight").detach()
        del rest.word_embeddings
        self.rest, self.rows = rest.requires_grad_(), nn.Parameter(table[list(pieces)])
        self.widen = getattr(model, "embeddings_project", nn.Identity()).requires_grad_()
        slots = torch.full([len(table)], -1)
        slots[list(pieces)] = torch.arange(len(pieces))
        self.register_buffer("slots", slots, persistent=False)
        self.register_buffer("table", table, persistent=False)

    def forward(self, pieces: Tensor) -> Tensor:
        slots = self.slots[pieces]
        tuned = embedding(slots.clamp(min=0), self.rows)
        vectors = torch.where(slots[..., None] < 0, self.table[pieces], tuned)
        return self.widen(self.rest(inputs_embeds=vectors))


def _pool(states: Tensor, batch: Sequence[Window]) -> Tensor:
    """From a row for each piece of the windows to a row for each word."""
    owners = torch.tensor([owner for window in batch for owner in window.owners])
    owned = (owners != CONTEXT).nonzero()[:, 0].to(states.device)
    sizes = torch.cat(
        [torch.tensor([o for o in window.owners if o != CONTEXT]).bincount() for window in batch]
    ).to(states.device)
    return nn.functional.embedding_bag(owned, states.float(), sizes.cumsum(0) - sizes, mode="mean")
