"""Conflicts through the handle, with the default judge."""

from datetime import timedelta

import pytest

from ownmem import InvalidInputError, NotFoundError
from tests.support.administering import transaction

LISBON, PORTO, FARO = (f"Maya lives in {city}" for city in ("Lisbon", "Porto", "Faro"))
MERGED = "Maya splits the year between two flats"
ACTIONS = {
    "keep_new": {PORTO},
    "keep_existing": {LISBON},
    "keep_both": {LISBON, PORTO},
    "merge": {MERGED},
}


def believed(mem):
    listed = {memory.content for memory in mem.memories().items}
    assert {hit.content for hit in mem.recall("Where does Maya live?")} == listed
    return listed


def resolve(mem, conflict_id, action):
    return mem.resolve_conflict(conflict_id, action, content=MERGED if action == "merge" else None)


@pytest.fixture
def conflict(mem):
    mem.save(LISBON)
    saved = mem.save(PORTO)
    [opened] = mem.conflicts()
    assert (saved.outcome, saved.conflict_id) == ("conflict", opened.id)
    return opened


def test_a_contradiction_keeps_and_marks_both(mem, conflict):
    assert (conflict.existing.content, conflict.new.content) == (LISBON, PORTO)
    assert conflict.reason
    assert [hit.conflict_ids for hit in mem.recall("Maya")] == [(conflict.id,)] * 2


def test_a_restatement_is_a_version_unless_more_than_wording_would_be_lost(mem):
    first, second = mem.save(LISBON), mem.save(f"{LISBON}.")
    assert (second.id, second.outcome) == (first.id, "versioned")
    assert [version.content for version in mem.history(first.id)] == [LISBON, f"{LISBON}."]
    assert mem.save(f"{LISBON}!", metadata={"from": "form"}).outcome == "added"


def test_a_batch_is_judged_against_itself(mem):
    saved = mem.save_many([LISBON, f"{LISBON}.", PORTO, f"{LISBON}!", PORTO, f"{PORTO}."])
    outcomes = ["added", "versioned", "conflict", "versioned", "duplicate", "versioned"]
    assert [each.outcome for each in saved] == outcomes
    [conflict] = mem.conflicts()
    assert (conflict.existing.content, conflict.new.content) == (f"{LISBON}!", f"{PORTO}.")
    assert believed(mem) == {f"{LISBON}!", f"{PORTO}."}


def test_another_persons_beliefs_and_conflicts_are_unknown(mem, other, conflict):
    assert other.save(FARO).outcome == "added"
    for call in (
        lambda: resolve(other, conflict.id, "merge"),
        lambda: other.revert_conflict(conflict.id),
    ):
        with pytest.raises(NotFoundError, match="No such conflict"):
            call()
    assert mem.conflicts() == [conflict]


@pytest.mark.parametrize("action", ACTIONS)
def test_each_action_settles_and_reverts(engine, mem, conflict, action):
    for _ in range(2):
        settled = resolve(mem, conflict.id, action)
        assert (settled.resolution, settled.can_revert) == (action, True)
        assert engine.reconcile().conflicts == 0
        assert (believed(mem), mem.conflicts()) == (ACTIONS[action], [])
        assert not any(hit.conflict_ids for hit in mem.recall("Maya"))
        with pytest.raises(InvalidInputError, match="no longer open"):
            resolve(mem, conflict.id, action)
        assert mem.revert_conflict(conflict.id) == conflict
        assert (believed(mem), mem.conflicts()) == ({LISBON, PORTO}, [conflict])
    with pytest.raises(InvalidInputError, match="not resolved"):
        mem.revert_conflict(conflict.id)


@pytest.mark.parametrize("side", ["existing", "new"])
@pytest.mark.parametrize("action", ACTIONS)
def test_a_revert_is_refused_after_a_later_change(mem, conflict, action, side):
    resolve(mem, conflict.id, action)
    mem.update(getattr(conflict, side).id, "Maya keeps bees")
    before = believed(mem)
    with pytest.raises(InvalidInputError, match="changed again"):
        mem.revert_conflict(conflict.id)
    assert believed(mem) == before
    assert [(c.id, c.can_revert) for c in mem.conflicts(resolved=True)] == [(conflict.id, False)]


def test_keep_both_is_never_asked_again(mem, conflict):
    resolve(mem, conflict.id, "keep_both")
    mem.save(f"{PORTO}.")
    mem.update(conflict.existing.id, FARO)
    assert mem.conflicts() == []


def test_a_loser_that_comes_back_is_disputed_again(mem, conflict):
    resolve(mem, conflict.id, "keep_new")
    mem.update(conflict.existing.id, LISBON)
    assert [each.new.content for each in mem.conflicts()] == [LISBON]


def test_a_merged_text_is_judged_and_its_disputes_go_with_it(mem, conflict):
    mem.save("Maya is allergic to peanuts")
    mem.resolve_conflict(conflict.id, "merge", content="Maya is not allergic to peanuts")
    assert [each.new.id for each in mem.conflicts()] == [conflict.existing.id]
    mem.revert_conflict(conflict.id)
    assert mem.conflicts() == [conflict]


def test_an_update_is_judged_again(mem, conflict):
    mem.update(conflict.new.id, FARO)
    assert [each.id for each in mem.conflicts()] == [conflict.id]
    mem.update(conflict.new.id, "Maya keeps bees")
    assert mem.conflicts() == []
    mem.update(conflict.new.id, PORTO)
    assert len(mem.conflicts()) == 1


def test_an_update_that_repeats_another_memory_is_judged_too(mem, conflict):
    mem.update(mem.save("Maya keeps bees").id, PORTO)
    assert len(mem.conflicts()) == 2


def test_becoming_or_ceasing_to_be_a_belief_is_judged(mem, clock):
    expiring = mem.save(LISBON, expires_at=clock.now + timedelta(hours=1))
    clock.advance(hours=2)
    porto = mem.save(PORTO)
    assert mem.conflicts() == []
    mem.update(expiring.id, expires_at=None)
    assert len(mem.conflicts()) == 1
    mem.update(porto.id, kind="episode")
    assert mem.conflicts() == []
    mem.update(porto.id, kind="fact")
    assert len(mem.conflicts()) == 1


@pytest.mark.parametrize("action", [None, *ACTIONS])
def test_a_delete_leaves_no_text_in_conflicts_or_the_journal(mem, conflict, action):
    if action:
        resolve(mem, conflict.id, action)
    mem.delete_memory(conflict.existing.id)
    with transaction(mem) as tx:
        assert tx.rows("SELECT * FROM conflicts WHERE owner_id = :owner") == []
        journal = repr(tx.rows("SELECT * FROM journal WHERE owner_id = :owner"))
    assert [word for word in ("Maya", "Lisbon", "Porto", "flats") if word in journal] == []
    with pytest.raises(NotFoundError):
        mem.revert_conflict(conflict.id)


@pytest.mark.parametrize(
    ("action", "content"), [("merge", None), ("merge", " "), ("keep_new", "x"), ("drop", None)]
)
def test_a_bad_resolution_changes_nothing(mem, conflict, action, content):
    with pytest.raises(InvalidInputError):
        mem.resolve_conflict(conflict.id, action, content=content)
    assert mem.conflicts() == [conflict]
