"""Changing what stored versions say, so that the old words are left in no row.

It calls no model, so a deletion never waits for one. What it writes has a blank vector, and waits
in `todo` for a real one.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Final

import numpy as np

from ownmem.corpus import dismissals, names, reading, todo, writing
from ownmem.corpus.reading import Version
from ownmem.corpus.writing import Draft
from ownmem.index import blocks
from ownmem.language.words import terms
from ownmem.store.base import Transaction, Vectors

History = Sequence[Version]  # all of an item's versions, in order

_OF_VERSIONS: Final = "WHERE owner_id = :owner AND version_seq IN :seqs"
_UNQUOTED: Final = "The two disagreed."


class _Blank:
    """An embedder that gives every text one direction, which is near to no real text's."""

    fingerprint = ""

    def __init__(self, width: int) -> None:
        self._width = width

    def embed(self, texts: Sequence[str]) -> Vectors:
        return np.ones((len(texts), self._width), np.float32)


def histories(tx: Transaction, item_ids: list[str]) -> dict[str, list[Version]]:
    found: dict[str, list[Version]] = {}
    for version in reading.versions(tx, "v.item_id IN :ids ORDER BY v.number", ids=item_ids):
        found.setdefault(version.id, []).append(version)
    return found


def copy_of(version: Version) -> Draft:
    """A draft that takes the version's own place, in an item that is already there."""
    return replace(
        version.successor(), number=version.number, first_number=0, recorded_at=version.recorded_at
    )


def reword(tx: Transaction, history: History, drafts: Sequence[Draft]) -> None:
    """Give an item these versions in place of its own. The caller tidies afterwards."""
    last = history[-1]
    writing.embed(_Blank(blocks.width(tx)), drafts, with_sentences=False)
    swap(tx, history, drafts)
    todo.queue(tx, "embed", [draft.seq for draft in drafts])
    dismissals.prune(tx, last.id, [draft.content for draft in drafts])
    lost = {t for each in history for t in terms(each.content)}.difference(
        *(terms(draft.content) for draft in drafts)
    )
    _drop_reasons(tx, last.id, lost)
    if drafts[-1].number == last.number and last.retired_at is None:
        todo.requeue(tx, "distil" if last.role else "judge", [drafts[-1].seq])
    if len(drafts) < len(history):
        disable_undo(tx, last.id)


def swap(tx: Transaction, history: History, drafts: Sequence[Draft]) -> None:
    """Each embedded draft inherits the state of the version with its number."""
    seqs = [version.seq for version in history]
    frames = tx.rows(
        f"SELECT version_seq, frame, next_frame FROM readings {_OF_VERSIONS}", seqs=seqs
    )
    mentions = names.mentions_in(tx, seqs)
    tasks = tx.rows(f"SELECT version_seq, task FROM todo {_OF_VERSIONS}", seqs=seqs)
    tx.run("DELETE FROM versions WHERE owner_id = :owner AND seq IN :seqs", seqs=seqs)
    writing.add(tx, drafts, history[-1].recorded_at)
    numbered = {draft.number: draft for draft in drafts}
    heirs = {each.seq: numbered[each.number] for each in history if each.number in numbered}
    for each in history:
        if each.seq in heirs and each.retired_at is not None:
            writing.retire(tx, [heirs[each.seq].seq], each.retired_at, each.valid_until)
    todo.take(tx, "distil", [draft.seq for draft in drafts])
    for seq, task in tasks:
        if seq in heirs and task in ("distil", "judge", "refused"):
            todo.queue(tx, task, [heirs[seq].seq])
    tx.insert(
        "readings",
        [
            {"version_seq": heirs[seq].seq, "reader": "", "frame": frame, "next_frame": next_frame}
            for seq, frame, next_frame in frames
            if seq in heirs
        ],
    )
    texts = {seq: (d.seq, writing.captioned(d.name, d.content)) for seq, d in heirs.items()}
    names.keep_mentions(tx, mentions, texts)


def _drop_reasons(tx: Transaction, item_id: str, lost: set[str]) -> None:
    """A judge's reason may quote the lost words. What is still open is judged afresh."""
    of_item = "WHERE owner_id = :owner AND (existing_id = :id OR new_id = :id)"
    tx.run(f"DELETE FROM conflicts {of_item} AND resolution IS NULL", id=item_id)
    rows = tx.rows(f"SELECT id, reason FROM conflicts {of_item}", id=item_id)
    tx.run(
        "UPDATE conflicts SET reason = :reason WHERE owner_id = :owner AND id IN :ids",
        reason=_UNQUOTED,
        ids=[conflict_id for conflict_id, reason in rows if lost.intersection(terms(reason))],
    )


def disable_undo(tx: Transaction, item_id: str) -> None:
    """To the journal, the item has been deleted."""
    tx.run(
        "UPDATE journal SET steps = replace(steps, :id, :nobody) "
        "WHERE owner_id = :owner AND steps LIKE :naming",
        id=item_id,
        nobody=writing.new_id(),
        naming=f"%{item_id}%",
    )
