"""How chunks lie in a row of `blocks`. The migration to format 3 writes this too."""

import json
import struct
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any, Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ownmem.store.base import Vectors

Steps = NDArray[np.int8]

SPAN: Final = 512  # numbers of the person's sequence in a stretch: about 200 turns
NEVER: Final = np.iinfo(np.int64).max
MOST_USES: Final = 255
POSTING: Final = np.dtype([("term", "<i4"), ("uses", "u1")])
# The columns of `Block.chunks`: a chunk's numbers, its labels' positions, and its parts' sizes.
NUMBERS: Final = 10
WIDTH, POSTINGS, SENTENCES = 14, 15, 16
_MOST_STEPS: Final = 127


class Sentence(NamedTuple):
    start: int
    stop: int
    vector: bytes  # empty if its chunk's stands for it


class Chunk(NamedTuple):
    """It holds nothing that can change, such as whether its version is retired."""

    version_seq: int
    item_seq: int
    terms: int
    traits: int
    at: int
    offset: int
    recorded_at: int
    expires_at: int
    start: int
    stop: int
    # Labels
    kind: str
    role: str | None
    session_id: str | None
    speaker: str | None
    # Parts
    vector: bytes
    postings: bytes
    sentences: Sequence[Sentence]  # that start in it


class Block(NamedTuple):
    """The columns of `blocks`."""

    first_seq: int
    last_seq: int
    versions: int
    width: int
    labels: str
    chunks: bytes
    postings: bytes
    sentences: bytes
    vectors: bytes
    sentence_vectors: bytes


def steps_of(vectors: Vectors) -> Steps:
    """A signed byte for each dimension, which moves a cosine by about 0.001."""
    largest = np.abs(vectors).max(axis=1, keepdims=True)
    steps: Steps = np.rint(vectors * (_MOST_STEPS / np.maximum(largest, 1e-12))).astype(np.int8)
    return steps


def vectors_of(stored: Sequence[bytes]) -> Vectors:
    """Of length one. Their steps are the stored ones again."""
    steps = np.frombuffer(b"".join(stored), np.int8).reshape(len(stored), -1).astype(np.float32)
    vectors: Vectors = steps / np.linalg.norm(steps, axis=1, keepdims=True).clip(min=1)
    return vectors


def postings_of(uses: Mapping[str, int]) -> bytes:
    """A term is known by a hash."""
    return b"".join(
        struct.pack("<IB", zlib.crc32(term.encode()), min(count, MOST_USES))
        for term, count in uses.items()
    )


def packed(chunks: Iterable[Chunk]) -> Iterator[Block]:
    """A block for each stretch. The chunks come in the order of their versions."""
    for _, group in groupby(chunks, lambda chunk: chunk.version_seq // SPAN):
        yield _block(list(group))


def _block(chunks: list[Chunk]) -> Block:
    labels: dict[object, int] = {}
    numbers = [
        (
            *each[:NUMBERS],
            *(labels.setdefault(label, len(labels)) for label in each[NUMBERS:WIDTH]),
            len(each.vector),
            len(each.postings) // POSTING.itemsize,
            len(each.sentences),
        )
        for each in chunks
    ]
    sentences = [sentence for each in chunks for sentence in each.sentences]
    return Block(
        first_seq=chunks[0].version_seq,
        last_seq=chunks[-1].version_seq,
        versions=len({each.version_seq for each in chunks}),
        width=len(chunks[0].vector),
        labels=json.dumps(list(labels), ensure_ascii=False),
        chunks=np.array(numbers, "<i8").tobytes(),
        postings=b"".join(each.postings for each in chunks),
        sentences=np.array([(s.start, s.stop, len(s.vector)) for s in sentences], "<i4").tobytes(),
        vectors=b"".join(each.vector for each in chunks),
        sentence_vectors=b"".join(each.vector for each in sentences),
    )


def chunk_rows(data: bytes) -> NDArray[np.int64]:
    return np.frombuffer(data, "<i8").reshape(-1, SENTENCES + 1)


def sentence_rows(data: bytes) -> NDArray[np.int32]:
    """The start and stop of each, and the size of its vector."""
    return np.frombuffer(data, "<i4").reshape(-1, 3)


def unpacked(block: Block) -> list[Chunk]:
    labels, rows, spans = (
        json.loads(block.labels),
        chunk_rows(block.chunks),
        sentence_rows(block.sentences),
    )
    own = _cut(block.sentence_vectors, spans[:, 2])
    sentences = list(map(Sentence, spans[:, 0].tolist(), spans[:, 1].tolist(), own))
    return [
        Chunk._make((*row[:NUMBERS], *map(labels.__getitem__, row[NUMBERS:WIDTH]), *parts))
        for row, *parts in zip(
            rows.tolist(),
            _cut(block.vectors, rows[:, WIDTH]),
            _cut(block.postings, rows[:, POSTINGS] * POSTING.itemsize),
            _cut(sentences, rows[:, SENTENCES]),
            strict=True,
        )
    ]


def _cut(whole: Sequence[Any], sizes: NDArray[Any]) -> list[Any]:
    stops = sizes.cumsum().tolist()
    return [whole[start:stop] for start, stop in zip([0, *stops], stops, strict=False)]
