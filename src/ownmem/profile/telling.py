"""Which unread turns are likeliest to tell of the person, by the vectors that they already have."""

from typing import Final

import numpy as np

from ownmem.index.chunks import ASSISTANT
from ownmem.providers.embedder import unit_vectors
from ownmem.scope import Scope

_MOST: Final = 1_000
_SHORT: Final = 300  # characters, so that many fit one batch
# What an assistant needs whatever it is asked, with how it changes
_VITAL: Final = (
    "My name is Sam.",
    "I live in this city.",
    "I just moved to another city.",
    "I work as an engineer.",
    "I started a new job.",
    "I am allergic to nuts.",
    "I was diagnosed with a chronic illness.",
    "I take pills every day.",
    "I am vegetarian.",
    "Always keep your answers short.",
)
_OTHER: Final = (
    "I am 34 years old.",
    "I am a student at university.",
    "My wife, my husband.",
    "I have two kids.",
    "I have a dog.",
    "I drive a car.",
    "I love spicy food.",
    "I play tennis as a hobby.",
)
_PACE: Final = np.array([1] * len(_VITAL) + [3] * len(_OTHER))


def likeliest(scope: Scope, version_seqs: list[int]) -> list[int]:
    """Some of them, in order. The examples take turns at choosing the nearest."""
    examples = unit_vectors(scope.parts.embedder, [*_VITAL, *_OTHER])
    with scope.search() as (tx, index):
        cosines = index.cosines_of_each(tx, examples)
    for example, own in zip(examples, cosines, strict=True):
        np.maximum.at(own, index.sentences.row, index.sentences.cosines(example, own))
    is_short = (index.start == 0) & (index.stop <= _SHORT) & (index.voice != ASSISTANT)
    rows = np.flatnonzero(is_short & np.isin(index.version_seq, version_seqs))
    places = 1 + (-cosines[:, rows]).argsort(axis=1).argsort(axis=1)
    rows = rows[(places * _PACE[:, None]).min(axis=0).argsort()[:_MOST]]
    return list(index.version_seq[rows].tolist())
