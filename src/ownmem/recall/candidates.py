"""The chunks that may be returned, and how each matches the query by itself."""

from dataclasses import dataclass

import numpy as np

from ownmem.corpus import reading
from ownmem.corpus.filters import Filters
from ownmem.corpus.index import NONE, Index, Mask
from ownmem.recall import entities, keywords
from ownmem.recall.keywords import Keywords
from ownmem.recall.periods import Period, named_period
from ownmem.recall.query import Query
from ownmem.recall.statements import Statements, statements_of
from ownmem.recall.succession import Succession, succession_of
from ownmem.records import ALL_KINDS
from ownmem.sentences.model import Model
from ownmem.store.base import NO_CUTOFF, Transaction, Vectors


@dataclass(frozen=True, slots=True)
class Said:
    """The person's own sentences. `closeness` has a value for each, and `subjects` for SUBJECTS."""

    statements: Statements
    succession: Succession
    closeness: Vectors
    gain: Vectors  # by how much its cosine is above its chunk's
    subjects: Vectors


@dataclass(frozen=True, slots=True)
class Candidates:
    """Each array has a value for every row of the index, allowed or not."""

    allowed: Mask
    cosines: Vectors
    keywords: Keywords
    entities: Vectors | None
    period: Period | None
    model: Model | None
    said: Said | None


def allowed_rows(tx: Transaction, index: Index, filters: Filters, now: int) -> Mask:
    allowed = index.live(now, filters.as_of)
    if tx.cutoff != NO_CUTOFF:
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
    tx: Transaction, index: Index, model: Model | None, query: Query, allowed: Mask
) -> Candidates:
    cosines, said = index.cosines(tx, query.vector), None
    if model and query.trust == 1 and len(sentences := index.sentences):
        own = sentences.cosines(query.vector, cosines)
        said = Said(
            statements=statements_of(tx, index),
            succession=succession_of(tx, index, model),
            closeness=model.closeness(own),
            gain=own - cosines.take(sentences.row),
            subjects=model.subjects(query.text, query.vector),
        )
    return Candidates(
        allowed=allowed,
        cosines=cosines,
        keywords=keywords.search(tx, index, query.terms + query.grams, allowed),
        entities=entities.lift(tx, index, query.text, allowed),
        period=named_period(tx, index, query),
        model=model,
        said=said,
    )
