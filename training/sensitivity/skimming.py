"""The network that `ownmem.profile.skimmer` runs, and how it learns."""

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from ownmem.profile import reader
from ownmem.profile.pieces import PADDING, Vocabulary
from ownmem.profile.skimmer import LONGEST, REACH, Skimmer, stretches
from training.sensitivity import data
from training.sensitivity.meanings import meanings

_WIDTH, _SIGNS, _LEVELS = 32, 128, 31
_BATCH, _RATE, _DECAY, _NOISE, _DROPOUT, _SPREAD = 128, 5e-3, 0.4, 0.5, 0.2, 0.3
_EPOCHS = 6
_RECALL = 0.85  # of the sensitive texts that are kept for tuning, many of which are hints
_ORDINARY = 3  # for each sensitive example, in an epoch
_JOINED = 0.25  # the share of examples that run on into an ordinary one


class Network(nn.Module):
    def __init__(self, vectors):
        super().__init__()
        self.meanings = vectors * (_SPREAD / vectors.std())
        self.project = nn.Linear(vectors.shape[1], _WIDTH, bias=False)
        self.signs = nn.Linear((2 * REACH + 1) * _WIDTH, _SIGNS)
        self.verdict = nn.Linear(2 * _SIGNS, 1)

    def vectors(self, ids):
        return self.project(self.meanings[ids]) * (ids != PADDING)[:, None]

    def forward(self, ids):
        is_piece = (ids != PADDING)[..., None]
        distinct, places = functional.pad(ids, (REACH, REACH), value=PADDING).unique(
            return_inverse=True
        )
        vectors = self.vectors(distinct)
        vectors = vectors + _NOISE * vectors.std().detach() * torch.randn_like(vectors)
        vectors = functional.embedding(places, vectors)
        around = torch.cat([vectors[:, n : n + ids.shape[1]] for n in range(2 * REACH + 1)], 2)
        signs = self.signs(around).relu() * is_piece
        pooled = torch.cat([signs.max(1).values, signs.sum(1) / is_piece.sum(1)], 1)
        return self.verdict(functional.dropout(pooled, _DROPOUT))[:, 0]

    @torch.no_grad()
    def arrays(self):
        vectors = self.vectors(torch.arange(len(self.meanings)))
        step = vectors.abs().amax(0) / _LEVELS
        return {
            "pieces": (vectors / step).round().numpy().astype(np.int8),
            "signs": (self.signs.weight * step.repeat(2 * REACH + 1)).T.contiguous().numpy(),
            "signs_bias": self.signs.bias.numpy(),
            "verdict": self.verdict.weight[0].numpy(),
            "verdict_bias": self.verdict.bias[0].numpy(),
        }


def _batches(sensitive, contrasts, ordinary, chance):
    """Each example is a list of its spellings."""
    drawn = chance.sample(ordinary, min(len(ordinary), _ORDINARY * len(sensitive)))
    examples = []
    for label, group in ((1.0, sensitive), (0.0, 2 * contrasts), (0.0, drawn)):
        for spellings in group:
            ids = chance.choice(spellings)
            if chance.random() < _JOINED:
                other = chance.choice(ordinary)[0][: LONGEST - len(ids)]
                ids = chance.choice((ids + other, other + ids))
            examples.append((ids, label))
    examples.sort(key=lambda example: (len(example[0]) // 3, chance.random()))
    batches = [examples[n : n + _BATCH] for n in range(0, len(examples), _BATCH)]
    chance.shuffle(batches)
    for batch in batches:
        longest = max(len(ids) for ids, _ in batch)
        padded = [ids + [PADDING] * (longest - len(ids)) for ids, _ in batch]
        yield torch.tensor(padded), torch.tensor([label for _, label in batch])


def _fit(network, groups, chance):
    """`groups` are the sensitive examples, the contrasts to them, and the other ordinary ones."""
    batches = [batch for _ in range(_EPOCHS) for batch in _batches(*groups, chance)]
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, _RATE, len(batches), pct_start=0.1)
    for ids, labels in batches:
        optimizer.zero_grad()
        functional.binary_cross_entropy_with_logits(network(ids), labels).backward()
        optimizer.step()
        schedule.step()


def _spellings(vocabulary, text):
    """As written, and as others would type it. A text of several stretches has none."""
    bare = text.rstrip(".。")
    typed = (text, bare.lower().replace("'", ""), bare[0].upper() + bare[1:] + ".") if bare else ()
    found = [list(stretches(vocabulary, each)) for each in typed]
    return [ids[0] for ids in found if len(ids) == 1]


def _groups(labels):
    vocabulary = Vocabulary(reader.SHIPPED / reader.VOCABULARY)
    contrasts = set(data.written("ordinary"))
    sensitive, contrasting, ordinary = [], [], []
    for text, is_sensitive in labels.items():
        if not data.is_tenth(text) and (found := _spellings(vocabulary, text)):
            group = sensitive if is_sensitive else contrasting if text in contrasts else ordinary
            group.append(found)
    return sensitive, contrasting, ordinary


def train(labels, out, chance):
    network = Network(meanings(reader.SHIPPED / reader.VOCABULARY))
    _fit(network, _groups(labels), chance)
    arrays = network.arrays()
    np.savez(out, **arrays)
    unbiased = Skimmer(out)
    aside = [text for text, is_sensitive in labels.items() if is_sensitive and data.is_tenth(text)]
    bias = np.quantile([max(unbiased.scores(text)) for text in aside], 1 - _RECALL)
    np.savez_compressed(out, **arrays | {"verdict_bias": arrays["verdict_bias"] - np.float32(bias)})
