"""How far a figure could move with other people."""

import numpy as np

DRAWS = 2000


def drawn_again(counts):
    """The ratio of the sums, each time that the rows (a count, and out of what) are drawn again."""
    counts = np.array(counts, float)
    drawn = counts[np.random.default_rng(0).integers(len(counts), size=(DRAWS, len(counts)))].sum(1)
    return drawn[:, 0] / drawn[:, 1].clip(1)


def with_interval(counts, decimals=2):
    """The ratio of the sums, and the middle 95% of it when the chats or people are drawn again."""
    low, high = np.percentile(drawn_again(counts), (2.5, 97.5))
    some, every = np.sum(counts, axis=0)
    figure, low, high = (f"{each:.{decimals}f}" for each in (some / max(every, 1), low, high))
    interval = f" ({low} to {high})" if len(counts) > 1 else ""
    return f"{figure}{interval} of {every:.0f}"
