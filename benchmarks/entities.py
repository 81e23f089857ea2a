"""How right the graph is with no language model: on everyday sentences, and on real chats.

python -m benchmarks.entities [path/to/data] [--store FOLDER] [--verbose]
"""

import argparse
import hashlib
import re
import tempfile
from collections import defaultdict
from pathlib import Path

import ownmem
from benchmarks import datasets
from benchmarks.real_chat import with_interval
from training.data import part_of

TYPES = {"p": "person", "l": "place", "o": "organization", "r": "product", "e": "event"}
LABEL = re.compile(r"\[([^|]+)\|(\w)\]")
ASKING = 280  # characters at the end of an assistant's turn, which is all that the reader sees


def everyday(engine, note):
    """Each sentence is saved as a memory, of a person of its own."""
    lines = (datasets.OWN / "names.txt").read_text("utf-8").partition("\n# kept aside\n")[2]
    found = defaultdict(list)
    for n, line in enumerate(lines.splitlines()):
        memory = engine.for_user(f"everyday-{n}")
        memory.save(LABEL.sub(r"\1", line))
        memory.index(rebuild=True)
        truth = {name: TYPES[letter] for name, letter in LABEL.findall(line)}
        given = {each.name: each.type for each in memory.list_entities() if each.name != "User"}
        note(truth != given, line, given)
        found["names found and typed"].append((len(truth.items() & given.items()), len(truth)))
        found["junk"].append((len(given.keys() - truth.keys()), len(given)))
    return found


def checksum(chat, name):
    return hashlib.sha256(f"{chat['name']}\n{name}".encode()).hexdigest()[:8]


def real_chats(engine, folder, note):
    """people.tsv labels what was shown, and has one word of each person that a statement names."""
    labels, found = defaultdict(set), defaultdict(list)
    for line in (datasets.OWN / "people.tsv").read_text("utf-8").splitlines():
        name, label = line.split("\t")
        labels[label].add(name)
    for chat in datasets.read(folder, "wild-chats"):
        if part_of(chat["name"], "wild-chats") == "train":
            continue
        memory = datasets.person(engine, chat["name"], list(_turns(chat)))
        memory.index()
        people = [each for each in memory.list_entities() if each.type == "person"]
        # "User" counts only under a name of their own.
        spelled = [[n for n in (each.name, *each.aliases) if n != "User"] for each in people]
        shown = {checksum(chat, names[0]): names[0] for names in spelled if names}
        note(shown, chat["name"], shown)
        found["shown people who are real people"].append(
            (len(shown.keys() & labels["person"]), len(shown))
        )
        found["or characters"].append(
            (len(shown.keys() & (labels["person"] | labels["character"])), len(shown))
        )
        stated = labels["stated"] & _words(chat, (turn["text"] for turn in chat["turns"]))
        named = _words(chat, (name for names in spelled for name in names))
        found["people in statements who are shown"].append((len(stated & named), len(stated)))
    return found


def _turns(chat):
    for turn in chat["turns"]:
        text = turn["text"] if turn["role"] == "user" else turn["text"][-ASKING:]
        if text.strip():
            yield turn | {"text": text, "session": 1}


def _words(chat, texts):
    """Text without spaces is tried in threes, as long as a Chinese name."""
    pattern = r"(?=([\u3400-\u9fff]{3}|\b\w+))"
    return {checksum(chat, word) for text in texts for word in re.findall(pattern, text.lower())}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="?", help="holds wild-chats.json")
    parser.add_argument("--store", help="a folder that keeps the chats between runs")
    parser.add_argument("--verbose", action="store_true", help="list names, with their checksums")
    options = parser.parse_args()

    def note(is_worth_it, *about):
        if is_worth_it and options.verbose:
            print("   ", *about)

    with tempfile.TemporaryDirectory() as store, ownmem.open(options.store or store) as engine:
        figures = everyday(engine, note)
        figures |= real_chats(engine, options.data, note) if options.data else {}
    for figure, counts in figures.items():
        print(f"{figure}: {with_interval(counts)}")


if __name__ == "__main__":
    main()
