"""The evaluation sets, read from a folder and loaded as docs/benchmarks.md describes."""

import json
import random
from datetime import datetime
from itertools import groupby
from pathlib import Path

OWN = Path(__file__).parent / "data"
TRIVIA = 150  # exchanges mixed into a history, so that it cannot fit a brief by itself


def read(folder, name):
    return json.loads((Path(folder) / f"{name}.json").read_bytes())


def message(turn):
    return {
        "role": turn.get("role", "user"),
        "name": turn.get("speaker"),
        "content": turn["text"],
        "at": turn.get("at"),
        "metadata": {"turn": turn.get("id")},
    }


def load(memory, turns):
    for session, group in groupby(turns, lambda turn: turn["session"]):
        memory.add_messages(map(message, group), session_id=str(session))


def person(engine, name, turns):
    """Somebody who has said these turns. A store that has them already is left as it is."""
    memory = engine.for_user(name)
    if not memory.memories(limit=1).items:
        load(memory, turns)
    return memory


def chats(engine, folder, name):
    """Each person of conversations, assistant-chats or preferences, with their questions."""
    for each in read(folder, name):
        yield person(engine, f"{name}/{each['name']}", each["turns"]), each["questions"]


def language(engine, each):
    """One language of languages.json, in the shape of a chat."""
    turns = [{"id": n, "session": n, "text": text} for n, text in enumerate(each["memories"])]
    questions = [{**one, "evidence": [one["memory"]]} for one in each["questions"]]
    return person(engine, f"languages/{each['language']}", turns), questions


def turn_id(metadata):
    return json.loads(metadata)["turn"]


def history(engine, folder, each):
    [trivia] = [one for one in read(folder, "languages") if one["language"] == each["language"]]
    chance = random.Random(0)
    first, last = (datetime.fromisoformat(each["turns"][n]["at"]) for n in (0, -1))
    turns = list(each["turns"])
    for n, asked in enumerate(chance.sample(trivia["questions"], TRIVIA)):
        shared = {"session": f"trivia-{n}", "at": first + (last - first) * chance.random()}
        turns.append({**shared, "role": "user", "text": asked["question"]})
        turns.append({**shared, "role": "assistant", "text": trivia["memories"][asked["memory"]]})
    return person(engine, f"histories/{each['name']}", turns)


def share_found(question, hits):
    evidence = set(question["evidence"])
    return len(evidence.intersection(hit.metadata.get("turn") for hit in hits)) / len(evidence)
