def test_a_short_turn_that_answers_beats_an_unrelated_memory(mem):
    mem.save("Prefers short answers", kind="preference")
    mem.add_messages([{"role": "user", "content": "I moved to Lisbon in May."}], session_id="chat")

    assert mem.recall("Where do they live?")[0].content == "I moved to Lisbon in May."


def test_a_brief_shows_both_sides_of_a_dispute(mem):
    mem.save("I live in Lisbon")
    assert mem.save("I moved to Porto last week").outcome == "conflict"

    lines = mem.brief("where do I live").splitlines()[1:]

    assert [line.split(", disputed] ")[1] for line in lines] == [
        "I moved to Porto last week",
        "I live in Lisbon",
    ]


def test_a_saved_memory_that_is_no_statement_is_not_outdone_by_a_looser_one_that_is(mem):
    wanted = "The tent pegs are in the camping box in the loft"
    mem.save(wanted, kind="episode")
    mem.add_messages([{"role": "user", "content": "I love camping in a tent."}], session_id="chat")

    best, second = mem.recall("where is the camping box?")

    assert best.content == wanted
    assert best.explain["statement"] > 0 < second.explain["statement"]
