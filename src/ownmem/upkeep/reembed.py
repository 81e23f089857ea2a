"""Moving every person's vectors to the engine's embedder, in resumable steps."""

from typing import Final

from ownmem.corpus import reading
from ownmem.corpus.writing import captioned
from ownmem.errors import EmbeddingMismatchError, ProviderError, StoreError
from ownmem.index import blocks
from ownmem.profile import backlog
from ownmem.providers.embedder import unit_vectors
from ownmem.records import Progress
from ownmem.records.upkeep import Reembedded
from ownmem.scope import EngineParts, Scope
from ownmem.store.base import Transaction
from ownmem.store.packing import Chunk, steps_of
from ownmem.upkeep import everyone

_STEP: Final = 128


def reembed(parts: EngineParts, progress: Progress | None) -> Reembedded:
    everyones = (ProviderError, EmbeddingMismatchError)  # faults that the next person would meet
    counts, failures = everyone.visit(parts, _reembed_person, progress, stop_at=everyones)
    if failures:
        owner, reason = next(iter(failures.items()))
        raise StoreError(
            f"{len(failures)} of {len(failures) + len(counts)} people could not be re-embedded; "
            f"the rest were. The first is {owner}: {reason}"
        )
    changed = [count for count in counts if count is not None]
    return Reembedded(owners=len(changed), chunks=sum(changed))


def _reembed_person(scope: Scope) -> int | None:
    """How many chunks got new vectors, or None if none needed to."""
    count = _reembed_chunks(scope)
    backlog.read_all(scope)  # even then: an earlier run may have died just here
    return count


def _reembed_chunks(scope: Scope) -> int | None:
    target = scope.parts.embedder.fingerprint
    with scope.write() as tx:
        if tx.account.reembedding_to is None and tx.account.fingerprint in (None, target):
            return None
        if tx.account.reembedding_to != target:
            # From here until the last step, no engine saves or recalls for this person.
            tx.run(
                "UPDATE accounts SET reembedding_to = :target, reembedded_seq = 0 "
                "WHERE owner_id = :owner",
                target=target,
            )
            backlog.requeue(tx)  # statements and sentences hold the old vectors too
    total = 0
    while True:
        with scope.read() as tx:
            chunks, texts = _next_chunks(tx)
        vectors = unit_vectors(scope.parts.embedder, texts)
        with scope.write() as tx:
            if tx.account.reembedding_to != target:
                if tx.account.reembedding_to is None and tx.account.fingerprint == target:
                    return total  # another process finished the same work
                raise EmbeddingMismatchError(
                    "Another process is re-embedding with another embedder. Stop one of them."
                )
            if not texts:
                tx.run(
                    "UPDATE accounts SET fingerprint = reembedding_to, reembedding_to = NULL "
                    "WHERE owner_id = :owner"
                )
                break
            steps = zip(chunks, steps_of(vectors), strict=True)
            blocks.replace(tx, [each._replace(vector=new.tobytes()) for each, new in steps])
            tx.run(
                "UPDATE accounts SET reembedded_seq = :seq WHERE owner_id = :owner",
                seq=chunks[-1].version_seq,
            )
        total += len(texts)
    return total


def _next_chunks(tx: Transaction) -> tuple[list[Chunk], list[str]]:
    """Those of whole versions, with the text that is embedded for each."""
    seqs = tx.column(
        "SELECT seq FROM versions WHERE owner_id = :owner "
        "AND seq > (SELECT reembedded_seq FROM accounts WHERE owner_id = :owner) "
        "ORDER BY seq LIMIT :step",
        step=_STEP,
    )
    chunks: list[Chunk] = []
    for own in blocks.chunks_of(tx, seqs).values():
        if len(chunks) < _STEP:
            chunks += own
    versions = reading.by_seq(tx, list({each.version_seq for each in chunks}))
    owners = ((versions[each.version_seq], each) for each in chunks)
    return chunks, [captioned(v.name, v.content[each.start : each.stop]) for v, each in owners]
