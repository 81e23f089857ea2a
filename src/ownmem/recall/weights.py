"""How much each ranking signal counts. See docs/recall.md, and benchmarks/fit.py."""

from dataclasses import dataclass
from typing import Final


@dataclass(frozen=True, slots=True)
class Weights:
    """A score is linear in each of them."""

    meaning: float = 0.44  # for each standard deviation of cosine
    sentence: float = 0.4  # the same, for what its best sentence has over a chunk
    keywords: float = 1.08
    nearby: float = 1.2
    after_question: float = 0.69
    after_statement: float = 0.18
    answer: float = 0.29
    conversation: float = 0.8
    other_speaker: float = 1.0
    other_voice: float = 1.65
    lasting: float = 0.04
    standing: float = 0.38
    subject: float = 0.3
    date: float = 2.6
    week_after_date: float = 1.5
    when: float = 1.14
    # Together, a turn's "substance"
    length: float = 0.18
    only_asks: float = 0.05
    dated: float = 0.2
    opening: float = 0.33


WEIGHTS: Final = Weights()
