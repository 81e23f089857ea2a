"""A person with some of everything, and what can be seen of them."""

import io
import json
import zipfile
from dataclasses import replace

import ownmem
from tests.isolation.scripts import Distiller
from tests.support.archives import exported, reviewed_archive

QUERIES = ("where do they live?", "Ana at Acme", "when is the ferry?", "roses", "Maya in Porto")


def restore(mem, data):
    return mem.restore(io.BytesIO(data))


def fill(mem, clock):
    """Returns the ids that a test may want to act on."""
    bees = mem.save("Keeps bees on the roof", metadata={"topic": "hobbies"}).id
    clock.advance(days=1)
    mem.update(bees, "Keeps bees in the garden", expires_at="2040-01-01T00:00:00Z")
    *_, moved = mem.save_many(["Lives in Oslo", "Lives in Rome"])
    clock.advance(days=1)
    mem.resolve_conflict(moved.conflict_id, "merge", content="Lives in Rome, and was in Oslo")
    mem.save_many(["Tom is allergic to nuts", "Tom is not allergic to nuts"])
    turn = {"role": "user", "name": "Ines", "id": "1", "content": "The ferry leaves at nine"}
    mem.add_messages([turn], session_id="trip")
    mem.upload_document(b"Ana works at Acme, which uses Postgres and PostgreSQL.", name="a.txt")
    mem.write_note("memory/garden.md", "# Roses\n\nPrune them in February.\n")
    mem.save("Tom works at Acme with Katherine Lund in Porto", kind="episode")
    mem.save("Maya wrote to Katharine Lund in Berlin", kind="episode")
    mem.update_scratchpad(task="order frames")
    mem.index()
    restore(mem, reviewed_archive())
    parts = replace(mem._scope.parts, llm=Distiller())
    ownmem.OwnerMemory(replace(mem._scope, parts=parts)).index()
    fold = mem.merge_entities("Porto", "Berlin").id
    clock.advance(days=1)
    return {"bees": bees, "conflict": moved.conflict_id, "fold": fold}


def seen(mem, *moments):
    memories = mem.memories(limit=1000).items
    hits = [mem.recall(query, as_of=at) for query in QUERIES for at in (None, *moments)]
    return {
        "hits": [[(h.id, h.content, h.source) for h in found] for found in hits],
        "scores": [[round(h.score, 4) for h in found] for found in hits],
        "memories": memories,
        "histories": [mem.history(each.id) for each in memories],
        "conflicts": [mem.conflicts(), mem.conflicts(resolved=True), mem.entity_conflicts()],
        "graph": [mem.graph(), mem.entity_merges()],
        "contexts": mem.list_documents(),
        "notes": {path: mem.read_note(path) for path in mem.list_notes()},
        "scratchpad": mem.read_scratchpad(),
    }


def unpacked(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def held(mem):
    """All of the person, as their archive has it."""
    return unpacked(exported(mem)) | {"manifest.json": None}


def packed(members):
    """An archive whose manifest agrees with these members. A key may be a `ZipInfo`."""
    rest = {name: data for name, data in members.items() if name != "manifest.json"}
    sizes = {getattr(name, "filename", name): len(data) for name, data in rest.items()}
    manifest = json.dumps(json.loads(members["manifest.json"]) | {"members": sizes})
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in (rest | {"manifest.json": manifest}).items():
            archive.writestr(name, data)
    return stream.getvalue()
