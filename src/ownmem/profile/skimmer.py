"""Whether a text that the reader does not read is sensitive, such as a reply or a document.

A tiny network judges each sentence, as docs/sensitivity.md describes. Training shares this.
"""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Final

import numpy as np

from ownmem.language.sentences import whole
from ownmem.profile import reader
from ownmem.profile.pieces import PADDING, Vocabulary
from ownmem.providers.onnx import PerProcess

WEIGHTS: Final = Path(__file__).with_name("skimmer.npz")
REACH: Final = 2  # pieces on each side that are seen with a piece
LONGEST: Final = 48  # pieces; a longer sentence is judged in stretches, lest its length hide a part
_OVERLAP: Final = 12
# Among many sentences, one looks a little sensitive by chance. So each doubling of their number
# past two asks for a higher score, up to one that a plain disclosure still passes.
_PER_DOUBLING: Final = 0.25
_HIGHEST_BAR: Final = 1.0


def are_sensitive(texts: Sequence[str]) -> list[bool]:
    """A text is sensitive if a part of it is. When unsure, it is."""
    return [_shipped.get().is_sensitive(text) for text in texts]


def stretches(vocabulary: Vocabulary, text: str) -> Iterator[list[int]]:
    for start, stop in whole(text, 0, len(text)):
        sentence = text[start:stop]
        ids = vocabulary.ids(sentence.lower() if sentence.isupper() else sentence)
        for first in range(0, max(len(ids) - _OVERLAP, 1), LONGEST - _OVERLAP):
            if stretch := ids[first : first + LONGEST]:
                yield stretch


class Skimmer:
    def __init__(self, weights: Path = WEIGHTS) -> None:
        self._vocabulary = Vocabulary(reader.SHIPPED / reader.VOCABULARY)
        with np.load(weights) as file:
            self._weights = dict(file)

    def is_sensitive(self, text: str) -> bool:
        scores = list(self.scores(text))
        bar = min(_PER_DOUBLING * math.log2(max(len(scores) / 2, 1)), _HIGHEST_BAR)
        return any(score > bar for score in scores)

    def scores(self, text: str) -> Iterator[float]:
        """One for each stretch. Above zero, a stretch by itself is sensitive."""
        weights, margin = self._weights, [PADDING] * REACH
        for ids in stretches(self._vocabulary, text):
            vectors = weights["pieces"][margin + ids + margin].astype(np.float32)
            around = np.hstack([vectors[n : n + len(ids)] for n in range(2 * REACH + 1)])
            signs = np.maximum(around @ weights["signs"] + weights["signs_bias"], 0)
            pooled = np.concatenate([signs.max(0), signs.mean(0)])
            yield float(pooled @ weights["verdict"] + weights["verdict_bias"])


_shipped: Final = PerProcess(Skimmer)
