import pytest

import ownmem


def types(mem):
    return {each.name: each.type for each in mem.list_entities()}


@pytest.fixture
def mem(mem):
    mem.save_many(["Bob works at Acme", "Robert lives in Ghent"])
    mem.index()
    return mem


def test_corrections_survive_a_rebuild(mem):
    changed = mem.update_entity("acme", name="Acme Tools", type="product")
    assert (changed.name, changed.aliases) == ("Acme Tools", ("Acme",))
    mem.merge_entities("Robert", "Bob")
    assert mem.split_entity("Robert", "bob").name == "Bob"
    mem.remove_entity("Ghent")
    mem.index(rebuild=True)
    assert types(mem) == {"Bob": "person", "Robert": "person", "Acme Tools": "product"}
    assert [each.target for each in mem.graph().relations] == ["Acme Tools"]
    assert mem.related_entities("Robert").relations == []
    assert mem.update_entity("Ghent").type == "place"
    assert "Ghent" in types(mem)


def test_a_new_name_is_recalled_and_forgotten_by(mem):
    mem.update_entity("Bob", name="Zebedee")
    assert mem.recall("Zebedee")[0].content == "Bob works at Acme"
    assert [each.content for each in mem.plan_forget("Zebedee").items if each.sure] == [
        "Bob works at Acme"
    ]


def test_bad_corrections_are_refused(mem):
    before = types(mem)
    for attempt, message in (
        (lambda: mem.update_entity("Bob", type="wizard"), "one of"),
        (lambda: mem.update_entity("Bob", name="Robert"), "Merge"),
        (lambda: mem.update_entity("Bob", name=" "), "name"),
        (lambda: mem.split_entity("Bob", "Robert"), "aliases"),
    ):
        with pytest.raises(ownmem.InvalidInputError, match=message):
            attempt()
    assert types(mem) == before


def test_everyday_names_get_their_types(mem):
    said = [
        "Bob coaches the team. Priya moved from Leeds to Munich.",
        "David Chen reports to Susan Park.",
        "I was at St Mary's Hospital, and then at Marks & Spencer. Onions are dear.",
    ]
    turns = [{"role": "user", "content": text} for text in said]
    mem.add_messages([*turns, {"role": "assistant", "content": "Try Hyde Park or Kew Gardens."}])
    mem.index()
    assert types(mem) == {
        **dict.fromkeys(["Bob", "Robert", "Priya", "David Chen", "Susan Park"], "person"),
        **dict.fromkeys(["Ghent", "Leeds", "Munich"], "place"),
        **dict.fromkeys(["Acme", "St Mary's Hospital", "Marks & Spencer"], "organization"),
    }


def test_renaming_makes_no_twins(mem):
    mem.update_entity("Acme", name="Acme Tools")
    for taken in ("robert", "ACME", "acme tools"):
        with pytest.raises(ownmem.InvalidInputError, match="Merge"):
            mem.update_entity("Bob", name=taken)
    mem.remove_entity("Robert")
    assert mem.update_entity("Bob", name="Robert").mentions == 2
    mem.update_entity("Robert", name="Zebedee")
    mem.save("Send a card to Zebedee")
    mem.index()
    assert [each.mentions for each in mem.list_entities() if each.type == "person"] == [3]
