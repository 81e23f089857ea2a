from contextlib import contextmanager

import pytest

from ownmem import ErasedError, InvalidInputError, NotFoundError
from ownmem.identity import separation
from ownmem.transfer import export, restore
from tests.identity.cast import (
    DEVICE,
    EMAIL,
    NAME,
    PHONE,
    SSO,
    chain,
    contents,
    identity_rows,
    pair,
)
from tests.support.processes import child


def before(monkeypatch, module, name, action):
    """Run the action once, just before the function is next called."""
    real = getattr(module, name)

    def wrapped(*args, **options):
        monkeypatch.setattr(module, name, real)
        action()
        return real(*args, **options)

    monkeypatch.setattr(module, name, wrapped)


def test_approval_copies_and_undo_leaves_later_writes(engine, ids):
    person, visitor, review = pair(engine)
    approved = ids.approve(review)
    assert (approved.status, approved.merged_into) == ("approved", person.owner_id)
    assert ids.approve(review) == approved
    assert contents(person) == ["has asthma"]
    assert ids.resolve([PHONE, SSO]).owner_id == person.owner_id
    with pytest.raises(InvalidInputError, match="undo"):
        ids.reject(review)
    person.save("likes tea")

    assert ids.undo(review).status == "open"

    assert (contents(person), contents(visitor)) == (["likes tea"], ["has asthma"])
    owners = [ids.resolve([signal]).owner_id for signal in (EMAIL, PHONE, SSO)]
    assert owners == [person.owner_id, visitor.owner_id, visitor.owner_id]
    visitor.erase()
    assert contents(person) == ["likes tea"]


def test_an_approval_does_not_open_a_verified_person_to_weak_signals(ids):
    person = ids.resolve([EMAIL, DEVICE, NAME]).owner_id
    held = ids.resolve([DEVICE, NAME])
    ids.approve(held.review_id)
    again = ids.resolve([DEVICE, NAME])
    assert again.outcome == "held"
    assert again.owner_id not in (person, held.owner_id)


def test_a_visitor_is_approved_as_one_candidate_only(ids):
    ids.resolve([EMAIL])
    ids.resolve([PHONE])
    ids.resolve([EMAIL, PHONE])
    one, other = ids.reviews()
    ids.approve(one.id)
    assert ids.resolve([EMAIL, PHONE]).owner_id == one.candidate_id
    with pytest.raises(InvalidInputError, match=one.id):
        ids.approve(other.id)
    with pytest.raises(NotFoundError):
        ids.approve("no such review")


@pytest.mark.parametrize("step", [1, -1])
def test_a_chain_is_undone_from_its_end(engine, ids, step):
    owners, reviews = chain(engine)
    own = list(map(contents, owners))
    early, late = reviews[::step]
    ids.approve(early)
    ids.approve(late)
    assert contents(owners[0]) == ["has asthma", "likes tea", "owns a bicycle"]
    assert ids.resolve([SSO]).owner_id == owners[0].owner_id
    with pytest.raises(InvalidInputError, match=late):
        ids.undo(early)
    ids.undo(late)
    ids.undo(early)
    assert list(map(contents, owners)) == own
    found = [ids.resolve([signal]).owner_id for signal in (EMAIL, PHONE, SSO)]
    assert found == [mem.owner_id for mem in owners]


@pytest.mark.parametrize("which", range(3))
@pytest.mark.parametrize("erased_before_kill", [1, 2])
def test_erasing_any_joined_owner_erases_all_even_after_a_kill(
    engine, ids, opened, location, other, which, erased_before_kill
):
    owners, reviews = chain(engine)
    other.save("likes coffee")
    for review in reversed(reviews):
        ids.approve(review)
    code = f"""
        engine = open_engine(location)
        store, done = engine._parts.store, []
        def erase(owner, real=store.erase):
            if len(done) == {erased_before_kill}: wait()
            done.append(real(owner))
        store.erase = erase
        engine.for_owner("{owners[which].owner_id}").erase()
    """
    with child(code, location) as eraser:
        assert eraser.hear() == "waiting"

    assert opened(location).for_owner(owners[which].owner_id).erase().rows > 0

    assert engine.owners() == [other.owner_id]
    assert list(map(contents, owners)) == [[], [], []]
    assert identity_rows(engine) == []
    assert contents(other) == ["likes coffee"]


def test_erasing_a_candidate_leaves_a_visitor_who_was_not_approved(engine, ids):
    person, visitor, _ = pair(engine)
    person.erase()
    assert (engine.owners(), ids.reviews()) == ([visitor.owner_id], [])
    assert str(person.owner_id) not in str(identity_rows(engine))
    assert ids.resolve([EMAIL]).outcome == "new"


@pytest.mark.parametrize("when", ["wait(); real(*a, **k)", "real(*a, **k); wait()"])
def test_approval_and_undo_resume_after_a_kill(engine, ids, location, when):
    person, _, review = pair(engine)
    for call, step, status, after in (
        ("approve", "restore.restore", "approving", ["has asthma"]),
        ("undo", "separation.part", "undoing", []),
    ):
        code = f"""
            from ownmem.identity import separation
            from ownmem.transfer import restore
            def paused(*a, real={step}, **k): {when}
            {step} = paused
            open_engine(location).identities.{call}("{review}")
        """
        with child(code, location) as reviewer:
            assert reviewer.hear() == "waiting"
        assert [each.status for each in ids.reviews()] == [status]
        getattr(ids, call)(review)
        assert contents(person) == after


@pytest.mark.parametrize("which", range(2))
@pytest.mark.parametrize("step", ["archived", "restore"])
def test_an_erase_during_approval_leaves_nobody(engine, ids, monkeypatch, which, step):
    *owners, review = pair(engine)
    before(monkeypatch, restore if step == "restore" else export, step, owners[which].erase)
    with pytest.raises(ErasedError):
        ids.approve(review)
    assert engine.owners() == identity_rows(engine) == []


def test_an_erase_between_the_export_and_the_copy_leaves_nobody(engine, ids, monkeypatch):
    person, _, review = pair(engine)
    real = export.archived

    @contextmanager
    def then_erase(scope):
        with real(scope) as archived:
            person.erase()
            yield archived

    monkeypatch.setattr(export, "archived", then_erase)
    with pytest.raises(ErasedError):
        ids.approve(review)
    assert engine.owners() == []


def test_no_approval_starts_once_an_erase_has(engine, ids, monkeypatch):
    person, visitor, review = pair(engine)

    def approve():
        with pytest.raises(ErasedError):
            ids.approve(review)

    before(monkeypatch, engine._parts.store, "erase", approve)
    visitor.erase()
    assert contents(person) == []


def test_an_erase_during_undo_takes_both(engine, ids, monkeypatch):
    _, visitor, review = pair(engine)
    ids.approve(review)
    before(monkeypatch, separation, "part", visitor.erase)
    with pytest.raises(ErasedError):
        ids.undo(review)
    assert engine.owners() == []


def test_an_undo_that_overtakes_an_approval_leaves_no_copy(
    engine, ids, keyed, location, monkeypatch
):
    person, _, review = pair(engine)
    before(monkeypatch, restore, "restore", lambda: keyed(location).identities.undo(review))
    with pytest.raises(InvalidInputError, match="undone"):
        ids.approve(review)
    assert contents(person) == []
