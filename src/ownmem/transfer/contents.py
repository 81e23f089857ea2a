"""A person's rows as the records of an archive. Memories are read a batch at a time."""

import json
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, Final, get_args

from ownmem.corpus import reading
from ownmem.corpus.names import Spellings
from ownmem.documents import catalog
from ownmem.entities import doubts
from ownmem.entities.folds import ACTIONS, AUTOMATIC
from ownmem.index import blocks
from ownmem.store.base import Row, Transaction
from ownmem.transfer import layout
from ownmem.values.times import from_micros, from_optional_micros

_ITEMS_AT_ONCE: Final = 500


def gather(tx: Transaction) -> dict[str, Iterable[layout.Record]]:
    """By the fields of `layout.Contents`."""
    spellings = Spellings(tx)
    names = {spelling.seq: spelling.name for spelling in spellings}
    documents = _documents(tx)
    return dict(  # noqa: C408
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
            for doubt in doubts.load(tx)
        ],
        contexts=[
            layout.Context(
                id=each.id,
                type=each.type,
                path=each.path,
                added_at=from_micros(each.added_at),
                detached=bool(each.is_detached),
                project=each.project,
                exclude=each.patterns,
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


def _grouped(
    tx: Transaction, table: str, columns: str, keys: list[Any]
) -> defaultdict[Any, list[Row]]:
    """The other columns of each row, by the first, which is one of `keys`."""
    groups, key = defaultdict(list), columns.partition(",")[0]
    query = f"SELECT {columns} FROM {table} WHERE owner_id = :owner AND {key} IN :keys"
    for row in sorted(tx.rows(query, keys=keys)):
        groups[row[0]].append(row[1:])
    return groups


def _versions(
    tx: Transaction, names: dict[int, str], ids: list[str], every_seq: list[int]
) -> defaultdict[str, list[layout.Version]]:
    rows = reading.versions(tx, "v.item_id IN :ids ORDER BY v.number", ids=ids)
    seqs = [row.seq for row in rows]
    chunks = blocks.chunks_of(tx, seqs)
    mentions = _grouped(tx, "mentions", "version_seq, entity_seq, type", seqs)
    relations = _grouped(tx, "relations", "version_seq, source_seq, type, target_seq", seqs)
    pending = _grouped(tx, "todo", "version_seq, task", seqs)
    found = defaultdict(list)
    for row in rows:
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
            "order": bisect_left(every_seq, row.seq),
            "chunks": [(chunk.start, chunk.stop) for chunk in chunks[row.seq]],
            "mentions": {names[entity]: type_ for entity, type_ in mentions[row.seq]},
            "relations": [(names[s], type_, names[t]) for s, type_, t in relations[row.seq]],
            "pending": [task for (task,) in pending[row.seq] if task in get_args(layout.Task)],
        }
        found[row.id].append(layout.Version.model_validate(fields))
    return found


def _items(
    tx: Transaction, names: dict[int, str], documents: dict[str, layout.Document]
) -> Iterator[layout.Item]:
    every_seq, after = [seq for (seq,) in _all(tx, "versions", "seq")], 0
    while rows := tx.rows(
        "SELECT seq, id, session_id, role, name, message_key, mark, absorbed_by, project, client, "
        "author, shared_from, shared_as FROM items "
        "WHERE owner_id = :owner AND seq > :after ORDER BY seq LIMIT :most",
        after=after,
        most=_ITEMS_AT_ONCE,
    ):
        after, ids = rows[-1][0], [row[1] for row in rows]
        versions = _versions(tx, names, ids, every_seq)
        origins = reading.origins(tx, ids)
        dismissals = _grouped(tx, "dismissals", "item_id, wording", ids)
        pins = _grouped(tx, "pins", "item_id, wording", ids)
        copied = _grouped(tx, "copied_items", "item_id, review, upto, is_confirmed", ids)
        columns = "item_id, document, ordinal, headings, page, first_line, last_line"
        places = _grouped(tx, "passages", columns, ids)
        for _, item_id, session_id, role, name, message_key, mark, absorbed_by, *source in rows:
            tags = (layout.Copied(review=r, upto=n, is_confirmed=c) for r, n, c in copied[item_id])
            yield layout.Item(
                id=item_id,
                session_id=session_id,
                role=role,
                name=name,
                versions=versions[item_id],
                message_key=message_key,
                mark=mark,
                project=source[0],
                client=source[1],
                author=source[2],
                shared_from=source[3],
                shared_as=source[4],
                absorbed_by=absorbed_by,
                source_turns=list(origins.get(item_id, ())),
                place=next((_place(documents, row) for row in places[item_id]), None),
                copied=next(tags, None),
                dismissed=[wording for (wording,) in dismissals[item_id]],
                pinned=[wording for (wording,) in pins[item_id]],
            )


def _place(documents: dict[str, layout.Document], row: Row) -> layout.Place:
    document, ordinal, headings, page, first, last = row
    return layout.Place(
        area=documents[document].area,
        path=documents[document].path,
        ordinal=ordinal,
        headings=json.loads(headings),
        page=page,
        lines=None if first is None else (first, last),
    )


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
    entries = [entry for entry in journal if entry[2] in ACTIONS]
    folds = {
        subject: layout.Fold(
            id=fold_id,
            into=spellings.by_id[parent].name,
            automatic=action == AUTOMATIC,
            at=from_micros(at),
            order=order,
        )
        for order, (fold_id, subject, action, at) in enumerate(entries)
        if (parent := spellings.by_id[subject].folded_into)
    }
    return [
        layout.Entity(
            id=s.id,
            name=s.name,
            fold=folds.get(s.id),
            label=s.label,
            type=s.kind,
            removed=bool(s.is_removed),
        )
        for s in spellings
    ]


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
        if action not in ACTIONS  # those go with their entities
    ]
