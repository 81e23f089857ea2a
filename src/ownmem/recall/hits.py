"""From scores to hits: choose the best rows, and read them."""

import json
from datetime import tzinfo
from functools import reduce
from typing import Final, NamedTuple

import numpy as np

from ownmem.corpus import reading, settings
from ownmem.corpus.index import Index, Mask
from ownmem.corpus.reading import Version
from ownmem.recall.annotations import Annotations, annotate
from ownmem.recall.candidates import Candidates
from ownmem.recall.query import Query
from ownmem.records import Hit
from ownmem.store.base import Transaction, Vectors
from ownmem.times import from_micros, from_optional_micros

_DECIMALS: Final = 4  # below this, differences are rounding noise and count as ties


class Found(NamedTuple):
    """A hit, with how well it matches in absolute terms."""

    hit: Hit
    cosine: float
    coverage: float  # the share of the query's keyword weight that it holds
    chunk: int  # which of the hit's chunks matched best, from 0
    row: int  # that chunk's row in the index


def hits(
    tx: Transaction,
    index: Index,
    query: Query,
    among: Candidates,
    shares: dict[str, Vectors],
    limit: int,
) -> list[Found]:
    scores = reduce(np.add, shares.values()).round(_DECIMALS)
    rows = np.array(_best_rows(index, scores, among.allowed, limit))
    seqs = index.version_seq[rows].tolist()
    versions = reading.by_seq(tx, seqs)
    notes = annotate(tx, versions.values(), query.now)
    explained = np.array([share[rows] for share in shares.values()], float).round(_DECIMALS)
    # Rounding goes to the first share, so that the shares add up to the score that ranked.
    explained[0] = (scores[rows] - explained[1:].sum(axis=0)).round(_DECIMALS)
    zone = settings.zone(tx.account)
    read = [
        _hit(versions[seq], notes, dict(zip(shares, values, strict=True)), zone)
        for seq, values in zip(seqs, (explained.T + 0.0).tolist(), strict=True)
    ]
    coverages = among.keywords.scores[rows] / (among.keywords.weight or 1)
    chunks = rows - index.version_seq.searchsorted(seqs)
    columns = (among.cosines[rows], coverages, chunks, rows)
    return list(map(Found, read, *(column.tolist() for column in columns)))


def _best_rows(index: Index, scores: Vectors, allowed: Mask, limit: int) -> list[int]:
    """The best chunk of each of the best versions. Of two that tie, the later saved comes first."""
    among = scores[allowed]
    wanted = limit
    while True:
        cut = max(len(among) - wanted, 0)
        among.partition(cut)
        top = ((scores >= among[cut]) & allowed).nonzero()[0][::-1]
        ranked = top[(-scores[top]).argsort(kind="stable")]
        best: dict[int, int] = {}
        for version_seq, row in zip(
            index.version_seq[ranked].tolist(), ranked.tolist(), strict=True
        ):
            best.setdefault(version_seq, row)
        if len(best) >= limit or cut == 0:
            return list(best.values())[:limit]
        wanted *= 4


def _hit(
    version: Version, notes: Annotations, shares: dict[str, float], zone: tzinfo | None
) -> Hit:
    at = from_micros(version.at, version.offset)
    return Hit(
        id=version.id,
        content=version.content,
        kind=version.kind,
        score=round(sum(shares.values()), _DECIMALS),
        at=at.astimezone(zone) if zone and not version.offset else at,
        metadata=json.loads(version.metadata),
        session_id=version.session_id,
        role=version.role,
        name=version.speaker,
        source=notes.sources.get(version.id),
        explain=shares,
        conflict_ids=tuple(notes.conflict_ids.get(version.id, ())),
        source_turns=notes.source_turns.get(version.id, ()),
        valid_until=from_optional_micros(version.valid_until),
    )
