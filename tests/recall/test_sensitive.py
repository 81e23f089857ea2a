import io

import pytest

import ownmem
from ownmem import limits
from ownmem.profile import backlog, discretion
from tests.support.chatting import say

ILL = "I have type 1 diabetes."
HOME = "I live in Ghent."


def test_a_sensitive_statement_is_marked_and_left_out_but_not_its_neighbour(mem):
    say(mem, f"{ILL} {HOME}")
    assert {each.content: each.is_sensitive for each in mem.profile()} == {ILL: True, HOME: False}
    mem.pin(next(each.id for each in mem.profile() if each.is_sensitive))
    assert [each.content for each in mem.profile(sensitive=False)] == [HOME]
    for query in ("", "my diabetes", "where do I live?"):
        parts = mem.brief_parts(query, profile=True, sensitive=False)
        assert (parts.text, parts.left_out) == (f"About the user:\n- [2025-03-10] {HOME}", 0)
    assert mem.recall("diabetes")[0].is_sensitive
    assert mem.recall("diabetes", sensitive=False) == []
    assert mem.brief("diabetes", sensitive=False) == ""


def test_the_assistants_replies_and_echoes_are_left_out_too(mem):
    say(mem, "I take Vexorin every morning for my depression.", "Any tips?")
    say(mem, "Set an alarm for the morning.", role="assistant")
    say(mem, "Which train goes to Bruges in the morning?", session="trip")
    replies = ["Leave after you take Vexorin in the morning.", "The morning train leaves at nine."]
    say(mem, *replies, role="assistant", session="trip")
    hits = mem.recall("what did you say about the morning?", sensitive=False)
    assert [each.content for each in hits if each.role == "assistant"] == replies[1:]


def test_as_many_hits_come_as_there_are_to_give(mem):
    mem.save_many(f"Saw the oncologist about my cancer in room {n}" for n in range(40))
    rest = {"Painted the spare room", "Bought a lamp", "Has a beagle"}
    mem.save_many(rest)
    assert {each.content for each in mem.recall("oncologist", limit=3, sensitive=False)} == rest


def test_only_a_bool_is_taken_for_sensitive(engine):
    with pytest.raises(ownmem.InvalidInputError, match="True or False"):
        engine.for_user("kim").brief("x", sensitive="false")


TOLD = [
    "I was diagnosed with lupus in March",
    "my boyfriend cheated on me",
    "I earn 52,000 a year and have a lot of debt",
    "I'm Muslim and I pray at the mosque",
    "I voted for the Democrats",
    "I was arrested two years ago",
    "我得了糖尿病",
    "у меня большие долги по кредитам",
    "mi hermano está en la cárcel",
]
PLAIN = ["I'm 34", "I'm vegetarian", "I use Neovim on a Mac", "kill the process on port 3000"]


def test_each_subject_is_sensitive_as_a_turn_or_a_memory_and_plain_facts_are_not(engine):
    said, saved = engine.for_user("said"), engine.for_user("saved")
    say(said, *TOLD, *PLAIN)
    for text in TOLD + PLAIN:
        saved.save(text)
    for mem in (said, saved):
        hits = mem.recall("me", limit=50)
        assert {each.content for each in hits if each.is_sensitive} == set(TOLD)
        assert {each.content for each in hits if not each.is_sensitive} == set(PLAIN)
        assert all(each.is_sensitive == (each.content in TOLD) for each in mem.profile())


def test_an_answer_is_judged_with_its_question(mem):
    say(mem, "Do you have any allergies?", role="assistant")
    say(mem, "Nuts")
    assert [(each.content, each.is_sensitive) for each in mem.profile()] == [("Nuts", True)]
    assert "Nuts" not in mem.brief("nuts", profile=True, sensitive=False)


def test_the_middle_of_a_long_turn_counts(mem):
    around = "The build is green again. " * (limits.READ_CHARS // 40)
    say(mem, f"{around}I was diagnosed with cancer last week. {around}")
    assert [each.is_sensitive for each in mem.recall("the build")] == [True]


def test_the_readers_word_replaces_the_skimmers_once_a_turn_is_read(engine, monkeypatch):
    say(first := engine.for_user("first"), ILL)
    first.export(archive := io.BytesIO())
    monkeypatch.setattr(discretion, "are_sensitive", lambda texts: [False] * len(texts))
    with monkeypatch.context() as patch:
        patch.setattr(backlog, "_read_batch", lambda *_: False)
        (mem := engine.for_user("second")).restore(io.BytesIO(archive.getvalue()))
        assert [each.is_sensitive for each in mem.recall("diabetes")] == [False]
    assert [each.is_sensitive for each in mem.profile()] == [True]
    assert [each.is_sensitive for each in mem.recall("diabetes")] == [True]
