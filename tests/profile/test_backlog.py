"""A person with much that is unread, as after an upgrade or a restore."""

import pytest

from ownmem import limits
from ownmem.handle import scope_of
from ownmem.profile import backlog, reading
from ownmem.runtime.worker import Worker

FACTS = ["I'm allergic to sesame.", "I live in Ghent.", "I work as a dental nurse."]
ASKED = [f"What is {n} times {n + 7}?" for n in range(80)]


@pytest.fixture
def unread(opened, location, clock):
    """Her facts are the oldest of her turns, and none has been read."""
    mem = opened(location).for_user("ana")
    for text in (*FACTS, *ASKED):
        mem.add_messages([{"role": "user", "content": text, "at": clock.advance(minutes=1)}])
    with scope_of(mem).write() as tx:
        backlog.requeue(tx)
    return opened(location).for_user("ana")


def test_she_chats_with_her_profile_before_the_rest_is_read(unread, monkeypatch):
    texts, steps, read = [], [], reading.read

    def noting(parts, draft, *context):
        texts.append(draft.content)
        return read(parts, draft, *context)

    monkeypatch.setattr(backlog, "read", noting)
    monkeypatch.setattr(reading, "read", noting)
    monkeypatch.setattr(Worker, "start", lambda _worker, _key, step: steps.append(step))

    unread.add_messages([{"role": "user", "content": "Good morning!"}])
    assert texts == ["Good morning!"]
    brief = unread.brief("Write a limerick.", profile=True)
    assert [fact for fact in FACTS if fact in brief] == FACTS
    assert ASKED[-1] in texts
    assert len(texts) <= 1 + limits.BACKLOG_TEXTS < len(ASKED)

    while steps[0]():
        pass
    assert sorted(texts) == sorted(["Good morning!", *FACTS, *ASKED])
