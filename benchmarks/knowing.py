"""How well ownmem knows the person, on the evaluation sets, through the public API.

python benchmarks/knowing.py path/to/data [--only SET ...] [--store FOLDER_OR_URL] [--verbose]
"""

import argparse
import re
import tempfile
from collections import defaultdict
from functools import partial
from pathlib import Path
from statistics import mean

import datasets
from intervals import with_interval

import ownmem

KEY_WORDS = 0.8


def recall_at_10(engine, folder, name, _note):
    """Each set gives, for each figure, a list of results for each person."""
    shares = [
        [datasets.share_found(each, memory.recall(each["question"])) for each in questions]
        for memory, questions in datasets.chats(engine, folder, name)
    ]
    return {"recall@10": shares}


def preferences(engine, folder, name, note):
    found = []
    for memory, questions in datasets.chats(engine, folder, name):
        found.append(held := [])
        for question in questions:
            brief = memory.brief(question["question"], max_tokens=500, profile=True).lower()
            lines = [
                line for line in brief.splitlines() if not re.match(r"\S+ \S+ assistant", line)
            ]
            shares = [mean(word in line for word in question["key"]) for line in lines]
            held.append(max(shares, default=0) >= KEY_WORDS)
            note(not held[-1], "missing", question["key"], question["question"])
    return {"in the brief": found} | recall_at_10(engine, folder, name, note)


def histories(engine, folder, name, note, language="en"):
    people = defaultdict(list)
    for each in datasets.read(datasets.OWN if name == "own-histories" else folder, "histories"):
        if each["language"] != language:
            continue
        memory, found = datasets.history(engine, folder, each), defaultdict(list)
        for probe in each["probes"]:
            brief = memory.brief(probe["query"], max_tokens=400, profile=True)
            missing = [text for text in probe["must"] if text not in brief]
            found["needed"] += [text not in missing for text in probe["must"]]
            is_stale = any(text in brief for text in probe.get("stale") or ())
            if probe.get("stale"):
                found["misleading"].append(is_stale and bool(missing))
            note(missing, "MISLEADS" if is_stale else "missing", missing, probe["query"])
        profile = "\n".join(statement.content for statement in memory.profile())
        for label in ("facts", "not_facts"):
            for text in each[label]:
                found[label].append(text in profile)
                note((text in profile) != (label == "facts"), each["name"], label, text)
        for figure, results in found.items():
            people[figure].append(results)
    return people


def languages(engine, folder, name, _note):
    found = {}
    for each in datasets.read(folder, name):
        memory, questions = datasets.language(engine, each)
        found[each["language"]] = [  # there is one person, so the questions are drawn again
            [datasets.share_found(q, memory.recall(q["question"], limit=1))] for q in questions
        ]
    return found


SETS = {
    "assistant-chats": recall_at_10,
    "conversations": recall_at_10,
    "preferences": preferences,
    "histories": histories,
    "spanish-history": partial(histories, language="es"),
    "own-histories": histories,
    "languages": languages,
}


def report(engine, folder, names, is_verbose):
    def note(is_wrong, *about):
        if is_wrong and is_verbose:
            print("   ", *about)

    for name in names:
        for figure, people in SETS[name](engine, folder, name, note).items():
            counts = [(sum(results), len(results)) for results in people]
            print(f"{name}, {figure}: {with_interval(counts, 3)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", nargs="+", choices=SETS, default=SETS)
    parser.add_argument("--store", help="kept between runs; by default a temporary folder")
    parser.add_argument("--verbose", action="store_true", help="list what was missed")
    parser.add_argument("--model", help="another local embedder, by its name or folder")
    options = parser.parse_args()
    embedder = options.model and ownmem.LocalEmbedder(options.model)
    with (
        tempfile.TemporaryDirectory() as folder,
        ownmem.open(options.store or folder, embedder=embedder) as engine,
    ):
        report(engine, options.data, options.only, options.verbose)


if __name__ == "__main__":
    main()
