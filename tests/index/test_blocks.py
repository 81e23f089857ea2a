import numpy as np
import pytest

from ownmem.corpus import sentences
from ownmem.handle import scope_of
from ownmem.index import postings
from ownmem.index.directions import Directions
from ownmem.store import packing
from ownmem.store.packing import steps_of
from tests.support.chunks import stored_chunks
from tests.support.traces import traces

TOPICS = ["oboe", "sourdough", "kayak", "chess", "tulips", "marathon", "pottery", "falconry"]


def fill(mem):
    for n, topic in enumerate(TOPICS * 3):
        said = f"I took up {topic} in week {n}. It is going well."
        mem.add_messages([{"role": "user", "content": said}], session_id=f"about {topic}")


def stored_blocks(mem):
    with scope_of(mem).read() as tx:
        return tx.rows("SELECT * FROM blocks WHERE owner_id = :owner ORDER BY last_seq")


def chunks_of(mem):
    with scope_of(mem).read() as tx:
        return stored_chunks(tx)


def test_joined_blocks_answer_as_those_of_single_writes_do(mem, other, monkeypatch):
    fill(mem)
    monkeypatch.setattr(packing, "SPAN", 10_000)
    fill(other)
    assert 3 <= len(stored_blocks(mem)) < len(stored_blocks(other)) / 2
    assert chunks_of(mem) == chunks_of(other)
    one, two = (each.recall("What about the kayak?", limit=99) for each in (mem, other))
    assert [(hit.content, hit.score) for hit in one] == [(hit.content, hit.score) for hit in two]


def test_a_delete_takes_its_chunks_and_rewrites_only_their_block(mem, other):
    fill(mem)
    fill(other)
    before, chunks, others = stored_blocks(mem), chunks_of(mem), stored_blocks(other)
    mem.delete_memory(mem.messages("about sourdough")[0].id)
    assert chunks_of(mem) == [chunks[0], *chunks[2:]]
    assert stored_blocks(mem)[1:] == before[1:]
    assert stored_blocks(other) == others


def test_each_vector_is_stored_once(opened, folder):
    with opened(folder) as engine:
        fill(mem := engine.for_user("kim"))
        mem.forget(mem.add_messages([{"role": "user", "content": "Oops"}]))  # compacts the file
        chunks = chunks_of(mem)
    stored = (folder / "users/kim/memory.db").read_bytes()
    # A page may end within a vector, but not within both of its halves.
    for halves in ((each.vector[:192], each.vector[192:]) for each in chunks):
        assert max(map(stored.count, halves)) == 1


def test_an_index_sees_the_sentences_that_another_engine_cut_again(mem, opened, location):
    fill(mem)
    before = mem.recall("Is it going well?")
    elsewhere = opened(location).for_user("first_user")
    with scope_of(elsewhere).write() as tx:
        sentences.requeue(tx)
    with scope_of(mem).search() as (_, index):
        assert len(index.sentences) == 0
    elsewhere.index()
    assert mem.recall("Is it going well?") == before


def test_postings_are_found_whether_recent_or_settled(mem, monkeypatch):
    monkeypatch.setattr(postings, "_MOST_RECENT", 12)
    for n in range(1, 9):
        mem.add_messages([{"role": "user", "content": "oboe " * n + f"kayak chess tune{n}"}])
        with scope_of(mem).search() as (tx, index):
            oboe, last, absent = index.holding(tx, ["obo", f"tune{n}", "tulip"])
        assert sorted(oboe.tolist()) == [row * 256 + row + 1 for row in range(n)]
        assert (last.tolist(), absent.tolist()) == ([(n - 1) * 256 + 1], [])
    assert len(index.postings.settled) > 0


def test_no_block_keeps_what_was_forgotten(opened, folder):
    mem = opened(folder).for_user("kim")
    said = [{"role": "user", "name": "Zebulon", "content": "I see a hypnotist."}]
    turns = mem.add_messages(said, session_id="quiet-matter")
    [(*_, vector, terms, _)] = chunks_of(mem)
    fill(mem)
    needles = ["Zebulon", "quiet-matter", terms, vector[:192], vector[192:]]
    assert len(traces(folder, *needles)) >= len(needles) - 1  # a page may end within one
    mem.forget(turns)
    assert traces(folder, *needles) == []


@pytest.mark.parametrize("width", [1, 3, 67, 384, 3072])
@pytest.mark.parametrize("count", [1, 5])
def test_a_byte_for_each_dimension_keeps_the_cosines(width, count):
    vectors = np.random.default_rng(width).normal(size=(count, width)).astype(np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    directions = Directions().plus([steps_of(vectors)])
    assert directions.cosines(vectors) == pytest.approx(vectors @ vectors.T, abs=0.01)
    assert directions.cosines(0 * vectors[:1]).tolist() == [[0] * count]
