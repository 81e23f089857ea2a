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
