"""What a chat puts in the graph, and what takes it out again."""

import json

import pytest

import ownmem


def chat(mem, *texts, **fields):
    turns = [{"role": "user", "content": text, **fields} for text in texts]
    ids = mem.add_messages(turns, session_id="chat")
    mem.index()
    return ids


def names(mem):
    return {each.name for each in mem.list_entities()} - {"User"}


def relations(mem):
    return {f"{each.source} {each.type} {each.target}" for each in mem.graph().relations}


def test_an_errand_gives_its_person_without_the_verb(mem):
    chat(mem, "Email Priya about the budget", "Call Marcus tomorrow", "Remind Tom to buy milk")
    found = {each.name: each.type for each in mem.list_entities()}
    assert found == dict.fromkeys(("Priya", "Marcus", "Tom"), "person")


def test_only_the_persons_own_words_give_names(mem):
    article = "Greg Hale works at Hooli, whose shares rose again on Monday as the markets opened. "
    mem.add_messages([{"role": "assistant", "name": "Bot", "content": "Maya works at Globex."}])
    chat(
        mem,
        "My sister Ana lives in Oslo. Summarise this article:\n\n" + 6 * article,
        "Write a story where Elara works at Initech",
        "Who was Napoleon?",
        "Let's role-play. I'll be a pirate.",
        "I'm Captain Vex and I live in Tortuga.",
    )
    assert names(mem) == {"Ana", "Oslo"}
    assert relations(mem) == {"Ana sister_of User", "Ana lives_in Oslo"}


def test_an_extractor_is_given_only_those_words(opened, folder):
    given = []

    class Listening:
        def extract(self, texts):
            given.extend(text.content for text in texts)
            return [ownmem.Extraction() for _ in texts]

    mem = opened(folder, extractor=Listening()).for_user("first_user")
    chat(mem, "I live in Oslo.", "Write a story where Elara works at Initech")
    assert given == ["I live in Oslo."]


@pytest.mark.parametrize(
    ("earlier", "later", "expected"),
    [
        ("I live in Lisbon.", "I moved to Porto.", {"User moved_to Porto"}),
        ("I work at Acme.", "I started at Globex last week.", {"User works_at Globex"}),
        ("I work at Acme.", "I quit Acme.", set()),
        ("I work at Acme.", "I got promoted at Acme.", {"User works_at Acme"}),
        ("My girlfriend Ana is a vet.", "Ana and I broke up.", set()),
        ("Priya works at Acme", "Please forget that Priya works at Acme", set()),
        (
            "I live in Leeds and work at Acme.",
            "We just moved to York.",
            {"User works_at Acme", "User moved_to York"},
        ),
    ],
)
def test_a_relation_stands_until_a_later_turn_ends_it(mem, earlier, later, expected):
    chat(mem, earlier)
    stated = relations(mem)
    assert stated
    [ending] = chat(mem, later)
    assert relations(mem) == expected
    mem.delete_memory(ending)
    assert relations(mem) == stated


def test_a_dismissed_or_corrected_statement_leaves_the_graph(mem):
    chat(mem, "I live in Oslo. My sister Ana is a nurse. I work at Acme.")
    ids = {word: s.id for s in mem.profile() for word in ("Oslo", "Acme") if word in s.content}
    mem.dismiss_statement(ids["Oslo"])
    mem.correct_statement(ids["Acme"], "I work at Globex.")
    assert (names(mem), relations(mem)) == ({"Ana"}, {"Ana sister_of User"})
    mem.index()
    assert relations(mem) == {"Ana sister_of User", "User works_at Globex"}


@pytest.mark.parametrize("said", ["My name is Ines", "Hi, I'm Ines", "Me llamo Ines"])
def test_the_persons_own_name_is_theirs_until_they_say_otherwise(mem, said):
    mem.save("Ines works at Acme")
    chat(mem, said, "My daughter's name is Zoe", "I'm Tom's manager")
    assert mem.related_entities("User").entity.aliases == ("Ines",)
    assert "User works_at Acme" in relations(mem)
    mem.split_entity("User", "Ines")
    mem.index(rebuild=True)
    assert "Ines works_at Acme" in relations(mem)


def test_a_short_and_a_full_name_are_asked_about_once(mem, told):
    told("Priya Shah works at Acme", "Tom moved from York to New York")
    told("Send a card to Priya", "Priya Raman lives in Ghent")
    asked = {(each.existing.name, each.new.name): each.id for each in mem.entity_conflicts()}
    assert set(asked) == {("Priya Shah", "Priya"), ("Priya Raman", "Priya")}
    assert mem.entity_merges() == []
    mem.resolve_conflict(asked["Priya Raman", "Priya"], "keep_both")
    mem.resolve_conflict(asked["Priya Shah", "Priya"], "merge")
    mem.index(rebuild=True)
    assert mem.related_entities("Priya").entity.name == "Priya Shah"
    assert mem.entity_conflicts() == []


def test_reading_again_keeps_what_the_person_corrected(opened, folder):
    class Gluing:
        def complete(self, _system, user):
            found = [{"name": n, "type": "person"} for n in ("Email Priya", "Call Tom", "Ask Bo")]
            texts = json.loads(user).get("texts", [])
            return json.dumps({"texts": [{"id": t["id"], "entities": found} for t in texts]})

    earlier = opened(folder, llm=Gluing()).for_user("first_user")
    earlier.save("Email Priya. Call Tom. Ask Bo.", kind="episode")
    earlier.index()
    priya = earlier.update_entity("Email Priya", name="Priya")
    earlier.remove_entity("Call Tom")
    mem = opened(folder).for_user("first_user")
    mem.index(rebuild=True)
    assert sorted(each.name for each in mem.list_entities()) == ["Bo", "Priya", "Tom"]
    assert mem.related_entities("Priya").entity.id == priya.id
