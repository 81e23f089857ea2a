import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ownmem.entities.extractor import MOST_NAMES, TYPES, Text
from ownmem.entities.rules import RulesExtractor


def extract(content, speaker=None, role=None):
    return RulesExtractor().extract([Text(content, speaker, role)])[0]


def names(content):
    return [name.text for name in extract(content).names]


def links(*text):
    return [f"{link.source} {link.type} {link.target}" for link in extract(*text).links]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("We tried PostgreSQL, C#, C++, .NET and Node.js.", "PostgreSQL|C#|C++|.NET|Node.js"),
        ("Boarding moved from Gate B14 to Gate B15.", "Gate B14|Gate B15"),
        ("It is written in C, with Plan A and Plan B ready.", "C|Plan A|Plan B"),
        ("Ask Dr. Lee about José’s trip to São Paulo.", "Dr. Lee|José|São Paulo"),
        ("We saw Jose\u0301 and O'Brien at the Bank of England.", "José|O'Brien|Bank of England"),
        ("She admires Ludwig van Beethoven.", "Ludwig van Beethoven"),
        ("Postgres is slow", "Postgres"),
        ("Alice works at Acme", "Alice|Acme"),
        ("New York was cold.", "New York"),
        ("Hey Priya! Thanks Omar, see you Monday.", "Priya|Omar"),
        ("Yesterday Ana bought an iPhone 15.", "Ana|iPhone 15"),
        ("We rang Ana 15 times.", "Ana"),
        ("It is a Berlin-based firm.", "Berlin"),
        ("\ufeff# Release Notes\r\n\r\n- **Kafka** is down\r\n", "Kafka"),
    ],
)
def test_names_are_found_whole(content, expected):
    assert names(content) == expected.split("|")


@pytest.mark.parametrize(
    "content",
    [
        "Hey! Wow, that is neat. Thanks! Yeah, OK. Sounds good.",
        "Cooking is relaxing. Life's short. Patience is everything. Tennis is hard.",
        "That was SO GOOD, really AMAZING",
        "PLEASE FIX THE BUILD NOW",
        "See you on Friday or in March.",
        "## Getting Started With Backups",
        "Quarterly Budget Review\n=======",
        "```\nclass Widget(Base): pass\n```",
        "Prefers short answers",
        "I'm tired and I've had enough. Don't ask.",
        "",
    ],
)
def test_other_capitals_are_not_names(content):
    assert names(content) == []


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("I work at Acme", "User works_at Acme"),
        ("Works at Acme", "User works_at Acme"),
        ("The user works at Acme.", "User works_at Acme"),
        ("I'm a data engineer at Acme.", "User works_at Acme"),
        ("I used to work at Acme.", "User worked_at Acme"),
        ("Ana works at Acme and lives in Oslo.", "Ana works_at Acme|Ana lives_in Oslo"),
        ("Ana lives in Oslo and Bo lives in Lima.", "Ana lives_in Oslo|Bo lives_in Lima"),
        ("My sister Ana studied law at Yale.", "Ana studied_at Yale|Ana sister_of User"),
        ("Bo is Ana's manager.", "Bo manager_of Ana"),
        ("I'm Ana's manager.", "User manager_of Ana"),
        ("My kids are Ben and Zoe", "Ben child_of User|Zoe child_of User"),
        ("My ex-husband Paul lives in Cork", "Paul lives_in Cork|Paul ex_husband_of User"),
        ("I miss my home country, Sweden.", "Sweden country_of User"),
        ("We live in Oslo, so where can I ski?", "User lives_in Oslo"),
        ("Bo is the CEO of Acme.", "Bo ceo_of Acme"),
        ("I have a cat named Miso.", "Miso cat_of User"),
        ("Atlas uses Redis and Kafka.", "Atlas uses Redis|Atlas uses Kafka"),
        ("Initech is part of Acme.", "Initech part_of Acme"),
        ("Acme is based in Oslo.", "Acme located_in Oslo"),
        ("Acme was founded by Ana Ruiz.", "Ana Ruiz founded Acme"),
        ("I don't work at Acme, but I live in Oslo.", "User lives_in Oslo"),
    ],
)
def test_stated_relations(content, expected):
    assert links(content) == expected.split("|")


@pytest.mark.parametrize(
    "content",
    [
        "Ana doesn't work at Acme.",
        "Ana no longer works at Acme.",
        "It is not true that Ana works at Acme.",
        "Ana works at Acme?",
        "does Ana work at Acme",
        "If Ana works at Acme, tell me.",
        "I wish I lived in Oslo.",
        "I want to work at Acme.",
        "Use Redis.",
        "Runs on Linux.",
        "The man who hired Ana lives in Oslo.",
        "Ana's brother lives in Oslo.",
        "I live in Ana's flat.",
        "Born in Oslo, Ana loves snow.",
        "Bo said: I work at Acme.",
        'Bo shouted "I work at Acme".',
    ],
)
def test_nothing_is_stated(content):
    assert links(content) == []


def test_who_i_is():
    assert links("I work at Acme", "Ana", "user") == ["Ana works_at Acme"]
    assert links("I work at Acme", None, "user") == ["User works_at Acme"]
    assert links("I work at Acme", None, "assistant") == []
    assert links("User works at Acme", "Bot", "assistant") == []
    assert names("I like the User guide") == []


def test_the_listener_of_a_turn_is_not_its_subject():
    found = extract(
        "Thanks, Melanie! I miss my home country, Sweden. Good luck, Mel!", "Cy", "user"
    )
    assert {name.text for name in found.names} == {"Cy", "Sweden"}


def test_types_come_from_context():
    found = extract("Ana works at Acme and lives in Oslo. I use Vim. We saw Dr. Lee and Star Trek.")
    assert {name.text: name.type for name in found.names} == {
        "Ana": "person",
        "Acme": "organization",
        "Oslo": "place",
        "User": "person",
        "Vim": "product",
        "Dr. Lee": "person",
        "Star Trek": "thing",
    }


def test_names_are_bounded():
    assert len(names(" ".join(f"Ana uses Tool{n}." for n in range(500)))) == MOST_NAMES


PIECES = "Ana Acme I my sister 's works at uses and of the van der Dr. , . <0> < 0 > # C \n 7 é"


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(PIECES.split(" ")) | st.text(max_size=3), max_size=20))
def test_any_text_gives_a_consistent_result(pieces):
    found = extract(" ".join(pieces))
    ends = {end for link in found.links for end in (link.source, link.target)}
    assert ends <= {name.text for name in found.names}
    assert all(name.type in TYPES for name in found.names)
