"""The layer over a trained reader's states that tells what is sensitive, and how it learns."""

from typing import NamedTuple

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from ownmem.language.sentences import every_place
from ownmem.profile import reader
from ownmem.profile.labels import Frame
from ownmem.profile.pieces import Vocabulary
from ownmem.providers.onnx import session_of
from training.sensitivity.data import is_tenth, real
from training.sensitivity.turns import turns_of

_SIGNS, _EPOCHS, _BATCH, _RATE, _DECAY, _DROPOUT = 64, 5, 64, 2e-3, 1.5, 0.3
_REPEATS = 2  # of what is sensitive in real chats, which is scarce
_RECALL = 0.96  # of the sensitive texts that are kept for tuning


class Run(NamedTuple):
    """A labelled statement or sentence, as the reader saw it within its turn."""

    text: str
    states: torch.Tensor
    is_sensitive: bool


def runs_of(folder, turns, labels):
    vocabulary = Vocabulary(folder / reader.VOCABULARY)
    session = session_of(folder / reader.WEIGHTS)
    for turn in turns:
        pieces = vocabulary.pieces(turn.text)
        windows = vocabulary.windows(pieces, turn.question, Frame.NONE)
        states = np.concatenate(
            [session.run(["states"], {"pieces": [w.ids]})[0][0, -w.size :] for w in windows]
        )
        stops = np.array([piece.stop for piece in pieces])
        for start, stop in sorted({*every_place(turn.text), *(m[:2] for m in turn.marks)}):
            text, within = turn.text[start:stop], slice(*stops.searchsorted((start, stop), "right"))
            if text in labels and within.start < within.stop:
                yield Run(text, torch.tensor(states[within]).half(), labels[text])


class Layer(nn.Module):
    def __init__(self, runs):
        super().__init__()
        states = torch.cat([run.states for run in runs[::20]]).float()
        self.mean, self.spread = states.mean(0), states.std(0)
        self.signs, self.verdict = nn.Linear(len(self.mean), _SIGNS), nn.Linear(_SIGNS, 2)

    def forward(self, runs):
        """What `spans.sensitivity_of` gives for each."""
        states = (torch.cat([run.states for run in runs]).float() - self.mean) / self.spread
        kept = functional.dropout(torch.ones(len(self.mean)), _DROPOUT, self.training)
        scores = self.verdict(self.signs(states * kept).relu())
        each = scores.split([len(run.states) for run in runs])
        sensitive, telling = nn.utils.rnn.pad_sequence(each, True, -1e4).unbind(2)
        return (telling.softmax(1) * sensitive).sum(1)

    @torch.no_grad()
    def arrays(self):
        signs = self.signs.weight / self.spread
        return {
            "signs": signs.T.contiguous().numpy(),
            "signs_bias": (self.signs.bias - signs @ self.mean).numpy(),
            "verdict": self.verdict.weight.T.contiguous().numpy(),
            "verdict_bias": self.verdict.bias.numpy(),
        }


def fitted(runs, chance):
    layer, orders = Layer(runs), [chance.sample(runs, len(runs)) for _ in range(_EPOCHS)]
    batches = [order[n : n + _BATCH] for order in orders for n in range(0, len(order), _BATCH)]
    optimizer = torch.optim.AdamW(layer.parameters(), weight_decay=_DECAY)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, _RATE, len(batches), pct_start=0.1)
    for batch in batches:
        optimizer.zero_grad()
        wanted = torch.tensor([float(run.is_sensitive) for run in batch])
        functional.binary_cross_entropy_with_logits(layer(batch), wanted).backward()
        optimizer.step()
        schedule.step()
    return layer.eval()


def train(data_folder, labels, folder, chance):
    """Write the layer into a reader's folder."""
    runs = list(runs_of(folder, turns_of(data_folder, labels, chance), labels))
    taught, scarce = [run for run in runs if not is_tenth(run.text)], set(real(data_folder))
    taught += _REPEATS * [run for run in taught if run.is_sensitive and run.text in scarce]
    layer = fitted(taught, chance)
    with torch.no_grad():
        scores = layer([run for run in runs if is_tenth(run.text) and run.is_sensitive])
        layer.verdict.bias[0] -= scores.quantile(1 - _RECALL)
    np.savez(folder / reader.SENSITIVITY, **layer.arrays())
