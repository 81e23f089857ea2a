"""Two small trained networks over the reader's encoder. They predict, and store nothing.

One says what each word names. The other says whether a turn is about its writer's own affairs.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Final, NamedTuple

import numpy as np

from ownmem.entities.extractor import TYPES, UNTYPED
from ownmem.entities.tokens import has_capital
from ownmem.profile import labels, reader
from ownmem.profile.pieces import SEPARATOR, START, Vocabulary
from ownmem.profile.spans import softmax
from ownmem.profile.subjects import POSITIONS
from ownmem.providers.onnx import PerProcess, session_of
from ownmem.store.base import Vectors

WEIGHTS: Final = Path(__file__).parent / "tagger.npz"
KINDS: Final = (*TYPES, "pet", "listener", "ordinary")
LONGEST_TURN: Final = 400  # characters. What is longer was mostly pasted

_WINDOW: Final = 224  # pieces
_WORD_PIECES: Final = 12
_MOST_WORDS: Final = 6
_TAIL: Final = re.compile(r"(?<=\w)(?:-[a-z]{4,})+$")  # Berlin-based
_CODE: Final = re.compile(r"[A-Z]\d+")  # it goes with the name before it: Gate B14
_MODEL: Final = re.compile(r"\d{1,2}(?:$| [.,!?])")  # and so does the number of an iPhone 15
_SURELY_A_PERSON: Final = 0.8
_SURELY_THE_WRITER: Final = 0.9
_SURELY_ORDINARY: Final = 0.95
_SURELY_OWN: Final = 0.7
_IMPLIED: Final = 0.7  # what being the end of a relation adds to a type's likelihood


class Mention(NamedTuple):
    start: int
    end: int
    text: str
    likelihoods: tuple[float, ...]  # of each of KINDS
    is_writer: bool  # as in "my name is Ana"

    @property
    def is_listener(self) -> bool:
        return KINDS[int(np.argmax(self.likelihoods))] == "listener"

    def type(self, implied: str | None = None) -> str:
        """When in doubt it is a thing, and above all no person."""
        scores = dict(zip(KINDS[:-1], self.likelihoods, strict=False))
        scores["person"] += scores.pop("listener")
        if implied and implied != UNTYPED:
            scores[implied] += _IMPLIED
        best = max(scores, key=scores.__getitem__)
        is_unsure = best == "person" and scores[best] < _SURELY_A_PERSON
        return UNTYPED if is_unsure or best == "pet" else best


class Encoder:
    """Always the shipped reader's, since the weights were fitted to it."""

    def __init__(self) -> None:
        self._vocabulary = Vocabulary(reader.SHIPPED / reader.VOCABULARY)
        self._session = session_of(reader.SHIPPED / reader.WEIGHTS)

    def encode(self, words: Sequence[str]) -> tuple[Vectors, Vectors]:
        """For each word: what it means among the others, and the reader's scores."""
        spelled = [self._vocabulary.ids(word)[:_WORD_PIECES] for word in words]
        ids = [piece for pieces in spelled for piece in pieces]
        rows = np.vstack([self._run(ids[n : n + _WINDOW]) for n in range(0, len(ids), _WINDOW)])
        edges = pairwise(accumulate(map(len, spelled), initial=0))
        means = np.array([rows[start:stop].mean(axis=0) for start, stop in edges])
        states, scores = np.hsplit(means, [-len(labels.LABELS)])
        cases = np.array([(has_capital(word), word.isupper()) for word in words], np.float32)
        return np.hstack([states, cases]), scores

    def _run(self, ids: list[int]) -> Vectors:
        pieces = np.array([[START, SEPARATOR, *ids]], np.int64)
        found = self._session.run(["states", "scores"], {"pieces": pieces})
        return np.hstack([each[0, 2:] for each in found])


_encoder: Final = PerProcess(Encoder)


@cache
def _weights() -> dict[str, Vectors]:
    with np.load(WEIGHTS) as stored:
        return {name: stored[name].astype(np.float32) for name in stored}


def _layer(name: str, rows: Vectors) -> Vectors:
    weights = _weights()[name]  # its last row is the bias
    scores: Vectors = rows @ weights[:-1] + weights[-1]
    return scores


def is_own_affair(words: Sequence[str]) -> bool:
    """True of "Email Priya", and not of a story, an exercise or a question about the world."""
    states, _ = _encoder.get().encode(words)
    return bool(1 / (1 + np.exp(-_layer("affairs", states.mean(axis=0))[0])) >= _SURELY_OWN)


def mentions(sentence: list[str]) -> list[Mention]:
    if not any(map(has_capital, sentence)):
        return []
    states, scores = _encoder.get().encode([_TAIL.sub("", word) for word in sentence])
    kinds = softmax(_layer("kinds", _layer("hidden", states).clip(0)))
    is_writer = softmax(scores[:, labels.SUBJECT])[:, POSITIONS["name"]] >= _SURELY_THE_WRITER
    return [
        Mention(
            start,
            end,
            _TAIL.sub("", " ".join(sentence[start:end]).replace(" 's", "'s")),
            tuple(kinds[start:end].mean(axis=0).tolist()),
            bool(is_writer[start:end].all()),
        )
        for start, end in _runs(sentence, _are_names(sentence, kinds))
        if end - start <= _MOST_WORDS
    ]


def _are_names(sentence: list[str], kinds: Vectors) -> list[bool]:
    """A doubtful capital beside a name belongs to it, unless it opens the sentence: Main Street."""
    ordinary = kinds[:, -1]
    is_name = ordinary < 0.5
    for at in np.flatnonzero(kinds[:-1].argmax(axis=1) == KINDS.index("product")):
        is_name[at + 1] |= bool(_MODEL.match(" ".join(sentence[at + 1 : at + 3])))
    is_beside = np.convolve(is_name, (1, 0, 1))[1:-1] > 0
    may_join = [at > 0 and word.istitle() for at, word in enumerate(sentence)]
    return list(is_name | (is_beside & may_join & (ordinary < _SURELY_ORDINARY)))


def _runs(sentence: list[str], is_name: list[bool]) -> Iterator[tuple[int, int]]:
    """A name starts with a capital, and ends with one or with a number."""
    start = end = None
    for at, word in enumerate([*sentence, ","]):
        if word in (",", "and") or not (is_name[at] or (end == at and _CODE.fullmatch(word))):
            if start is not None and end is not None:
                yield start, end
            start = end = None
        elif has_capital(word) or (start is not None and word[0].isdigit()):
            start, end = at if start is None else start, at + 1
