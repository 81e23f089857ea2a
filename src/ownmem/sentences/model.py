"""A small network that says what a sentence does, from its vector and its commonest words."""

import io
import re
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import pairwise
from typing import Final, NamedTuple, Self

import numpy as np

from ownmem.sentences.subjects import SUBJECTS
from ownmem.store.base import Vectors

# What a sentence may do besides state a subject. The last three change how later ones are meant.
ACTS: Final = ("question", "request", "chatter", "passing", "hypothetical", "other", "task")
FRAMES: Final = ("pretend", "paste", "resume")
LABELS: Final = (*(subject.name for subject in SUBJECTS), *ACTS, *FRAMES)

# Stored with each sentence, so their values never change.
CHANGE: Final = 1  # it says that something is no longer as it was
PRETEND: Final = 2  # it starts a role-play
PASTE: Final = 4  # it introduces somebody else's words
RESUME: Final = 8  # it ends a role-play
BORROWED: Final = 16  # its own turn shows that it is quoted, pasted or acted
ASKS: Final = 32

_LIKELY: Final = 0.5
_WORD: Final = re.compile(r"[^\W\d_]+|\d+|[?:]")
_SELF: Final = re.compile("i|im|ive|id|ill|me|my|mine|myself|we|weve|ours?|us").fullmatch
_ENGLISH: Final = re.compile("the|of|is|are|was|were|did|does|what|which|who|how|any|for").fullmatch
_APOSTROPHES: Final = str.maketrans("", "", "'’")


class Reading(NamedTuple):
    subject: int  # the likeliest position in SUBJECTS, if it lasts
    lasting: float  # how likely it says something lasting about the writer
    certainty: float  # how likely the subject is right
    marks: int


def _words(text: str) -> list[str]:
    return _WORD.findall(text.lower().translate(_APOSTROPHES))


def cues(text: str) -> set[str]:
    """Words and pairs of words. A vector blurs the small ones that matter here: if, my, was."""
    words = _words(text)
    found = {*words, *map(" ".join, pairwise(["^", *words, "$"]))}
    if not any(map(_SELF, words)) and any(map(_ENGLISH, words)):
        found |= {"<nobody>", f"<nobody> {words[0]}", f"<nobody> {words[-1]}"}
    return found


def names_self(text: str) -> bool:
    return any(map(_SELF, _words(text)))


def softmax(scores: Vectors) -> Vectors:
    raised = np.exp(scores - scores.max(axis=-1, keepdims=True))
    shares: Vectors = raised / raised.sum(axis=-1, keepdims=True)
    return shares


@dataclass(frozen=True)
class Model:
    fingerprint: str  # of the embedder that it was fitted for
    vocabulary: str  # a cue on each line
    from_vector: Vectors
    from_cues: Vectors
    hidden_bias: Vectors
    to_labels: Vectors  # a column for each of LABELS, and one for "it is a change"
    label_bias: Vectors
    unrelated: float  # the average cosine of two unrelated sentences
    spread: float  # and its standard deviation

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {cue: position for position, cue in enumerate(self.vocabulary.split("\n"))}

    def read(self, texts: Sequence[str], vectors: Vectors) -> list[Reading]:
        scores = self._scores(texts, vectors)
        shares = softmax(scores[:, :-1])
        subjects = shares[:, : len(SUBJECTS)]
        lasting = subjects.sum(axis=1)
        marks = (shares[:, -len(FRAMES) :] > _LIKELY) @ np.array([PRETEND, PASTE, RESUME])
        marks += CHANGE * (scores[:, -1] > 0)
        marks += ASKS * (shares[:, len(SUBJECTS) : len(SUBJECTS) + 2].sum(axis=1) > _LIKELY)
        certainty = subjects.max(axis=1) / np.maximum(lasting, 1e-9)
        columns = (subjects.argmax(axis=1), lasting, certainty, marks)
        return list(map(Reading, *(column.tolist() for column in columns)))

    def subjects(self, text: str, vector: Vectors) -> Vectors:
        """How much a text, such as a question, has to do with each of SUBJECTS. They sum to 1."""
        scores = self._scores([text], vector[None])[0, : len(SUBJECTS)]
        return softmax(scores * np.float32(0.5))

    def closeness(self, cosines: Vectors) -> Vectors:
        """Cosines in standard deviations above chance, which compare across embedders."""
        return (cosines - np.float32(self.unrelated)) / np.float32(self.spread)

    def cosine_at(self, closeness: float) -> float:
        return self.unrelated + closeness * self.spread

    def _scores(self, texts: Sequence[str], vectors: Vectors) -> Vectors:
        # Not a matrix product, which would start threads that fight those of other requests.
        hidden = np.einsum("ij,jk->ik", vectors, self.from_vector) + self.hidden_bias
        for row, text in zip(hidden, texts, strict=True):
            known = sorted(self._positions[cue] for cue in cues(text) if cue in self._positions)
            row += self.from_cues[known].sum(axis=0)
        scores: Vectors = np.einsum("ij,jk->ik", hidden.clip(0), self.to_labels) + self.label_bias
        return scores

    def to_bytes(self) -> bytes:
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        stream = io.BytesIO()
        np.savez_compressed(
            stream,
            **{k: v.astype(np.float16) if np.ndim(v) else v for k, v in values.items()},
        )
        return stream.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        with np.load(io.BytesIO(data)) as stored:
            return cls(
                **{k: v.astype(np.float32) if v.ndim else v.item() for k, v in stored.items()}
            )
