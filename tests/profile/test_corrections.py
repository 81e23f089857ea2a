import pytest

import ownmem
from tests.support.chatting import say, stated

GHENT = ["I live in Ghent.", "My home is in Ghent.", "I live in Ghent!"]


def test_a_correction_replaces_what_was_said_twice_and_leaves_the_chat(mem):
    turns = [say(mem, text, session=str(n))[0] for n, text in enumerate(GHENT)]
    say(mem, "I work as a midwife.")
    wrong = next(each for each in mem.profile() if "Ghent" in each.content)
    mem.pin(wrong.id)
    corrected = mem.correct_statement(wrong.id, "I live in Bruges.")
    right, _ = mem.profile()
    assert (right.content, right.source_id) == ("I live in Bruges.", corrected.id)
    assert (right.replaces, right.is_pinned) == ((wrong.content,), True)
    assert "Ghent" not in mem.brief("do I live in Ghent?", profile=True)
    assert [mem.get(turn).content for turn in turns] == GHENT
    with pytest.raises(ownmem.InvalidInputError, match="no longer stands"):
        mem.correct_statement(wrong.id, "I live in Ostend.")
    mem.forget(turns)
    assert mem.profile()[0].replaces == ()


def test_a_saved_memory_gets_a_new_version_and_keeps_its_other_sentences(mem):
    said = "I live in Ghent. I work as a midwife."
    saved = mem.save(said, metadata={"app": "web"})
    wrong = next(each for each in mem.profile() if "Ghent" in each.content)
    mem.correct_statement(wrong.id, "I live in Bruges")
    assert [each.content for each in mem.history(saved.id)] == [
        said,
        said.replace("Ghent", "Bruges"),
    ]
    assert {each.content: each.replaces for each in mem.profile()} == {
        "I live in Bruges.": ("I live in Ghent.",),
        "I work as a midwife.": (),
    }
    assert "Bruges" in mem.brief(profile=True, where={"app": "web"})


def test_a_correction_is_in_the_profile_however_it_is_worded(mem):
    say(mem, GHENT[0])
    mem.correct_statement(mem.profile()[0].id, "Bruges")
    assert stated(mem) == ["Bruges"]


def test_a_bad_correction_changes_nothing(mem, other):
    say(mem, GHENT[0])
    [right] = mem.profile()
    with pytest.raises(ownmem.NotFoundError):
        other.correct_statement(right.id, "I live in Bruges.")
    with pytest.raises(ownmem.InvalidInputError):
        mem.correct_statement(right.id, " ")
    assert (mem.profile(), other.profile()) == ([right], [])


def test_what_was_said_twice_is_dismissed_and_forgotten_at_once(mem, other):
    for person in (mem, other):
        for n, text in enumerate(GHENT):
            say(person, text, session=str(n))
    mem.dismiss_statement(mem.profile()[0].id)
    other.forget(each.id for each in other.plan_forget("Ghent").items)
    assert mem.profile() == other.profile() == []


@pytest.mark.parametrize(
    ("correction", "is_back"),
    [("Braga", False), ("I live in Braga.", False), ("I only visited Porto.", True)],
)
def test_correcting_a_move_brings_the_old_home_back_only_if_there_was_none(
    mem, correction, is_back
):
    say(mem, "I live in Lisbon.", "I live in Lisbon!", at="2024-03-01T10:00Z")
    say(mem, "I moved to Porto.", at="2025-03-01T10:00Z")
    mem.correct_statement(mem.profile()[0].id, correction)
    assert correction in stated(mem)
    assert any("Lisbon" in each for each in stated(mem)) == is_back


def test_what_one_memory_says_twice_is_corrected_once(mem):
    mem.save("I live in Ghent. I work as a midwife. I live in Ghent.")
    wrong = next(each for each in mem.profile() if "Ghent" in each.content)
    corrected = mem.correct_statement(wrong.id, "I live in Bruges")
    assert corrected.content == "I live in Bruges. I work as a midwife."


def test_a_dismissal_is_undone_with_its_repeats(mem, other):
    for n, text in enumerate(GHENT):
        say(mem, text, session=str(n))
    before = mem.profile()
    mem.dismiss_statement(before[0].id)
    with pytest.raises(ownmem.NotFoundError):
        other.restore_statement(before[0].id)
    assert mem.profile() == []
    mem.restore_statement(before[0].id)
    assert mem.profile() == before
