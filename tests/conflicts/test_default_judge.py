"""The pairs in pairs.jsonl are invented and model-labelled. The judge is not fitted to them."""

import json
import random
from functools import cache
from pathlib import Path

import pytest

from ownmem.conflicts.default_judge import DefaultJudge
from training.judge import read

PAIRS = [
    json.loads(line) for line in Path(__file__).with_name("pairs.jsonl").read_bytes().splitlines()
]
read_once = cache(read)


def verdict(old, new):
    return DefaultJudge({text: read_once(text) for text in (old, new)}).compare(new, [old])[0]


def relation(old, new):
    return verdict(old, new).relation


def test_no_other_pair_is_taken_for_a_restatement():
    for pair in PAIRS:
        if pair["relation"] != "same":
            assert relation(pair["old"], pair["new"]) != "same", pair
            assert relation(pair["new"], pair["old"]) != "same", pair


def test_precision_and_recall():
    found = [pair for pair in PAIRS if relation(pair["old"], pair["new"]) == "conflict"]
    right = sum(pair["relation"] == "conflict" for pair in found)
    assert right / len(found) >= 0.9
    assert right / sum(pair["relation"] == "conflict" for pair in PAIRS) >= 0.7


def test_the_reader_tells_what_one_has_only_one_of(mem):
    outcomes = [mem.save(f"I'm a {what}").outcome for what in ("welder", "carpenter", "father")]
    assert outcomes == ["added", "conflict", "added"]
    edited = mem.save("I keep bees")
    mem.update(edited.id, "I'm a plumber")
    assert edited.id in [each.new.id for each in mem.conflicts()]


@pytest.mark.parametrize(
    ("old", "new", "is_sure"),
    [
        ("I live in Porto", "I moved to Oslo", True),
        ("I live in Porto with my sister", "I moved to Oslo", False),
        ("I smoke and I drink", "I quit smoking", False),
    ],
)
def test_it_is_sure_only_if_nothing_would_be_lost(old, new, is_sure):
    found = verdict(old, new)
    assert (found.relation == "conflict" and found.is_sure) == is_sure


@pytest.mark.parametrize("old", ["I live in Porto", "User lives in Porto", "Lives in Porto."])
@pytest.mark.parametrize("subject", ["I live", "The user lives", "lives"])
def test_the_speaker_is_one_subject_however_written(old, subject):
    assert relation(old, f"{subject} in Porto") == "same"
    assert relation(old, f"{subject} in Oslo") == "conflict"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("A owes B", "B owes A"),
        ("A owes B", "Owes B"),
        ("I use C", "I use C++"),
        ("My balance is 5", "My balance is -5"),
        ("My balance is $5", "My balance is €5"),
        ("The dose is 1.5 mg", "The dose is 15 mg"),
        ("The dose is 1,5 mg", "The dose is 1 5 mg"),
        ("The limit is 5 MB", "The limit is 5 Mb"),
        ("The password is Maple", "The password is maple"),
        ("The password is maple!", "The password is maple"),
        ("Logs are in /var/App", "Logs are in /var/app"),
        ("The call is at 9am", "The call is at 9pm"),
        ("I live in Porto", "I lived in Porto"),
        ("I live in Porto", "I live near Porto"),
        ("I live in Porto", "I live in Porto?"),
        ("I live in Porto", "We live in Porto"),
        ("I must run", "I may run"),
        ("All tests are slow", "Tests are slow"),
        ("I have a red car", "I have a car"),
        ("The count is 5", "The count is 5!!x"),
        ("I take vitamin a daily", "I take vitamin daily"),
        ("Use tabs", "Uses tabs"),
        ("I drink still water", "I drink water"),
        ("Operators run at night", "Operations run at night"),
        ("Maple is my password", "My password is maple"),
        ("Ana is Bo's manager", "Bo is Ana's manager"),
        ("My boss is my brother", "My brother is my boss's boss"),
        ("The picture of Ana is lost", "Ana's picture is lost"),
        ("The call is at 9:30", "The call is at 21:30"),
        ("The call is at 09:30 pm", "The call is at 9:30 am"),
        ("The exam is on 2027-02-09", "The exam is on 2 September 2027"),
        ("The steps are build and test", "The steps are test and build"),
        ("I do not have to work", "I have no work"),
        ("I do not really like jazz", "I really do not like jazz"),
        ("The fee is $20 a month", "The fee is 20 dollars a year"),
        ("Sie ist hier", "sie ist hier"),
        ("Я живу в Риге", "я живу в риге"),
    ],
)
def test_a_difference_that_may_carry_meaning_is_no_restatement(old, new):
    assert relation(old, new) != "same"
    assert relation(new, old) != "same"


@pytest.mark.parametrize(
    "template",
    [
        "Order {} shipped",
        "Ticket {0} is about topic {0}",
        "Note {}",
        "fact number {}",
        "I like song {}",
        "User visited {} shops",
        "Server {0} listens on port 80{0}",
    ],
)
def test_numbered_things_coexist(template):
    assert {relation(template.format(n), template.format(9)) for n in range(8)} == {"coexist"}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("I used to live in Porto", "I live in Oslo"),
        ("I live in Oslo", "I used to live in Porto"),
        ("I work at Fjord", "I stopped working on Fridays"),
        ("We use Sentry", "The team moved to Basecamp from Trello"),
        ("I use Python", "I use a Fairphone now"),
        ("Rents a flat in Riga", "Just moved to Riga"),
        ("I work in Braga", "I work at Kestrel now"),
        ("I work at night", "I work at Kestrel now"),
        ("My daughter is in third grade", "My daughter just turned 7"),
        ("Eats meat substitutes", "Became a vegetarian"),
    ],
)
def test_a_change_leaves_other_beliefs_alone(old, new):
    assert relation(old, new) == "coexist"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("I drink tea", "I stopped drinking tea at night"),
        ("We use Redis for caching", "We no longer use Redis for queues"),
        ("My brother smokes", "I quit smoking"),
        ("The launch is on 4 May", "The launch party was moved to 9 May"),
    ],
)
def test_a_change_reaches_no_further_than_it_says(old, new):
    assert relation(old, new) == "coexist"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Zorbs glim after 20 minutes", "Zorbs glim after 45 minutes"),
        ("The zorb is glimmed", "The zorb is unglimmed"),
        ("Zorb the glims", "Do not zorb the glims"),
        ("Zorb is glimmer than Frell", "Frell is glimmer than Zorb"),
        ("Zorbs on Fridays with the frell", "Gave up the frell"),
        ("Zorb count: 4", "Zorb count: 6"),
    ],
)
def test_structure_shows_a_conflict_in_unknown_words(old, new):
    assert relation(old, new) == "conflict"


def test_one_statement_of_several_is_contradicted_but_not_surely():
    found = verdict("I live in Porto. My aunt keeps goats.", "I moved to Oslo and I love it")
    assert (found.relation, found.is_sure) == ("conflict", False)


def test_a_reason_quotes_neither_text():
    reason = verdict("I live in Porto", "I moved to Oslo").reason
    assert reason == "Only one of these can be true at a time."


def test_long_texts_are_left_alone():
    tail = " and so on" * 50
    assert relation("I live in Porto" + tail, "I live in Oslo" + tail) == "coexist"


def test_any_jumble_of_words_gets_a_verdict():
    chance = random.Random(0)
    texts = [pair[side].split() for pair in PAIRS for side in ("old", "new")]
    vocabulary = [word for text in texts for word in text] + list(":;.?-'#²(")

    def damaged(text):
        kept = [word for word in text if chance.random() < 0.75]
        if chance.random() < 0.5:
            kept.insert(chance.randint(0, len(kept)), chance.choice(vocabulary))
        return " ".join(kept)

    for _ in range(10):
        for old, new in zip(texts[::2], texts[1::2], strict=True):
            [found] = DefaultJudge({}).compare(damaged(new), [damaged(old)])
            assert found.relation in ("same", "conflict", "coexist")
