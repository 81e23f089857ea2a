"""Deleting from the corpus. Foreign keys take most of what was derived, and this the rest."""

from dataclasses import dataclass

from ownmem.corpus import merged, names, reading, rewriting, sources, todo, tombstones, writing
from ownmem.corpus.reading import Version
from ownmem.corpus.sources import Loss
from ownmem.index import blocks
from ownmem.store.base import Transaction


@dataclass(frozen=True, slots=True)
class Removal:
    doomed: set[str]
    heirs: list[Version]  # folded twins that take the place of a fact whose turns are gone
    loss: Loss


def remove(tx: Transaction, item_ids: list[str]) -> None:
    """Delete items with their versions, their absorbed twins and the facts that rest on them."""
    carry_out(tx, plan(tx, item_ids))


def forget(tx: Transaction, item_ids: list[str]) -> set[str]:
    """`remove`, for good: nothing brings them back, and no byte stays. Return all that went."""
    removal = plan(tx, item_ids)
    if removal.doomed:
        tombstones.bury(tx, list(removal.doomed))
        tx.forgotten += tuple(sorted(removal.doomed))
        tx.compact = True
        merged.withdraw(tx, removal.doomed)
    carry_out(tx, removal)
    return removal.doomed


def withdraw(tx: Transaction, turn: Version, loss: Loss) -> set[str]:
    """Take back what was distilled from a turn that is being reworded. Return all that went."""
    removal = _plan(tx, [], loss)
    merged.withdraw(tx, removal.doomed)
    carry_out(tx, removal)
    rewriting.disable_undo(tx, turn.id)  # or it could bring such a fact back
    return removal.doomed


def plan(tx: Transaction, item_ids: list[str]) -> Removal:
    """What `remove` would do."""
    are_turns = "i.id IN :ids AND i.role IS NOT NULL ORDER BY v.number"
    turns = reading.versions_of_items(tx, are_turns, ids=item_ids) if item_ids else []
    latest = {turn.id: turn for turn in turns}
    return _plan(tx, item_ids, sources.loss(tx, list(latest.values())))


def _plan(tx: Transaction, item_ids: list[str], loss: Loss) -> Removal:
    asked = set(item_ids)
    doomed = asked | {fact.id for fact in loss.facts}
    current = [fact.id for fact in loss.facts if fact.retired_at is None and fact.id not in asked]
    heirs = set(_twins(tx, current)) - doomed
    newest = set(doomed)
    while newest := set(_twins(tx, list(newest))) - doomed - heirs:
        doomed |= newest
    return Removal(doomed, list(reading.latest_of(tx, list(heirs)).values()), loss)


def _twins(tx: Transaction, item_ids: list[str]) -> list[str]:
    query = "SELECT id FROM items WHERE owner_id = :owner AND absorbed_by IN :ids"
    return tx.column(query, ids=item_ids) if item_ids else []


def carry_out(tx: Transaction, removal: Removal) -> None:
    for fact_id, turn_ids in removal.loss.links.items():
        tx.run(
            "DELETE FROM origins WHERE owner_id = :owner AND item_id = :id AND turn_id IN :turns",
            id=fact_id,
            turns=turn_ids,
        )
    todo.requeue(tx, "distil", removal.loss.unread)
    if removal.heirs:
        writing.retire(tx, [heir.seq for heir in removal.heirs], None)
        tx.run(
            "UPDATE items SET absorbed_by = NULL WHERE owner_id = :owner AND id IN :ids",
            ids=[heir.id for heir in removal.heirs],
        )
    if removal.doomed:
        tx.run("DELETE FROM items WHERE owner_id = :owner AND id IN :ids", ids=list(removal.doomed))
        tidy(tx)


def remove_versions(tx: Transaction, seqs: list[int]) -> None:
    """Delete versions whose items keep others."""
    tx.run("DELETE FROM versions WHERE owner_id = :owner AND seq IN :seqs", seqs=seqs)
    tidy(tx)


def tidy(tx: Transaction) -> None:
    """After deleting."""
    names.prune(tx)
    blocks.drop_deleted(tx)
    tx.note_removal()
    tx.scrub = True
