"""Reading what was stored unread, or was read by an earlier reader.

It comes from an earlier release, an archive, an edit or `MEMORY.md`. The newest goes first, beside
what is likeliest to tell of the person.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Final

from ownmem import limits
from ownmem.corpus import reading, sentences, todo, writing
from ownmem.corpus.reading import Version
from ownmem.corpus.writing import Chunk, Draft
from ownmem.documents import catalog
from ownmem.index import blocks, fingerprints
from ownmem.index.chunks import Carried, Derived, Index
from ownmem.profile import context, telling
from ownmem.profile.context import Context
from ownmem.profile.gauge import Gauge, gauge_of
from ownmem.profile.labels import Frame
from ownmem.profile.reading import Read, read, store
from ownmem.records import CONTEXT
from ownmem.scope import Scope
from ownmem.store import packing
from ownmem.store.base import Transaction
from ownmem.store.packing import vectors_of

_WAITING: Final = """
SELECT t.version_seq, length(v.content) FROM todo t
CROSS JOIN versions v ON (v.owner_id = :owner AND v.seq = t.version_seq)
WHERE t.owner_id = :owner AND t.task = 'read'"""
_LIKELIEST_SHARE: Final = 0.75  # of a batch
_READERS: Final = Carried[set[str]]()
_IS_WAITING: Final = Derived[bool]()


@contextmanager
def search(scope: Scope) -> Iterator[tuple[Transaction, Index, Gauge]]:
    """`scope.search()`, after reading one batch if any is waiting. The worker reads the rest."""
    gauge, worker = gauge_of(scope.parts.embedder), scope.parts.worker
    with scope.search() as (tx, index):
        outdated = list(filter(scope.parts.reader.supersedes, _readers(tx, index)))
        is_waiting = _IS_WAITING.of(index, lambda: todo.has_any(tx, "read"))
        if not outdated and (not is_waiting or worker.has(scope.owner.id)):
            yield tx, index, gauge
            return
    pinned = scope.pinned()
    if outdated:
        with pinned.write() as tx:
            _set_aside(tx, outdated)
    with pinned.read() as tx:
        waiting = todo.waiting(tx, "read")
    first = iter(telling.likeliest(pinned, waiting) if len(waiting) > limits.BACKLOG_TEXTS else ())
    if _read_batch(pinned, first):
        worker.start(scope.owner.id, lambda: _read_batch(pinned, first))
    with scope.search() as (tx, index):
        yield tx, index, gauge


def read_all(scope: Scope) -> None:
    """Each batch commits alone."""
    scope = scope.pinned()
    with scope.write() as tx:
        _set_aside(tx, list(filter(scope.parts.reader.supersedes, _readers_since(tx, 0))))
    while _read_batch(scope, iter(())):
        pass


def requeue(tx: Transaction) -> None:
    """Drop all that was read, with its vectors, to be read again."""
    sentences.requeue(tx)
    _set_aside(tx, list(_readers_since(tx, 0)))


def _readers(tx: Transaction, index: Index) -> set[str]:
    return _READERS.of(index, lambda known, after: (known or set()) | _readers_since(tx, after))


def _readers_since(tx: Transaction, after: int) -> set[str]:
    query = "SELECT DISTINCT reader FROM readings WHERE owner_id = :owner AND version_seq > :after"
    return set(tx.column(query, after=after)) - {""}


def _set_aside(tx: Transaction, readers: list[str]) -> None:
    """Their statements go at once. Their frames stay, since what began one may be gone."""
    if readers:
        seqs = tx.column(
            "UPDATE readings SET reader = '' WHERE owner_id = :owner AND reader IN :readers "
            "RETURNING version_seq",
            readers=readers,
        )
        todo.requeue(tx, "read", seqs)
        tx.run(
            "DELETE FROM statements WHERE owner_id = :owner AND version_seq IN "
            "(SELECT version_seq FROM readings WHERE owner_id = :owner AND reader = '')"
        )
        tx.note_removal()


def _read_batch(scope: Scope, first: Iterator[int]) -> bool:
    """Whether more is waiting."""
    embedder = scope.parts.embedder
    with scope.read() as tx:
        fingerprints.require(tx.account, embedder.fingerprint)
        if not (seqs := _next(tx, first)):
            return False
        versions = _own(tx, seqs)
        stored = blocks.chunks_of(tx, [each.seq for each in versions])
        turns = [each for each in versions if each.role]
        contexts = {
            each.seq: context.before(tx, each.session_id, each.item_seq, scope.now())
            for each in turns
        }
        query = "SELECT version_seq, frame FROM readings WHERE owner_id = :owner AND version_seq IN"
        frames = {seq: Frame(frame) for seq, frame in tx.rows(f"{query} :seqs", seqs=seqs)}
    drafts = {each.seq: _with_chunks(each, stored[each.seq]) for each in versions}
    uncut = [seq for seq, chunks in stored.items() if not any(each.sentences for each in chunks)]
    writing.cut_sentences(embedder, [drafts[seq] for seq in uncut])
    reads: dict[int, Read] = {}
    for each in versions:
        known = contexts.get(each.seq, Context())
        if known.turn in reads:
            known = known._replace(frame=reads[known.turn].next_frame)
        frame = known.frame_at(each.at)
        frame = frames.get(each.seq, Frame.NONE) if frame is None else frame
        reads[each.seq] = read(scope.parts, drafts[each.seq], known.question, frame)
    with scope.write() as tx:
        fingerprints.require(tx.account, embedder.fingerprint)
        taken = todo.take(tx, "read", seqs).intersection(reads)
        cut = [
            chunk._replace(sentences=[each.stored() for each in drafted.sentences])
            for seq in taken.intersection(uncut)
            for chunk, drafted in zip(stored[seq], drafts[seq].chunks, strict=True)
            if drafted.sentences
        ]
        blocks.replace(tx, cut)
        _replace(tx, {seq: each for seq, each in reads.items() if seq in taken})
        for each in (each for each in turns if each.seq in taken):
            left = Context("", reads[each.seq].next_frame, each.at)
            todo.requeue(
                tx, "read", context.misread_after(tx, each.session_id, each.item_seq, left)
            )
        tx.take_seqs()  # so that cached indexes see that less is waiting
        return todo.has_any(tx, "read")


def _next(tx: Transaction, first: Iterator[int]) -> list[int]:
    ahead = list(islice(first, int(_LIKELIEST_SHARE * limits.BACKLOG_TEXTS)))
    sizes = tx.rows(f"{_WAITING} AND t.version_seq IN :seqs", seqs=ahead) if ahead else []
    sizes += tx.rows(f"{_WAITING} ORDER BY v.at DESC, v.seq DESC LIMIT {limits.BACKLOG_TEXTS}")
    room, seqs = limits.BACKLOG_CHARS, []
    for seq, size in {row[0]: row[1] for row in sizes}.items():
        if room > 0:
            seqs.append(seq)
        room -= min(size, limits.READ_CHARS)
    return seqs[: limits.BACKLOG_TEXTS]


def _own(tx: Transaction, seqs: list[int]) -> list[Version]:
    """Those that hold the person's own words, in the order that they came."""
    own = [
        v for v in reading.by_seq(tx, seqs).values() if sentences.may_be_own(v.kind, v.role, v.name)
    ]
    passages = [each.id for each in own if each.kind == CONTEXT]
    noted = catalog.passages_of_note(tx, sentences.PROFILE_NOTE, passages)
    own = [each for each in own if each.kind != CONTEXT or each.id in noted]
    return sorted(own, key=lambda each: (each.item_seq, each.seq))


def _with_chunks(version: Version, stored: list[packing.Chunk]) -> Draft:
    """With the stored vectors, so that what has one is not embedded again."""
    draft = version.successor()
    for each in stored:
        chunk = Chunk(each.start, each.stop, Counter(), 0, vectors_of([each.vector])[0])
        chunk.sentences = [
            sentences.Sentence(start, stop, vectors_of([vector])[0] if vector else None)
            for start, stop, vector in each.sentences
        ]
        draft.chunks.append(chunk)
    return draft


def _replace(tx: Transaction, reads: dict[int, Read]) -> None:
    theirs = "WHERE owner_id = :owner AND version_seq IN :seqs"
    tx.run(f"DELETE FROM readings {theirs}", seqs=list(reads))
    if tx.run(f"DELETE FROM statements {theirs}", seqs=list(reads)):
        tx.note_removal()
    store(tx, reads)
