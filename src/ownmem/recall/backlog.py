"""Reading the sentences that could not be read when they were stored.

They come from an earlier format, an archive, `MEMORY.md`, or an embedder that had no model yet.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Final

from ownmem.corpus import blocks, reading, sentences, space, todo, writing
from ownmem.corpus.index import Index
from ownmem.corpus.writing import Chunk, Draft
from ownmem.documents import catalog
from ownmem.records import CONTEXT
from ownmem.scope import Scope
from ownmem.sentences import models
from ownmem.sentences.model import Model
from ownmem.store.base import Transaction

_BATCH: Final = 200


def model_of(scope: Scope) -> Model:
    return models.obtain(scope.parts.store, scope.parts.embedder)


@contextmanager
def search(scope: Scope, *, is_whole: bool) -> Iterator[tuple[Transaction, Index, Model | None]]:
    """`scope.search()` with every sentence read, or with at most one more batch of them.

    If the index has sentences, their model comes with it.
    """
    with scope.search() as (tx, index):
        if model := models.at_hand(scope.parts.embedder.fingerprint):
            is_ready = not index.sentences.has_unread
        else:
            # Fitting takes a while, so a plain recall does not start it.
            is_ready = not len(index.sentences) and not (is_whole and len(index))
        if is_ready:
            yield tx, index, model
            return
    model = model_of(scope)
    read(scope, is_whole=is_whole)
    with scope.search() as (tx, index):
        yield tx, index, model


def read(scope: Scope, *, is_whole: bool = True) -> None:
    """The newest first. Each batch commits alone."""
    scope = scope.pinned()
    with scope.read() as tx:
        waiting = todo.waiting(tx, "read")[::-1]
    for start in range(0, len(waiting) if is_whole else min(len(waiting), _BATCH), _BATCH):
        _read_batch(scope, waiting[start : start + _BATCH])


def _read_batch(scope: Scope, seqs: list[int]) -> None:
    embedder = scope.parts.embedder
    with scope.read() as tx:
        space.require(tx.account, embedder.fingerprint)
        drafts, chunk_seqs = _own(tx, seqs)
    if drafts:
        writing.read_sentences(embedder, model_of(scope), list(drafts.values()))
    with scope.write() as tx:
        space.require(tx.account, embedder.fingerprint)
        earlier_seq = tx.account.seq
        taken = todo.take(tx, "read", seqs)
        placed = [
            (seq, chunk_seq, sentence)
            for seq in sorted(taken.intersection(drafts))
            for chunk_seq, chunk in zip(chunk_seqs[seq], drafts[seq].chunks, strict=True)
            for sentence in chunk.sentences or ()
        ]
        sentences.store(tx, placed)
        tx.take_seqs()  # so that cached indexes see that less is waiting
        blocks.pack(tx, earlier_seq)


def _own(tx: Transaction, seqs: list[int]) -> tuple[dict[int, Draft], dict[int, list[int]]]:
    """The versions that hold the person's own words, with their chunks and those chunks' `seq`."""
    own = [
        v for v in reading.by_seq(tx, seqs).values() if sentences.may_be_own(v.kind, v.role, v.name)
    ]
    passages = [each.id for each in own if each.kind == CONTEXT]
    noted = catalog.passages_of_note(tx, sentences.PROFILE_NOTE, passages)
    drafts = {v.seq: v.successor() for v in own if v.kind != CONTEXT or v.id in noted}
    chunk_seqs: dict[int, list[int]] = {}
    for seq, version_seq, start, stop, embedding in tx.rows(
        "SELECT seq, version_seq, start, stop, embedding FROM chunks "
        "WHERE owner_id = :owner AND version_seq IN :seqs ORDER BY seq",
        seqs=list(drafts),
    ):
        [vector] = tx.matrix([embedding])
        drafts[version_seq].chunks.append(Chunk(start, stop, Counter(), 0, vector))
        chunk_seqs.setdefault(version_seq, []).append(seq)
    return drafts, chunk_seqs
