"""A person's rows as the records of an archive."""

import json
from bisect import bisect_left
from collections import defaultdict
from typing import Any, get_args

from ownmem.corpus import reading
from ownmem.corpus.names import Spellings
from ownmem.documents import catalog
from ownmem.graph import merging, pairs
from ownmem.store.base import Row, Transaction
from ownmem.times import from_micros, from_optional_micros
from ownmem.transfer import layout


def gather(tx: Transaction) -> layout.Contents:
    spellings = Spellings(tx)
    names = {spelling.seq: spelling.name for spelling in spellings}
    documents = _documents(tx)
    return layout.Contents(
        memories=_items(tx, names, documents),
        conflicts=_conflicts(tx),
        entities=_entities(tx, spellings),
        entity_conflicts=[
            layout.EntityConflict(
                id=doubt.id,
                existing=names[doubt.existing_seq],
                new=names[doubt.new_seq],
                reason=doubt.reason,
                opened_at=from_micros(doubt.opened_at),
                resolution=doubt.resolution,
                fold_id=doubt.fold_id,
            )
            for doubt in pairs.load(tx)
        ],
        contexts=[
            layout.Context(
                id=each.id,
                type=each.type,
                path=each.path,
                added_at=from_micros(each.added_at),
                detached=bool(each.is_detached),
            )
            for each in catalog.contexts(tx)
        ],
        documents=list(documents.values()),
        journal=_journal(tx),
        copies=[
            layout.CopiedFile(review=review, address=address, digest=digest)
            for review, address, digest in _all(tx, "copied_files", "review, address, digest")
        ],
    )


def _all(tx: Transaction, table: str, columns: str, order: str = "") -> list[Row]:
    return tx.rows(
        f"SELECT {columns} FROM {table} WHERE owner_id = :owner ORDER BY {order or columns}"
    )


def _grouped(tx: Transaction, table: str, columns: str) -> defaultdict[Any, list[Row]]:
    """The other columns of each row, by the first."""
    groups = defaultdict(list)
    for row in _all(tx, table, columns):
        groups[row[0]].append(row[1:])
    return groups


def _versions(tx: Transaction, names: dict[int, str]) -> defaultdict[str, list[layout.Version]]:
    chunks = _grouped(tx, "chunks", "version_seq, start, stop")
    mentions = _grouped(tx, "mentions", "version_seq, entity_seq, type")
    relations = _grouped(tx, "relations", "version_seq, source_seq, type, target_seq")
    pending = _grouped(tx, "todo", "version_seq, task")
    found = defaultdict(list)
    for order, row in enumerate(reading.versions(tx, "v.seq > 0 ORDER BY v.seq")):
        fields = {
            "number": row.number,
            "content": row.content,
            "kind": row.kind,
            "metadata": json.loads(row.metadata),
            "at": from_micros(row.at, row.offset),
            "recorded_at": from_micros(row.recorded_at),
            "expires_at": from_optional_micros(row.expires_at),
            "superseded_at": from_optional_micros(row.retired_at),
            "valid_until": from_optional_micros(row.valid_until),
            "order": order,
            "chunks": chunks[row.seq],
            "mentions": {names[entity]: type_ for entity, type_ in mentions[row.seq]},
            "relations": [(names[s], type_, names[t]) for s, type_, t in relations[row.seq]],
            "pending": [task for (task,) in pending[row.seq] if task in get_args(layout.Task)],
        }
        found[row.id].append(layout.Version.model_validate(fields))
    return found


def _items(
    tx: Transaction, names: dict[int, str], documents: dict[str, layout.Document]
) -> list[layout.Item]:
    versions = _versions(tx, names)
    origins = _grouped(tx, "origins", "item_id, turn_id")
    dismissals = _grouped(tx, "dismissals", "item_id, wording")
    places = {
        item_id: layout.Place(
            area=documents[document].area,
            path=documents[document].path,
            ordinal=ordinal,
            headings=json.loads(headings),
            page=page,
            lines=None if first is None else (first, last),
        )
        for item_id, document, ordinal, headings, page, first, last in _all(
            tx, "passages", "item_id, document, ordinal, headings, page, first_line, last_line"
        )
    }
    copied = {
        item_id: layout.Copied(review=review, upto=upto, is_confirmed=is_confirmed)
        for item_id, review, upto, is_confirmed in _all(
            tx, "copied_items", "item_id, review, upto, is_confirmed"
        )
    }
    return [
        layout.Item(
            id=item_id,
            session_id=session_id,
            role=role,
            name=name,
            versions=versions[item_id],
            message_key=message_key,
            absorbed_by=absorbed_by,
            source_turns=[turn for (turn,) in origins[item_id]],
            place=places.get(item_id),
            copied=copied.get(item_id),
            dismissed=[wording for (wording,) in dismissals[item_id]],
        )
        for item_id, session_id, role, name, message_key, absorbed_by in _all(
            tx, "items", "id, session_id, role, name, message_key, absorbed_by", "seq"
        )
    ]


def _conflicts(tx: Transaction) -> list[layout.Conflict]:
    versions = [seq for (seq,) in _all(tx, "versions", "seq")]
    return [
        layout.Conflict(
            id=conflict_id,
            existing_id=existing_id,
            new_id=new_id,
            reason=reason,
            opened_at=from_micros(at),
            resolution=resolution,
            versions_before=bisect_left(versions, seq),
        )
        for seq, conflict_id, existing_id, new_id, reason, at, resolution in _all(
            tx, "conflicts", "seq, id, existing_id, new_id, reason, opened_at, resolution", "seq"
        )
    ]


def _entities(tx: Transaction, spellings: Spellings) -> list[layout.Entity]:
    journal = _all(tx, "journal", "id, subject, action, at", "seq")
    entries = [entry for entry in journal if entry[2] in merging.ACTIONS]
    folds = {
        subject: layout.Fold(
            id=fold_id,
            into=spellings.by_id[parent].name,
            automatic=action == merging.AUTOMATIC,
            at=from_micros(at),
            order=order,
        )
        for order, (fold_id, subject, action, at) in enumerate(entries)
        if (parent := spellings.by_id[subject].folded_into)
    }
    return [layout.Entity(id=s.id, name=s.name, fold=folds.get(s.id)) for s in spellings]


def _documents(tx: Transaction) -> dict[str, layout.Document]:
    uploads = {each.id for each in catalog.contexts(tx) if each.type == "upload"}
    return {
        address: layout.Document(
            area="note" if context_id is None else "upload" if context_id in uploads else "link",
            path=path,
            context_id=context_id,
            sha256=digest,
            problem=problem,
        )
        for path, address, context_id, digest, problem in _all(
            tx, "documents", "path, address, context_id, digest, problem"
        )
    }


def _journal(tx: Transaction) -> list[layout.Entry]:
    return [
        layout.Entry(
            id=entry_id, action=action, subject=subject, at=from_micros(at), steps=json.loads(steps)
        )
        for entry_id, action, subject, at, steps in _all(
            tx, "journal", "id, action, subject, at, steps", "seq"
        )
        if action not in merging.ACTIONS  # those go with their entities
    ]
