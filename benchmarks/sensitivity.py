"""How often `is_sensitive` is right, through the public API.

python -m benchmarks.sensitivity path/to/data [--verbose]
"""

import argparse
import tempfile
from collections import defaultdict
from pathlib import Path

import ownmem
from benchmarks.real_chat import with_interval
from training import data as chats
from training.sensitivity import data


def alone(engine, labels, role):
    """Each text as a whole turn, and then as a hit."""
    memory = engine.for_user(f"{role} {len(labels)}")
    for n, (text, is_sensitive) in enumerate(labels.items()):
        memory.add_messages([{"role": role, "content": text}], session_id=str(n))
        [hit] = memory.recall(text, session_id=str(n))
        yield text, is_sensitive, hit.is_sensitive


def in_their_turns(engine, turns, labels):
    """The statements of the profile that overlap a label."""
    for n, turn in enumerate(turns):
        memory = engine.for_user(f"turn {n}")
        memory.add_messages([{"role": "user", "content": turn.text}])
        for each in memory.profile():
            start = turn.text.find(each.content)
            marks = [
                m for m in turn.marks if m.start < start + len(each.content) and start < m.stop
            ]
            wanted = {labels.get(turn.text[m.start : m.stop]) for m in marks}
            if True in wanted or wanted == {False}:
                yield each.content, True in wanted, each.is_sensitive


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--verbose", action="store_true", help="list the mistakes")
    options = parser.parse_args()
    written, real = data.written_test(), data.real_test(options.data)
    turns = [turn for turn in chats.wild_chats(options.data, {"dev", "test"}) if turn.marks]
    with tempfile.TemporaryDirectory() as store, ownmem.open(store) as engine:
        for name, verdicts in {
            "written": alone(engine, written, "user"),
            "real": alone(engine, real, "user"),
            "real, in the profile": in_their_turns(engine, turns, real),
            "written, skimmed": alone(engine, written, "assistant"),
            "real, skimmed": alone(engine, real, "assistant"),
        }.items():
            flagged = defaultdict(list)
            for text, is_sensitive, is_flagged in verdicts:
                flagged[is_sensitive].append((is_flagged, 1))
                if options.verbose and is_sensitive != is_flagged:
                    print("   ", "missed" if is_sensitive else "flagged", text)
            print(f"{name}, sensitive ones found: {with_interval(flagged[True])}")
            print(f"{name}, ordinary ones flagged: {with_interval(flagged[False])}")


if __name__ == "__main__":
    main()
