"""The parts of migrations that SQL cannot do."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Final

import numpy as np

from ownmem.language.words import grams
from ownmem.store import packing
from ownmem.store.base import Row, Sql
from ownmem.values.digests import digest, labels

_AT_ONCE: Final = 500
_VALUES_AT_ONCE: Final = 200  # rows in one INSERT

_CHUNKS: Final = f"""
SELECT c.seq, c.embedding, v.seq, i.seq, c.terms, c.traits, v.at, v.at_offset, v.recorded_at,
       coalesce(v.expires_at, {packing.NEVER}), c.start, c.stop,
       v.kind, i.role, i.session_id, CASE WHEN i.role IS NOT NULL THEN i.name END
FROM chunks c
CROSS JOIN versions v ON (v.owner_id = :whose AND v.seq = c.version_seq)
CROSS JOIN items i ON (i.owner_id = :whose AND i.id = v.item_id)
WHERE c.owner_id = :whose AND c.version_seq >= :first AND c.version_seq <= :last
ORDER BY c.version_seq, c.seq"""
_OF_VERSIONS: Final = "WHERE owner_id = :whose AND version_seq >= :first AND version_seq <= :last"
_POSTINGS: Final = (
    "SELECT chunk_seq, term, uses FROM postings WHERE owner_id = :whose AND chunk_seq IN :seqs"
)


def add_grams_and_list_labels(sql: Sql) -> None:
    for some, versions in _versions(sql, "content, metadata"):
        listed, postings = [], []
        for seq, _, metadata in versions:
            given = json.loads(metadata)
            new = set(labels(given)).difference(digest(*pair) for pair in given.items())
            listed += [{"version_seq": seq, "label": label} for label in new]
        texts = {seq: content for seq, content, _ in versions}
        query = f"SELECT seq, version_seq, start, stop FROM chunks {_OF_VERSIONS}"
        for chunk, seq, start, stop in sql.rows(query, **some):
            terms = grams(texts[seq][start:stop])
            postings += [{"chunk_seq": chunk, "uses": 1, "term": term} for term in terms]
        _insert(sql, "labels", some["whose"], listed)
        _insert(sql, "postings", some["whose"], postings)


def pack_chunks(sql: Sql) -> None:
    for some, _ in _versions(sql, "number"):
        rows = sql.rows(_CHUNKS, **some)
        uses, sentences = defaultdict[int, dict[str, int]](dict), defaultdict(list)
        for chunk, term, count in sql.rows(
            _POSTINGS, whose=some["whose"], seqs=[r[0] for r in rows]
        ):
            uses[chunk][term] = count
        query = f"SELECT chunk_seq, start, stop, embedding FROM sentences {_OF_VERSIONS}"
        for chunk, start, stop, steps in sql.rows(f"{query} ORDER BY version_seq, seq", **some):
            sentences[chunk].append(packing.Sentence(start, stop, steps or b""))
        chunks = (
            packing.Chunk._make(
                (*columns, _steps(floats, some), packing.postings_of(uses[seq]), sentences[seq])
            )
            for seq, floats, *columns in rows
        )
        _insert(sql, "blocks", some["whose"], [each._asdict() for each in packing.packed(chunks)])


def _steps(floats: bytes, some: Mapping[str, object]) -> bytes:
    """SQLite, whose owners are bytes, had plain floats. pgvector's are big-endian, after a head."""
    form = ("<f4", -1, 0) if isinstance(some["whose"], bytes) else (">f4", -1, 4)
    return packing.steps_of(np.frombuffer(floats, *form)[None]).tobytes()


def _versions(sql: Sql, columns: str) -> Iterator[tuple[dict[str, object], list[Row]]]:
    """Everyone's, some of one person's at a time, with the parameters that stand for those."""
    query = f"SELECT seq, {columns} FROM versions WHERE owner_id = :whose AND seq > :after"
    for owner in sql.column("SELECT owner_id FROM accounts"):
        after = 0
        while rows := sql.rows(f"{query} ORDER BY seq LIMIT {_AT_ONCE}", whose=owner, after=after):
            after = rows[-1][0]
            yield {"whose": owner, "first": rows[0][0], "last": after}, rows


def _insert(sql: Sql, table: str, owner: object, rows: Sequence[Mapping[str, object]]) -> None:
    for start in range(0, len(rows), _VALUES_AT_ONCE):
        some = list(enumerate(rows[start : start + _VALUES_AT_ONCE]))
        values = ", ".join(f"(:whose, {', '.join(f':{k}{n}' for k in row)})" for n, row in some)
        named = {f"{k}{n}": value for n, row in some for k, value in row.items()}
        columns = ", ".join(rows[0])
        sql.run(f"INSERT INTO {table} (owner_id, {columns}) VALUES {values}", whose=owner, **named)
