"""Fine-tuning. A label may allow several answers, and the loss is that of their sum."""

import time
from typing import NamedTuple

import numpy as np
import torch
from torch.nn import functional

from ownmem.profile import labels, pieces
from ownmem.profile.labels import LABELS, Frame, Voice

_BATCH_PIECES = 1536
_POOL = 1500  # windows that are sorted by length together
_WARM_UP = 0.06
_HEAD_RATE = 8  # times the encoder's
_LOWER_LAYER_RATE = 0.92  # times that of the layer above
_FROZEN_LAYERS = 3  # the lowest, which change least. It saves a sixth of the time
_HIDDEN_PIECES = 0.06
_IF_MARKED = 2.0
_IF_UNSURE = 0.4
_IF_FRAME_UNLABELLED = 0.1  # real chats: most turns begin no frame
_FLAGS = slice(labels.BEGINS, labels.ANSWER + 1)
_CHOICES = ((labels.VOICES, 1.0), (labels.FRAMES, 8.0), (labels.SUBJECT, 0.5))


class Case(NamedTuple):
    ids: list[int]
    wanted: np.ndarray  # for each piece and label: whether it is allowed, or set
    weights: np.ndarray  # the same shape. A choice has its weight in its first column


def cases(vocabulary, turn):
    found = vocabulary.pieces(turn.text)
    wanted, weights = np.zeros((2, len(found), len(LABELS)), np.float32)
    is_real = turn.next_frame is None
    wanted[:, Voice.NONE], wanted[:, Voice.BORROWED], weights[:, 0] = 1, is_real, 1
    for mark in turn.marks:
        rows = [n for n, p in enumerate(found) if p.start < mark.stop and p.stop > mark.start]
        if not rows:
            continue
        wanted[rows] = 0
        wanted[rows, mark.voice] = wanted[rows[0], labels.BEGINS] = 1
        wanted[np.ix_(rows, [labels.SUBJECT.start + n for n in mark.subjects])] = 1
        wanted[rows, labels.CHANGE], wanted[rows, labels.ANSWER] = (
            bool(mark.is_change),
            mark.is_answer,
        )
        weights[rows, 0] = _IF_MARKED if mark.is_sure else _IF_UNSURE
        weights[rows, labels.SUBJECT.start] = bool(mark.subjects)
        weights[rows, _FLAGS] = 1, 0.1 if mark.is_change is None else 1, 1
    windows = list(vocabulary.windows(found, turn.question, turn.frame))
    for window in windows:
        own = slice(window.first, window.first + window.size)
        context = ((len(window.ids) - window.size, 0), (0, 0))
        case = Case(window.ids, np.pad(wanted[own], context), np.pad(weights[own], context))
        if window is windows[-1]:
            case.wanted[0, labels.FRAMES.start + (turn.next_frame or Frame.NONE)] = 1
            case.weights[0, labels.FRAMES.start] = _IF_FRAME_UNLABELLED if is_real else 1
        yield case


def batches(vocabulary, turns, chance):
    every = [case for turn in turns for case in cases(vocabulary, turn)]
    chance.shuffle(every)
    found = []
    for start in range(0, len(every), _POOL):
        found.append([])
        for case in sorted(every[start : start + _POOL], key=lambda case: len(case.ids)):
            if (len(found[-1]) + 1) * len(case.ids) > _BATCH_PIECES:
                found.append([])
            found[-1].append(case)
    chance.shuffle(found)
    return found


def loss_of(network, batch):
    def padded(parts, value=0):
        return torch.nn.utils.rnn.pad_sequence(list(map(torch.tensor, parts)), True, value)

    ids, wanted, weights = zip(*batch, strict=True)
    wanted, weights = padded(wanted), padded(weights)
    ids = padded(ids, pieces.PADDING)
    # So that it learns what surrounds a word, and not just the word.
    ids[(torch.rand(ids.shape) < _HIDDEN_PIECES) & (ids >= pieces.RESERVED)] = pieces.UNKNOWN
    with torch.autocast("cpu", torch.bfloat16, torch.cpu._is_avx512_bf16_supported()):
        scores = network(ids)[0].float()
    loss = functional.binary_cross_entropy_with_logits(
        scores[..., _FLAGS], wanted[..., _FLAGS], weights[..., _FLAGS], reduction="sum"
    )
    for choice, weight in _CHOICES:
        allowed = scores[..., choice].log_softmax(-1).masked_fill(wanted[..., choice] == 0, -1e4)
        loss -= weight * (allowed.logsumexp(-1) * weights[..., choice.start]).sum()
    return loss / _BATCH_PIECES


def fit(network, vocabulary, mixer, chance, epochs, rate):
    network.requires_grad_(False).labels.requires_grad_()
    parts = [list(each.requires_grad_().parameters()) for each in network.layers[_FROZEN_LAYERS:]]
    groups = [
        {"params": part, "peak": rate * _LOWER_LAYER_RATE**depth}
        for depth, part in enumerate(reversed(parts))
    ]
    groups.append({"params": list(network.labels.parameters()), "peak": rate * _HEAD_RATE})
    optimizer = torch.optim.AdamW(groups, weight_decay=0.01, fused=True)
    for epoch in range(epochs):
        network.train()
        began, total = time.monotonic(), 0
        every = batches(vocabulary, mixer.epoch(), chance)
        for step, batch in enumerate(every, 1):
            done = (epoch + step / len(every)) / epochs
            for group in optimizer.param_groups:
                group["lr"] = group["peak"] * min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
            (loss := loss_of(network, batch)).backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimizer.step()
            optimizer.zero_grad()
            total += loss.item() / len(every)
        seconds = time.monotonic() - began
        print(
            f"Epoch {epoch + 1}: {len(every)} steps, loss {total:.3f}, {seconds:.0f} s", flush=True
        )
