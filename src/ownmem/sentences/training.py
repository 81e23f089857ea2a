"""Fitting the sentence model to an embedder, on the model-labelled sentences in examples/."""

import random
import re
from collections import Counter
from importlib import resources
from typing import Final, NamedTuple

import numpy as np

from ownmem.providers.embedder import Embedder, unit_vectors
from ownmem.sentences.model import FRAMES, LABELS, Model, cues, softmax
from ownmem.sentences.subjects import SUBJECTS
from ownmem.store.base import Vectors

_HIDDEN: Final = 96
_EPOCHS: Final = 14
_BATCH: Final = 128
_RATE: Final = 0.004
_DECAY: Final = 0.1
_DROPOUT: Final = 0.3
_CUE_WEIGHT: Final = 0.7
_LEAST_USES: Final = 5  # of a cue
_WITHOUT_CUES: Final = 0.2  # so that the vector alone serves a language that has none of them
_MIXED: Final = 0.7  # the share of examples that are also run together with a question
_THEMES: Final = 16
_CHANGE_IF_NOT_LASTING: Final = 0.3  # its weight: these are not labelled for change
_JOINTS: Final = (" ", " ", " ", ", ", " so ", ", so ", " and ", " btw ", " but ")
_PUNCTUATION: Final = re.compile(r"[.,!?'’]")


class Example(NamedTuple):
    text: str
    label: int  # a position in LABELS
    is_change: bool


def examples() -> list[Example]:
    """Each line of a file is a label, with "+" if it tells of a change, a tab and a sentence.

    A sentence with "{}" stands for several, on themes that a statement might also have.
    """
    package, chance = resources.files(__package__), random.Random(0)
    themes = package.joinpath("themes.txt").read_text("utf-8").splitlines()
    files = sorted(package.joinpath("examples").iterdir(), key=str)
    rows = [line.split("\t") for file in files for line in file.read_text("utf-8").splitlines()]
    return [
        Example(text.replace("{}", theme), LABELS.index(tag.rstrip("+")), "+" in tag)
        for tag, text in rows
        for theme in (chance.sample(themes, _THEMES) if "{}" in text else [""])
    ]


def fit(embedder: Embedder, given: list[Example]) -> Model:
    every = [*given, *_run_together(given)]
    vectors = unit_vectors(embedder, [each.text for each in every])
    found = [cues(each.text) for each in every]
    uses = Counter(cue for each in found[: len(given)] for cue in each)
    vocabulary = sorted(cue for cue, count in uses.items() if count >= _LEAST_USES)
    positions = {cue: position for position, cue in enumerate(vocabulary)}
    has_cue = np.zeros((len(every), len(vocabulary)), np.bool_)
    for row, each in zip(has_cue, found, strict=True):
        row[[positions[cue] for cue in each if cue in positions]] = True

    centre = vectors.mean(axis=0)
    scale = np.float32(0.4) / max((vectors - centre).std(), np.float32(1e-6))
    first, hidden_bias, to_labels, label_bias = _train((vectors - centre) * scale, has_cue, every)
    from_vector = first[: len(centre)] * scale
    plain = vectors[: len(given)]
    chance = np.vecdot(plain, np.random.default_rng(0).permutation(plain))
    return Model(
        fingerprint=embedder.fingerprint,
        vocabulary="\n".join(vocabulary),
        from_vector=from_vector,
        from_cues=first[len(centre) :] * np.float32(_CUE_WEIGHT),
        hidden_bias=hidden_bias - centre @ from_vector,
        to_labels=to_labels,
        label_bias=label_bias,
        unrelated=float(chance.mean()),
        spread=max(float(chance.std()), 1e-3),
    )


def _run_together(given: list[Example]) -> list[Example]:
    """People say things in passing: "im coeliac whats quick for tea" still states a condition."""
    chance = random.Random(0)
    asks = [each.text for each in given if LABELS[each.label] in ("question", "request")]
    mixed = []
    for each in chance.sample(given, int(_MIXED * len(given))):
        parts = [each.text, chance.choice(asks)]
        if chance.random() < 0.4 and LABELS[each.label] not in FRAMES:
            parts.reverse()
        text = parts[0].rstrip(".!?") + chance.choice(_JOINTS) + parts[1]
        if chance.random() < 0.6:
            text = _PUNCTUATION.sub("", text.lower())
        mixed.append(each._replace(text=text))
    return mixed


def _train(vectors: Vectors, has_cue: np.ndarray, every: list[Example]) -> list[Vectors]:
    """One hidden layer, by Adam with dropout."""
    chance = np.random.default_rng(0)
    wanted = np.eye(len(LABELS) + 1, dtype=np.float32)[[each.label for each in every]]
    wanted[:, -1] = [each.is_change for each in every]
    lasts = np.array([each.label < len(SUBJECTS) for each in every])
    inputs, outputs = vectors.shape[1] + has_cue.shape[1], wanted.shape[1]
    shapes = [(inputs, _HIDDEN), (_HIDDEN,), (_HIDDEN, outputs), (outputs,)]
    weights = [0.03 * chance.standard_normal(shape, np.float32) for shape in shapes]
    means, squares = ([np.zeros_like(each) for each in weights] for _ in range(2))

    def dropped(values: Vectors) -> Vectors:
        return values * (chance.random(values.shape, np.float32) > _DROPOUT) / (1 - _DROPOUT)

    order = np.concatenate([chance.permutation(len(every)) for _ in range(_EPOCHS)])
    for step, start in enumerate(range(0, len(order), _BATCH), 1):
        rows = order[start : start + _BATCH]
        with_cues = np.float32(_CUE_WEIGHT) * (chance.random((len(rows), 1)) > _WITHOUT_CUES)
        # Few cues occur in any one batch, and only their weights are touched.
        present = np.flatnonzero(has_cue[rows].any(axis=0))
        used = np.concatenate([np.arange(vectors.shape[1]), vectors.shape[1] + present])
        seen = dropped(np.hstack([vectors[rows], has_cue[rows][:, present] * with_cues]))
        summed = seen @ weights[0][used] + weights[1]
        kept = dropped((summed > 0).astype(np.float32))
        scores = (summed * kept) @ weights[2] + weights[3]
        change = (1 + np.tanh(scores[:, -1:] / 2)) / 2
        error = np.hstack([softmax(scores[:, :-1]), change]) - wanted[rows]
        error[:, -1] *= np.where(lasts[rows], 1, _CHANGE_IF_NOT_LASTING)
        back = (error @ weights[2].T) * kept
        slopes = [seen.T @ back, back.sum(axis=0), (summed * kept).T @ error, error.sum(axis=0)]
        rate = _RATE * (1 - start / len(order))
        for n, slope in enumerate(slopes):
            part = used if n == 0 else slice(None)
            means[n][part] = mean = 0.9 * means[n][part] + 0.1 * slope
            squares[n][part] = square = 0.99 * squares[n][part] + 0.01 * slope * slope
            size = np.sqrt(square / (1 - 0.99**step)) + 1e-6
            weights[n][part] -= rate * (mean / size + _DECAY * weights[n][part])
    return weights
