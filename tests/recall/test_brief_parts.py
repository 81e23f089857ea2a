from datetime import timedelta

import pytest

from ownmem.corpus.chunking import estimate_tokens
from tests.support.chatting import say

SAID = [
    "I'm allergic to sesame.",
    "I live in Ghent.",
    "I work as a midwife.",
    "I have a beagle called Biscuit.",
    "My daughter Mila is six.",
    "I drive an old Skoda.",
    "I play the cello every weekend.",
    "Always answer in bullet points.",
]
KEY = "The spare key is under the blue flowerpot."
QUERIES = ["", "where is the spare key?", "what should I feed my dog?", "is my car due a service?"]


def test_each_line_has_its_id_its_source_and_a_reason(mem):
    say(mem, *SAID[:2])
    key = mem.save(KEY, kind="episode").id
    parts = mem.brief_parts(QUERIES[1], profile=True)
    assert parts.text == mem.brief(QUERIES[1], profile=True)
    assert [each.text for each in parts.entries] == [
        line for line in parts.text.splitlines() if line.startswith("- [")
    ]
    assert [(each.id, each.source_id) for each in parts.entries] == [
        *((each.id, each.source_id) for each in mem.profile()),
        (key, key),
    ]
    assert "every answer" in parts.entries[0].reason
    assert "query's words" in parts.entries[-1].reason
    assert (parts.left_out, mem.brief_parts(QUERIES[1]).stable) == (0, "")


@pytest.mark.parametrize("budget", [150, 500])
def test_the_start_is_the_same_for_every_query_and_on_every_day(mem, clock, budget):
    say(mem, *SAID)
    mem.save(KEY, kind="episode")
    stable = mem.brief_parts(profile=True, max_tokens=budget).stable
    assert "sesame" in stable or "bullet" in stable
    assert ("Biscuit" in stable) == (budget == 500)
    for query in QUERIES:
        parts = mem.brief_parts(query, profile=True, max_tokens=budget)
        assert parts.stable == stable
        assert parts.text.startswith(stable)
        assert estimate_tokens(parts.text) <= budget
        clock.now += timedelta(days=200)
        say(mem, f"How long is a marathon? {query}")


def test_what_has_no_room_is_counted(mem):
    say(mem, *SAID)
    for budget in range(1, 120, 9):
        parts = mem.brief_parts(profile=True, max_tokens=budget)
        assert len(parts.entries) + parts.left_out == len(mem.profile())
        assert parts.text.startswith(parts.stable)
        assert estimate_tokens(parts.text) <= budget


@pytest.mark.parametrize("profile", [False, True])
def test_no_fact_is_there_twice(mem, profile):
    said = ["I'm allergic to sesame.", "I have a sesame allergy.", "I'm allergic to sesame!"]
    for n, text in enumerate([*said, f"{said[0]} I live in Ghent."]):
        say(mem, text, session=str(n))
        say(mem, "Noted, you are allergic to sesame.", role="assistant", session=str(n))
    mem.save("Is allergic to sesame")
    assert mem.brief("am I allergic to sesame?", profile=profile).count("sesame") == 1


def test_a_fuller_wording_takes_the_place_of_an_earlier_one(mem):
    said = [("I'm a nurse.", "I work as a nurse."), ("I have a parrot.", "I own a parrot.")]
    for n, text in enumerate(text for pair in said for text in pair):
        say(mem, text, session=str(n))
    brief = mem.brief("what is my job, and what pet do I have?", profile=True)
    assert [(short in brief, full in brief) for short, full in said] == [(False, True)] * 2


def test_a_narrower_denial_does_not_stand_for_a_wider(mem):
    say(mem, "I don't eat red meat.", session="one")
    say(mem, "I don't eat meat.", session="two")
    assert "I don't eat meat." in mem.brief("what should I cook?", profile=True)


def test_an_end_is_no_rewording_of_what_it_ends(mem):
    say(mem, "I wear contact lenses.", session="one")
    say(mem, "I stopped wearing contact lenses.", session="two")
    assert all("rewording" not in hit.explain for hit in mem.recall("do I wear contact lenses?"))


def test_the_rest_of_a_memory_is_not_lost_to_its_statement(mem):
    mem.save(f"I'm allergic to sesame. {KEY}")
    brief = mem.brief(QUERIES[1], profile=True)
    assert (brief.count("sesame"), brief.count("flowerpot")) == (1, 1)


def test_what_is_said_of_another_is_no_repeat(mem):
    say(mem, "I'm allergic to chicken.", "My cat is allergic to chicken.")
    assert mem.brief("who is allergic to chicken?", profile=True).count("chicken") == 2


def test_four_wordings_of_one_fact_leave_room_for_a_second(mem):
    said = [
        "I love coffee.",
        "Coffee is my favourite drink.",
        "I drink coffee every single day.",
        "I'm a big coffee drinker.",
        "I also like green tea in the evening.",
    ]
    for n, text in enumerate(said):
        say(mem, text, session=str(n))
    hits = mem.recall("what do I drink?", limit=3)
    assert said[-1] in [each.content for each in hits]
    assert [each.score for each in hits] == sorted((each.score for each in hits), reverse=True)
