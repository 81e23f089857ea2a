"""A small person, and what can be seen of them."""

import zlib

import numpy as np

from ownmem.handle import scope_of
from ownmem.store.schema import person_tables
from tests.support.chunks import stored_chunks

SECRET = "quetzal"  # in all that `fill` writes


class QuickEmbedder:
    """Seeded noise for each text, so that a process starts at once and can fork."""

    def __init__(self, fingerprint="noise:1"):
        self.embedded = 0
        self.fingerprint = fingerprint

    def embed(self, texts):
        self.embedded += len(texts)
        seeds = (zlib.crc32(f"{self.fingerprint} {text}".encode()) for text in texts)
        return [np.random.default_rng(seed).standard_normal(16) for seed in seeds]


def fill(mem, word=SECRET):
    mem.save_many([f"Ana feeds the {word} at Acme", f"Tom saw a {word} in Porto", f"Has a {word}"])
    mem.write_note("memory/birds.md", f"# Birds\n\nMaya drew the {word} in Lisbon.\n")
    mem.upload_document(f"The {word} nests in Guatemala.".encode(), name="nests.txt")
    mem.update_scratchpad(task=f"ring the {word}")


def kept(mem):
    """What the person put in, without ids or times."""
    memories = mem.memories(limit=1000).items
    return {
        "memories": [[version.content for version in mem.history(m.id)] for m in memories],
        "uploads": [(c.path, c.state, c.passages) for c in mem.list_documents()],
        "notes": {path: mem.read_note(path) for path in mem.list_notes()},
        "scratchpad": mem.read_scratchpad() | {"updated_at": None},
    }


def derived(mem):
    """What the engine made of it."""
    with scope_of(mem).read() as tx:
        vectors = sorted(chunk.vector for chunk in stored_chunks(tx))
    return {
        "hits": sorted(hit.content for hit in mem.recall(SECRET, limit=100)),
        "vectors": vectors,
        "entities": sorted((entity.name, entity.type) for entity in mem.list_entities()),
        "conflicts": len(mem.conflicts()),
    }


def rows(mem):
    """The tables that hold something of the person, apart from their empty account."""
    tables = [table for table in person_tables() if table != "accounts"]
    counts = (f"(SELECT count(*) FROM {table} WHERE owner_id = :owner)" for table in tables)
    with scope_of(mem).read() as tx:
        found = tx.row(f"SELECT {', '.join(counts)}") or ()
    return {table: count for table, count in zip(tables, found, strict=False) if count}
