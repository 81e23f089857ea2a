"""How much each ranking signal counts. See docs/recall.md, and benchmarks/fit.py."""

from dataclasses import dataclass
from typing import Final


@dataclass(frozen=True, slots=True)
class Weights:
    """A score is linear in each of them."""

    meaning: float = 0.44  # for each standard deviation of cosine. It sets the scale of the rest
    sentence: float = 0.27  # the same, for what its best sentence has over a chunk
    keywords: float = 1.0
    nearby: float = 1.18
    reply: float = 0.46
    statement: float = 0.29
    standing: float = 0.34  # more, for a statement of what the person wants
    substance: float = 0.5
    speaker: float = 0.89
    voice: float = 1.62
    date: float = 1.79


WEIGHTS: Final = Weights()
