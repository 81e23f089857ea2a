"""The reader's network: a pretrained encoder with a smaller vocabulary, and a layer of labels."""

import json
from collections import Counter
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import nn
from torch.nn import functional

from ownmem.profile import pieces
from ownmem.profile.labels import LABELS

BASE = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
_LAYERS, _WIDTH, _HEADS, _DROPOUT = 12, 384, 12, 0.1
_SHOWN_LAYERS = (4, 8, 12)  # whose states are given out too, for what is trained on top
_VOCABULARY = 80_000
_FIRST_VECTORS = ("<s>", "<pad>", "</s>", "<unk>", "¶", "▁role", "▁paste")  # of reserved pieces


def write_vocabulary(file, texts):
    """Keep every character, what the texts use, and the likeliest. Return their rows in BASE."""
    source = hf_hub_download(BASE, "tokenizer.json", revision=_REVISION)
    with open(source, "rb") as stream:
        recipe = json.load(stream)
    every, whole = recipe["model"]["vocab"], Tokenizer.from_file(source).compile()
    uses = Counter(n for t in texts for n in whole.encode(t, truncation=None, padding=None).ids)
    rows = {piece: row for row, (piece, _) in enumerate(every)}
    ordinary = [row for row, (_, score) in enumerate(every) if score < 0]
    ordinary.sort(key=lambda row: (len(every[row][0]) > 1 and uses[row] == 0, -every[row][1]))
    kept = sorted(ordinary[: _VOCABULARY - pieces.RESERVED])
    reserved = [[f"<\t{n}>", 0.0] for n in range(pieces.RESERVED)]
    vocabulary = reserved + [[every[row][0], round(every[row][1], 3)] for row in kept]
    recipe |= dict.fromkeys(("truncation", "padding", "normalizer", "post_processor"))
    recipe |= {"added_tokens": [], "model": recipe["model"] | {"vocab": vocabulary}}
    file.write_text(json.dumps(recipe, ensure_ascii=False, separators=(",", ":")), "utf-8")
    return [rows[piece] for piece in _FIRST_VECTORS] + kept


def rows_of(vocabulary_file):
    """The rows in BASE of a vocabulary that was written before."""
    source = Path(hf_hub_download(BASE, "tokenizer.json", revision=_REVISION))
    every, kept = (json.loads(f.read_bytes())["model"]["vocab"] for f in (source, vocabulary_file))
    rows = {piece: row for row, (piece, _) in enumerate(every)}
    return [rows[piece] for piece in (*_FIRST_VECTORS, *dict(kept[pieces.RESERVED :]))]


def _part(kind, weights, *names):
    weight, bias = (torch.cat([weights[f"{n}.{end}"] for n in names]) for end in ("weight", "bias"))
    part = nn.Linear(*weight.shape[::-1]) if kind is nn.Linear else nn.LayerNorm(_WIDTH, 1e-12)
    part.load_state_dict({"weight": weight, "bias": bias})
    return part


class _Layer(nn.Module):
    def __init__(self, weights, name):
        super().__init__()
        asked = (f"{name}.attention.self.{each}" for each in ("query", "key", "value"))
        self.attend = _part(nn.Linear, weights, *asked)
        self.gather = _part(nn.Linear, weights, f"{name}.attention.output.dense")
        self.first_norm = _part(nn.LayerNorm, weights, f"{name}.attention.output.LayerNorm")
        self.widen = _part(nn.Linear, weights, f"{name}.intermediate.dense")
        self.narrow = _part(nn.Linear, weights, f"{name}.output.dense")
        self.second_norm = _part(nn.LayerNorm, weights, f"{name}.output.LayerNorm")

    def forward(self, states, mask):
        rows = states.shape[0] if self.training else 1
        heads = self.attend(states).view(rows, -1, 3 * _HEADS, _WIDTH // _HEADS).transpose(1, 2)
        # Spelled out: on a processor, torch's fused attention trains several times slower.
        query, key, value = heads.contiguous().split(_HEADS, 1)
        scores = (query * (_WIDTH // _HEADS) ** -0.5) @ key.transpose(2, 3)
        seen = (scores if mask is None else scores + mask.to(scores.dtype)).softmax(-1) @ value
        seen = self.gather(seen.transpose(1, 2).reshape(rows, -1, _WIDTH))
        states = self.first_norm(states + self._dropped(seen))
        thought = self.narrow(functional.gelu(self.widen(states)))
        return self.second_norm(states + self._dropped(thought))

    def _dropped(self, states):
        if not self.training:
            return states
        # One draw for a whole window: a draw for each piece would take a fifth of the time.
        kept = torch.rand(states.shape[0], 1, _WIDTH) > _DROPOUT
        return states * (kept / (1 - _DROPOUT)).to(states.dtype)


class Network(nn.Module):
    """It takes a padded batch in training, and otherwise one window."""

    def __init__(self, rows):
        super().__init__()
        weights = load_file(hf_hub_download(BASE, "model.safetensors", revision=_REVISION))
        # Frozen, so that the pieces that training never meets stay beside those that it does.
        self.words = nn.Embedding.from_pretrained(
            weights["embeddings.word_embeddings.weight"][rows]
        )
        kind = weights["embeddings.token_type_embeddings.weight"][0]
        self.places = nn.Parameter(weights["embeddings.position_embeddings.weight"] + kind)
        self.norm = _part(nn.LayerNorm, weights, "embeddings.LayerNorm")
        self.layers = nn.ModuleList(_Layer(weights, f"encoder.layer.{n}") for n in range(_LAYERS))
        self.labels = nn.Linear(_WIDTH, len(LABELS))

    def forward(self, ids):
        mask = -1e4 * (ids == pieces.PADDING)[:, None, None] if self.training else None
        states = self.norm(self.words(ids) + self.places[: ids.shape[1]])
        if self.training:
            states = functional.dropout(states, _DROPOUT)
        shown = []
        for number, layer in enumerate(self.layers, 1):
            states = layer(states, mask)
            if number in _SHOWN_LAYERS:
                shown.append(states)
        return self.labels(states), torch.cat(shown, 2)
