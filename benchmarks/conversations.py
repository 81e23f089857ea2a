"""Recall quality and speed on LoCoMo conversations, through the public API.

python benchmarks/conversations.py path/to/conversations.json [--index] [--store postgresql://...]
"""

import argparse
import json
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import mean, median

from datasets import load

import ownmem


def share_found(question, turn_ids):
    evidence = set(question["evidence"])
    return len(evidence.intersection(turn_ids)) / len(evidence)


def timed(call, *arguments):
    start = time.perf_counter()
    result = call(*arguments)
    return result, (time.perf_counter() - start) * 1000


def report(people, embedder):
    shares, recall_ms, embed_ms = defaultdict(list), [], []
    for memory, conversation in people:
        for question in conversation["questions"]:
            embed_ms.append(timed(embedder.embed, [question["question"]])[1])
            hits, elapsed = timed(memory.recall, question["question"])
            recall_ms.append(elapsed)
            found = share_found(question, [hit.metadata.get("turn") for hit in hits])
            shares[question["category"]].append(found)
    everything = [share for category in shares.values() for share in category]
    print(f"recall@10 {mean(everything):.3f} over {len(everything)} questions")
    print("  by category:", ", ".join(f"{key}: {mean(shares[key]):.3f}" for key in sorted(shares)))
    recall, embed = median(recall_ms), median(embed_ms)
    print(f"recall p50 {recall:.2f} ms, embedding p50 {embed:.2f} ms: {recall / embed:.2f}x")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--store", help="an empty store; by default a temporary folder")
    parser.add_argument("--index", action="store_true", help="report again after index()")
    options = parser.parse_args()
    conversations = json.loads(options.data.read_bytes())
    embedder = ownmem.LocalEmbedder()
    with (
        tempfile.TemporaryDirectory() as folder,
        ownmem.open(options.store or folder, embedder=embedder) as engine,
    ):
        people = [(engine.for_user(each["name"]), each) for each in conversations]
        for memory, conversation in people:
            load(memory, conversation["turns"])
        report(people, embedder)
        if options.index:
            seconds = sum(timed(memory.index)[1] for memory, _ in people) / 1000
            entities = sum(len(memory.list_entities()) for memory, _ in people)
            print(f"after index(), which found {entities} entities in {seconds:.1f} s:")
            report(people, embedder)


if __name__ == "__main__":
    main()
