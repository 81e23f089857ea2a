"""The list of conversations."""

import pytest

import ownmem
from tests.support.chatting import say


@pytest.fixture
def chats(mem):
    def chat(session, day, *texts):
        say(mem, *texts, session=session, at=f"2025-03-{day:02}T10:00:00Z")

    chat("trip", 5, "Hi!", "Plan a weekend in Málaga for me. We arrive by ferry.")
    chat("long", 1, "Fix the leaking tap in my kitchen.")
    chat("long", 9, "The ferry timetable is 100% wrong.")
    say(mem, "How may I help you today?", session="old", role="assistant", at="1969-03-02T09:00Z")
    say(mem, "Sourdough", session="old", at="1969-03-02T10:00Z")


@pytest.mark.usefixtures("chats")
def test_conversations_are_known_by_their_words_and_ordered_by_date(mem):
    assert [(each.id, each.title) for each in mem.sessions().items] == [
        ("trip", "Plan a weekend in Málaga for me."),
        ("long", "Fix the leaking tap in my kitchen."),
        ("old", "Sourdough"),
    ]
    first = mem.find_sessions(limit=2)
    assert [each.id for each in first.items] == ["long", "trip"]
    assert first.items[1].preview == "We arrive by ferry."
    mem.delete_session("trip")
    assert [each.id for each in mem.find_sessions(after=first.next).items] == ["old"]
    with pytest.raises(ownmem.InvalidInputError, match="earlier page"):
        mem.find_sessions(after="nonsense")


@pytest.mark.usefixtures("chats")
def test_a_search_needs_every_word_and_shows_where_it_is(mem, other):
    def found(query, person=mem):
        return [(each.id, each.preview) for each in person.find_sessions(query).items]

    assert found("MALAGA ferry") == [("trip", "Plan a weekend in Málaga for me.")]
    assert found("%") == [("long", "The ferry timetable is 100% wrong.")]
    assert found("ferry sourdough") == found("ferry", other) == []
    assert [each.id for each in mem.find_sessions(session_id="old").items] == ["old"]


@pytest.mark.usefixtures("chats")
def test_retention_is_applied_at_once_to_one_person(mem, other):
    say(other, "Rye", at="1969-03-02T10:00Z")
    for person in (mem, other):
        person.set_settings(keep_turns_days=15_000)
    assert (mem.apply_retention(), mem.apply_retention()) == (2, 0)
    assert [len(each.memories(state="expired").items) for each in (mem, other)] == [0, 1]
