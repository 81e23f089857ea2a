"""The profile and the brief on real people's chats, through the public API.

python -m benchmarks.real_chat path/to/data [--part dev] [--only SET] [--reader FOLDER] [--verbose]
"""

import argparse
import random
import re
import tempfile
from collections import defaultdict
from datetime import datetime
from pathlib import Path

import ownmem
from benchmarks import datasets
from benchmarks.intervals import with_interval
from training.data import part_of

PROMPTS = 60  # mixed into each person's turns
_ASSISTANTS = re.compile(r"- \[\S+ assistant")


def wild_chats(engine, folder, parts, note):
    """For each figure, a count and what it is out of, for each chat."""
    found = defaultdict(list)
    for chat in datasets.read(folder, "wild-chats"):
        if part_of(chat["name"], "wild-chats") not in parts:
            continue
        memory = engine.for_user(chat["name"])
        turns = [turn for turn in chat["turns"] if turn["text"].strip()]
        ids = memory.add_messages([{"role": t["role"], "content": t["text"]} for t in turns])
        by_id, profile = dict(zip(ids, turns, strict=True)), memory.profile()
        junk = [each for each in profile if not _overlaps_a_label(each, by_id[each.source_id])]
        held = [text for each in profile for text in (each.content, *each.replaces)]
        sure = [(t, s) for t in turns for s in t.get("statements", ()) if s["sure"]]
        missed = [t["text"][s["start"] : s["stop"]] for t, s in sure if not _is_held(t, s, held)]
        note(junk, "junk", [each.content for each in junk])
        note(missed, "missed", missed)
        group = "English" if chat["language"] == "en" else "other languages"
        found[f"{group}, precision"].append((len(profile) - len(junk), len(profile)))
        found[f"{group}, recall"].append((len(sure) - len(missed), len(sure)))
        users = sum(turn["role"] == "user" for turn in turns)
        found[f"{group}, junk in 100 turns"].append((100 * len(junk), users))
    return found


def _places(turn, text):
    return [range(*each.span()) for each in re.finditer(re.escape(text), turn["text"])]


def _overlaps_a_label(statement, turn):
    return any(
        place.start < label["stop"] and label["start"] < place.stop
        for place in _places(turn, statement.content)
        for label in turn.get("statements", ())
    )


def _is_held(turn, label, held):
    wanted = range(label["start"], label["stop"])
    shared = (len(set(place).intersection(wanted)) for t in held for place in _places(turn, t))
    return 2 * max(shared, default=0) >= len(wanted)


def real_chats(engine, folder, parts, note):
    found, data = defaultdict(list), datasets.read(folder, "real-chats")
    prompts = [each for each in data["prompts"] if part_of(each, "real-chats") in parts]
    for person in (each for each in data["people"] if part_of(each["name"], "real-chats") in parts):
        chance, memory = random.Random(person["name"]), engine.for_user(person["name"])
        first, last = (datetime.fromisoformat(person["turns"][n]["at"]) for n in (0, -1))
        datasets.load(memory, person["turns"])
        mixed, ids = chance.sample(prompts, min(PROMPTS, len(prompts))), []
        for n, text in enumerate(mixed):
            turn = {"role": "user", "content": text, "at": first + (last - first) * chance.random()}
            ids += memory.add_messages([turn], session_id=f"prompt-{n}")
        brief = memory.brief(person["query"], max_tokens=400, profile=True)
        lines = [line for line in brief.splitlines() if line.startswith("- ")]
        own = "\n".join(line for line in lines if not _ASSISTANTS.match(line)).lower()
        missing = [text for text in person["must"] if text.lower() not in own]
        theirs, pasted = _flat(turn["text"] for turn in person["turns"]), _flat(mixed)
        quoted = (line.partition("] ")[2].strip("… ") for line in lines)
        noise = [text for text in quoted if text in pasted and text not in theirs]
        junk = [each.content for each in memory.profile() if each.source_id in ids]
        note(missing or noise, person["name"], "lacks", missing, "in", brief)
        note(junk, "junk", junk)
        found["needed"].append((len(person["must"]) - len(missing), len(person["must"])))
        found["noise"].append((len(noise), len(lines)))
        found["junk in 100 prompts"].append((100 * len(junk), len(mixed)))
    return found


def _flat(texts):
    return " ".join(" ".join(texts).split())


SETS = {"wild-chats": wild_chats, "real-chats": real_chats}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--part", nargs="+", choices=("train", "dev", "test"), default=["test"])
    parser.add_argument("--only", nargs="+", choices=SETS, default=SETS)
    parser.add_argument("--reader", help="the folder of another reader than the shipped one")
    parser.add_argument("--verbose", action="store_true", help="list the mistakes")
    options = parser.parse_args()

    def note(is_wrong, *about):
        if is_wrong and options.verbose:
            print("   ", *about)

    with (
        tempfile.TemporaryDirectory() as store,
        ownmem.open(store, reader=options.reader) as engine,
    ):
        for name in options.only:
            for figure, counts in SETS[name](engine, options.data, options.part, note).items():
                print(f"{name}, {figure}: {with_interval(counts)}")


if __name__ == "__main__":
    main()
