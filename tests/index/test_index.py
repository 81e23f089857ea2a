import random
import sys
from datetime import timedelta

import numpy as np
import pytest

from ownmem import limits
from ownmem.index.directions import Directions
from ownmem.recall import threads
from ownmem.store.packing import steps_of

TEXTS = ["Plays the oboe", "Lives in Ghent", "Which tea do you drink?", "Oolong, since Monday"]
TEXTS += ["The committee went through the accounts line by line. " * 30]
ROW_BYTES = 384


def change(mem, rng, clock):
    ids = [memory.id for memory in mem.memories().items]
    text, session_id = rng.choice(TEXTS), rng.choice(["a", "b", "c"])
    action = rng.choice(["save", "talk", "talk", "update", "delete", "end"] if ids else ["save"])
    if action == "save":
        expiry = rng.choice([None, clock.now + timedelta(hours=4)])
        mem.save(text, metadata={"n": rng.randrange(3)}, expires_at=expiry)
    elif action == "talk":
        names = rng.sample(["Ines", "Tomas", None], 2)
        turns = [{"role": "user", "name": name, "content": rng.choice(TEXTS)} for name in names]
        mem.add_messages(turns, session_id=rng.choice([session_id, None]))
    elif action == "update":
        mem.update(rng.choice(ids), text)
    elif action == "delete":
        mem.delete_memory(rng.choice(ids))
    else:
        mem.delete_session(session_id)


def answers(mem, then):
    filters = [{}, {"as_of": then}, {"session_id": "b"}, {"where": {"n": 1}}]
    return [
        {hit.id: hit.score for hit in mem.recall("What tea does Ines drink?", limit=99, **each)}
        for each in filters
    ]


@pytest.mark.parametrize("vector_bytes", [limits.OWNER_VECTOR_BYTES, 6 * ROW_BYTES, 1])
@pytest.mark.parametrize("seed", [1, 2])
def test_a_caught_up_index_recalls_like_a_fresh_one(
    opened, location, clock, monkeypatch, vector_bytes, seed
):
    monkeypatch.setattr(threads, "_MANY_TURNS", 3)  # past which only some threads are made again
    rng, then = random.Random(seed), clock.now + timedelta(hours=6)
    reader, writer = (opened(location).for_user("kim") for _ in range(2))
    for _ in range(15):
        for _ in range(rng.randint(1, 3)):
            clock.advance(hours=1)
            change(rng.choice([reader, writer]), rng, clock)
        with monkeypatch.context() as patch:
            patch.setattr(limits, "OWNER_VECTOR_BYTES", vector_bytes)
            caught_up = answers(reader, then)
        with opened(location) as fresh:
            expected = answers(fresh.for_user("kim"), then)
        assert caught_up == [pytest.approx(scores, abs=1e-3) for scores in expected]
    assert caught_up[0]


def test_an_index_does_not_outlive_its_person(opened, location):
    reader, writer = (opened(location).for_user("kim") for _ in range(2))
    writer.save("Plays the oboe")
    assert reader.recall("oboe")
    writer.erase()
    writer.save("Lives in Ghent")
    [hit] = reader.recall("oboe")
    assert [hit] == writer.recall("oboe")
    assert hit.content == "Lives in Ghent"


def test_searching_does_not_use_up_the_references_to_none():
    vectors = np.eye(3, dtype=np.float32)
    directions, before = Directions().plus([steps_of(vectors)]), sys.getrefcount(None)
    for _ in range(1000):
        assert directions.cosines(vectors[:1]).argmax() == 0
    assert sys.getrefcount(None) > before - 500
