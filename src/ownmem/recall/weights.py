"""How much each ranking signal counts. See docs/recall.md, and benchmarks/fit.py."""

from dataclasses import dataclass
from typing import Final


@dataclass(frozen=True, slots=True)
class Weights:
    """A score is linear in each of them."""

    meaning: float = 0.25  # for each standard deviation of cosine
    sentence: float = 0.1  # the same, for what its best sentence has over a chunk
    keywords: float = 0.7
    nearby: float = 0.9
    after_question: float = 0.6
    after_statement: float = 0.2
    conversation: float = 0.8
    other_speaker: float = 1.0
    other_voice: float = 1.5
    lasting: float = 0.1
    subject: float = 0.3
    date: float = 2.6
    week_after_date: float = 1.5
    when: float = 1.0
    # Together, a turn's "substance"
    length: float = 0.33
    only_asks: float = 0.15
    dated: float = 0.2
    opening: float = 0.35


WEIGHTS: Final = Weights()
