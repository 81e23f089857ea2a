"""Stores and archives written by this version, and by each released one, can still be read."""

import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
from pathlib import Path
from uuid import UUID

import numpy as np
import pytest

import ownmem
from ownmem.handle import scope_of
from ownmem.index.traits import ASKS
from ownmem.store import packing, schema
from ownmem.values.owner import Owner
from scripts.build_sample_store import plain
from tests.support.administering import admin
from tests.support.chunks import stored_chunks
from tests.support.engines import open_engine

ROOT = Path(__file__).parents[1]
RELEASED = ("100b710", "a5bfe26")  # add the commit of each release, and never remove one
WORKING_TREE = "working-tree"
# What the methods that a release's script recorded are called today.
RENAMED = {
    "context_list": "list_documents",
    "read_file": "read_note",
    "working_memory": "read_scratchpad",
}


@contextmanager
def checkout(commit, folder):
    if commit == WORKING_TREE:
        yield ROOT
        return
    worktree = ["git", "-C", ROOT, "worktree"]
    subprocess.run([*worktree, "add", "--detach", folder, commit], check=True)
    try:
        yield folder
    finally:
        subprocess.run([*worktree, "remove", "--force", folder], check=True)


def build(commit, location, out):
    """Runs that commit's script on that commit's code."""
    with checkout(commit, out / "checkout") as tree:
        script = tree / "scripts" / "build_sample_store.py"
        environment = os.environ | {"PYTHONPATH": str(tree / "src")}
        subprocess.run([sys.executable, script, location, out], env=environment, check=True)
    return json.loads((out / "expected.json").read_text(encoding="utf-8"))


def known_to(expected, actual):
    """`actual` without the fields that records have gained since `expected` was written."""
    if isinstance(expected, dict) and isinstance(actual, dict):
        return {key: known_to(expected[key], actual[key]) for key in expected if key in actual}
    if isinstance(expected, list) and isinstance(actual, list) and len(expected) == len(actual):
        return list(map(known_to, expected, actual))
    return actual


def replay(target, calls):
    assert calls
    for call in calls:
        method = getattr(target, RENAMED.get(call["method"], call["method"]))
        actual = plain(method(*call["args"], **call["kwargs"]))
        assert known_to(call["answer"], actual) == call["answer"], call["method"]


def verify_person(mem, person):
    replay(mem, person["calls"])
    for recall in person["recalls"]:  # ranking is free to change, within reason
        assert recall["id"] in [hit.id for hit in mem.recall(recall["query"], limit=3)]
    for sentence, is_stated in person.get("profile", {}).items():
        assert (sentence in [each.content for each in mem.profile()]) == is_stated, sentence


def empty_tables(engine):
    store, filled = engine._parts.store, set()
    with store.engine_transaction() as sql:
        filled |= {name for name in schema.engine_tables() if sql.row(f"SELECT 1 FROM {name}")}
    for owner_id in engine.owners():
        with store.transaction(Owner(owner_id), "read") as tx:
            query = "SELECT 1 FROM {} WHERE owner_id = :owner"
            filled |= {name for name in schema.person_tables() if tx.row(query.format(name))}
    return {*schema.engine_tables(), *schema.person_tables()} - filled


def searched(mem):
    """What a search has of each chunk. A migration copies it, and a restore works it out."""
    with scope_of(mem).read() as tx:
        chunks = stored_chunks(tx)
    return [
        each._replace(
            version_seq=0,
            item_seq=0,
            traits=each.traits & ASKS,
            postings=sorted(np.frombuffer(each.postings, packing.POSTING).tolist()),
            sentences=(),
        )
        for each in chunks
    ]


def verify_space_given_back(location):
    if "://" in location:
        tables = admin(location, "SELECT tablename FROM pg_tables WHERE schemaname = 'ownmem'")
        assert {name for (name,) in tables}.isdisjoint(schema.dropped_tables())
    for file in Path(location).glob("users/*/memory.db"):
        with closing(sqlite3.connect(file)) as connection:
            assert connection.execute("PRAGMA freelist_count").fetchone() == (0,)


def verify_still_usable(engine):
    mem = engine.for_user("user_123")
    [settled] = mem.conflicts(resolved=True)
    assert mem.revert_conflict(settled.id).resolution is None
    assert mem.save("Gosta de pão de queijo 🧀", kind="preference").outcome == "duplicate"
    assert mem.save("Is learning to sail").id == mem.recall("sailing")[0].id
    [approval] = engine.identities.reviews(status="approved")
    engine.identities.undo(approval.id)
    assert engine.for_owner(approval.candidate_id).memories().items == []
    mem.erase()
    assert mem.owner_id not in engine.owners()


@pytest.mark.blank_store
@pytest.mark.parametrize("commit", [WORKING_TREE, *RELEASED])
def test_a_sample_store_and_its_archives_read_as_written(commit, location, new_location, tmp_path):
    expected = build(commit, location, tmp_path)

    with open_engine(location, identity_key=expected["identity_key"]) as engine:
        if commit == WORKING_TREE:
            assert empty_tables(engine) == {"erasures"}  # it has rows only during an erase
        else:
            engine.migrate()
            verify_space_given_back(location)
        replay(engine, expected["engine_calls"])
        replay(engine.identities, expected["identity_calls"])
        for person in expected["people"]:
            method, *arguments = person["bind"]
            mem = getattr(engine, method)(*arguments)
            person["chunks"] = searched(mem)
            verify_person(mem, person)
            replay(mem, person["store_calls"])
        for visit in expected["visits"]:
            signals = [getattr(ownmem.Signal, kind)(**given) for kind, given in visit["signals"]]
            assert str(engine.identities.resolve(signals).owner_id) == visit["owner_id"]
        verify_still_usable(engine)

    with open_engine(new_location()) as engine:
        for person in expected["people"]:
            mem = engine.for_user(person["archive"])
            mem.restore(tmp_path / person["archive"])
            assert searched(mem) == person["chunks"]
            verify_person(mem, person)


def test_a_user_id_keeps_its_owner_id_for_ever():
    assert ownmem.owner_id_for("user_123") == UUID("1078f8cc-bd6b-5ea1-b4e0-9f87d6483adb")
