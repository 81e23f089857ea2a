"""The chunks that may be returned, and how each matches the query by itself."""

from dataclasses import dataclass

import numpy as np

from ownmem.corpus import reading
from ownmem.corpus.filters import Filters
from ownmem.index.chunks import NONE, Index, Mask
from ownmem.profile.gauge import Gauge
from ownmem.profile.rows import FOREIGN
from ownmem.profile.statements import Statements, statements_of
from ownmem.profile.succession import Succession, succession_of
from ownmem.recall import entities, keywords
from ownmem.recall.keywords import Keywords
from ownmem.recall.periods import named_period
from ownmem.recall.query import Query
from ownmem.records import ALL_KINDS
from ownmem.store.base import NO_CUTOFF, Transaction, Vectors


@dataclass(frozen=True, slots=True)
class Said:
    """The person's statements. `closeness` has a value for each, and `subjects` for SUBJECTS."""

    statements: Statements
    succession: Succession
    closeness: Vectors
    subjects: Vectors


@dataclass(frozen=True, slots=True)
class Candidates:
    """Each array has a value for every row of the index, allowed or not."""

    allowed: Mask
    cosines: Vectors
    keywords: Keywords
    entities: Vectors | None
    period: Mask | None  # the rows from the days that the query names
    gauge: Gauge
    said: Said
    sentences: Vectors  # the cosine of each of the index's sentences
    gain: Vectors  # by how much the cosine of its best sentence or statement is above its own


def allowed_rows(
    tx: Transaction, index: Index, filters: Filters, now: int, *, with_due: bool = False
) -> Mask:
    allowed = index.live(now, filters.as_of)
    if tx.cutoff != NO_CUTOFF and not with_due:
        allowed &= index.kept(tx)
    if filters.kinds is not None:
        allowed &= np.array([kind in filters.kinds for kind in ALL_KINDS])[index.kind]
    if filters.session_id is not None:
        allowed &= index.session == index.sessions.get(filters.session_id, NONE - 1)
    if filters.since is not None:
        allowed &= index.at >= filters.since
    if filters.until is not None:
        allowed &= index.at <= filters.until
    if filters.project is not None:
        allowed &= ~np.isin(index.item_seq, reading.in_other_projects(tx, filters.project))
    if filters.where:
        allowed &= np.isin(index.version_seq, filters.labelled(tx))
    return allowed


def candidates(
    tx: Transaction, index: Index, gauge: Gauge, query: Query, allowed: Mask
) -> Candidates:
    cosines, statements = index.cosines(tx, query.vector), statements_of(tx, index, gauge)
    sentences = index.sentences.cosines(query.vector, cosines)
    [stated] = statements.stored.directions.cosines(query.vector[None])
    best = cosines.copy()
    if query.trust == 1:
        np.maximum.at(best, index.sentences.row, sentences)
        np.maximum.at(best, statements.stored.row, stated)
    # The vector of a language that the embedder does not read is near all of that language.
    is_read = (statements.stored.marks & FOREIGN == 0) & (query.trust == 1)
    said = Said(
        statements=statements,
        succession=succession_of(tx, statements),
        closeness=gauge.closeness(stated) * is_read,
        subjects=gauge.subjects(query.vector * (query.trust == 1)),
    )
    return Candidates(
        allowed=allowed,
        cosines=cosines,
        keywords=keywords.search(tx, index, query.terms + query.grams, allowed),
        entities=entities.lift(tx, index, query.text, allowed),
        period=named_period(tx, index, query),
        gauge=gauge,
        said=said,
        sentences=sentences,
        gain=best - cosines,
    )
