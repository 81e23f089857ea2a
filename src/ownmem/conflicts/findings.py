"""Judging memories that are already stored, and acting on what is found."""

from collections.abc import Iterator
from dataclasses import dataclass

from ownmem.conflicts import conflicts, resolutions
from ownmem.conflicts.comparison import (
    Assessment,
    Belief,
    judge_for,
    judged,
    nearest_first,
    nearest_stored,
)
from ownmem.corpus import journal, reading, todo
from ownmem.corpus.reading import Version
from ownmem.index import blocks
from ownmem.profile.rows import of_versions
from ownmem.records import OnConflict
from ownmem.scope import Scope
from ownmem.store.base import Transaction
from ownmem.store.packing import vectors_of


@dataclass(frozen=True, slots=True)
class Finding:
    """Two beliefs that say the same thing or, given a reason, contradict each other."""

    existing: Belief
    new: Version
    reason: str | None
    is_sure: bool = False


def review(scope: Scope, versions: list[Version], *, fold: bool = True) -> Iterator[Finding]:
    """Compare each version with its nearest earlier beliefs that it was never asked about.

    The judge is called as the result is read, so read it outside any transaction.
    """
    now = scope.now()
    with scope.search() as (tx, index):
        chunks = blocks.chunks_of(tx, [version.seq for version in versions])
        versions = [v for v in versions if v.seq in chunks and v.is_live(now)]
        if not versions:
            return
        seqs = [version.seq for version in versions]
        matrix = vectors_of([chunks[seq][0].vector for seq in seqs])
        near = list(nearest_stored(tx, index, matrix, now, before=seqs))
        others = reading.by_seq(tx, list({seq for each in near for _, seq in each}))
        known = conflicts.known_pairs(tx, [version.id for version in versions])
        unfolded = conflicts.unfolded(tx, [version.id for version in versions])
        statements = of_versions(tx, list({*seqs, *others}))
    judge = judge_for(scope.parts, [*others.values(), *versions], statements)
    for version, scored in zip(versions, near, strict=True):
        nearest = nearest_first([(c, others[seq]) for c, seq in scored], version.id)
        unasked = [other for other in nearest if frozenset((other.id, version.id)) not in known]
        assessment = judged(judge, version, unasked)
        twins = assessment.same if fold and version.id not in unfolded else []
        if twins := [twin for twin in twins if not _changes_back(scope, twin, version, assessment)]:
            yield Finding(min(twins, key=lambda twin: twin.seq), version, None)
        else:
            for other, verdict in assessment.conflicts:
                yield Finding(other, version, verdict.reason, verdict.is_sure)


def judge_waiting(scope: Scope, versions: list[Version]) -> int:
    """Review versions that wait for the judge, and return how many findings were acted on."""
    findings = list(review(scope, versions))
    with scope.write() as tx:
        waiting = todo.take(tx, "judge", [version.seq for version in versions])
        return sum(
            apply(tx, finding, scope.now(), finding.new.id, scope.parts.on_conflict)
            for finding in findings
            if finding.new.seq in waiting
        )


def _changes_back(scope: Scope, twin: Belief, version: Version, assessment: Assessment) -> bool:
    """Whether something else was true between the two, so that a fold would lose the later date."""
    if twin.at is None or twin.at >= version.at:
        return False
    rivals = [other for other, _ in assessment.conflicts]
    with scope.read() as tx:
        rivals += conflicts.ever_disputed(tx, [twin.id, version.id])
    return any(rival.at is not None and twin.at <= rival.at < version.at for rival in rivals)


def apply(
    tx: Transaction, finding: Finding, now: int, subject: str, on_conflict: OnConflict
) -> bool:
    """Fold the newer twin into the older, or open the conflict, if both still stand."""
    existing, new = finding.existing, finding.new
    current = reading.by_seq(tx, [existing.seq, new.seq]).values()
    if sum(version.is_live(now) for version in current) < 2:
        return False
    entry = journal.Entry(tx, now)
    if finding.reason is None:
        entry.retire(new)
        entry.set("items", new.id, absorbed_by=existing.id)
        # The survivor now stands for a memory that owes nothing to any turn.
        if not reading.origins(tx, [new.id]):
            entry.disown(existing.id)
        entry.record("fold", subject)
        return True
    conflict_id = conflicts.open_between(tx, existing.id, new.id, finding.reason, now)
    if conflict_id is not None:
        entry.inserted("conflicts", conflict_id, resolution=None)
        if finding.is_sure and on_conflict == "latest":
            for settling in resolutions.keep_latest(tx, [(existing.id, new.id)], now):
                entry.include(settling)
        entry.record("conflict", subject)
    return conflict_id is not None


def undo(tx: Transaction, entry_id: str, now: int) -> None:
    """Reverse what `apply` did. An unfolded twin then stays apart; a conflict may be found anew."""
    for step in journal.undo(tx, entry_id):
        survivor_id = step.get("after", {}).get("absorbed_by")
        if survivor_id:
            conflicts.keep_apart(tx, survivor_id, step["id"], now)
