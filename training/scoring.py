"""How a network does on labelled turns, each read by itself."""

from functools import cache

import numpy as np

from ownmem.profile import reader, rows
from ownmem.profile.labels import Frame, Voice

_BIASES = np.arange(-4, 2.1, 0.25).tolist()


def counts(turn, found):
    """Spans that are right, all spans, sure labels that are found, and all sure labels."""
    held = {n for span in found for n in range(span.start, span.stop)}
    sure = [range(mark.start, mark.stop) for mark in turn.marks if mark.is_sure]
    right = sum(any(s.start < m.stop and m.start < s.stop for m in turn.marks) for s in found)
    return right, len(found), sum(2 * len(held.intersection(r)) >= len(r) for r in sure), len(sure)


class Scorer:
    def __init__(self, vocabulary, network):
        self._vocabulary, self._scores = vocabulary, cache(lambda ids: network(list(ids)))

    def figures(self, turns, bias):
        right, shown, found, sure = np.sum(
            [counts(t, self._stated(t, bias)) for t in turns], axis=0
        )
        return {"precision": round(right / max(shown, 1), 3), "recall": round(found / sure, 3)}

    def best_bias(self, turns):
        """That at which the lower of precision and recall is highest."""
        return max(_BIASES, key=lambda bias: min(self.figures(turns, bias).values()))

    def _stated(self, turn, bias):
        spans, *_ = reader.read(
            self._vocabulary, self._network, turn.text, turn.question, Frame.NONE, bias
        )
        return [s for s in spans if s.voice == Voice.OWN and 1000 * s.likelihood >= rows.STATED]

    def _network(self, ids):
        return self._scores(tuple(ids))
