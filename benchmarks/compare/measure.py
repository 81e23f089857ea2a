"""One step of one measure: fill its stores, or time them. Each step has a process of its own."""

import argparse
import json
import random
import resource
import sys
from functools import partial
from pathlib import Path
from statistics import mean

from benchmarks import datasets
from benchmarks.compare import remembered
from benchmarks.compare.systems import SYSTEMS
from benchmarks.compare.workload import SHORT, STORED, Workload, cost, ratio, spoken, timed

QUALITY_SETS = ("assistant-chats", "preferences", "conversations")
OTHERS, ITEMS_EACH = 100, 600
CALLS, COLD_CALLS = 150, 9
PEOPLE, CROWD, TURNS_EACH = 2_000, 10_000, 10
WARM_UP = 40  # people, after whom opening one person's file means closing another's
BULK, BULK_CALLS = 1_000, 3


class Measure:
    """It has stores of its own, so that none pays for another's data."""

    def __init__(self, open_store, locations, workload, options):
        self._open, self.locations = open_store, locations
        self.store, self.workload, self.model = open_store(locations[0]), workload, workload.model
        self._scale, self.calls = options.scale, options.calls
        self.queries = workload.questions[: self.calls]

    def scaled(self, count):
        return max(round(count * self._scale), 1)

    def fill(self):
        self.store.load("me", self.workload.turns(0, ITEMS_EACH))

    def warm_up(self):
        """It loads the models and the code."""
        self.store.load("warm-up", self.workload.turns(0, TURNS_EACH))
        self.store.chat("warm-up", "now", "I live in Oslo. What is on?", "A concert.")


class Quality(Measure):
    def fill(self):
        for name in QUALITY_SETS:
            for each in self._people(name):
                self.store.load(f"{name}/{each['name']}", each["turns"])

    def run(self):
        return {name: {"x": mean(self._shares(name))} for name in QUALITY_SETS}

    def _people(self, name):
        people = datasets.read(self.workload.folder, name)
        return people[: self.scaled(len(people))]

    def _shares(self, name):
        for each in self._people(name):
            for question in each["questions"]:
                evidence = set(question["evidence"])
                hits = self.store.recall(f"{name}/{each['name']}", question["question"])
                yield len(evidence.intersection(hits)) / len(evidence)


class Recall(Measure):
    def __init__(self, size, *arguments):
        super().__init__(*arguments)
        self._name, self._size = size, size if size == ITEMS_EACH else self.scaled(size)

    def fill(self):
        self.store.load("me", self.workload.turns(0, self._size))

    def run(self):
        store, stored = self.store, self.store.stored_bytes()
        recall, turns = partial(store.recall, "me"), iter(self.workload.later_turns(self.calls))
        self.warm_up()
        found = {
            "bytes": {"x": stored / self._size},
            "cold": cost(recall, self.queries[:COLD_CALLS], self.model, before=store.reopen),
            "recall": cost(recall, self.queries, self.model),
            "brief": cost(partial(store.brief, "me"), self.queries[::2], self.model),
            # A chatbot writes between any two recalls, so that what was cached must catch up.
            "rewritten": cost(
                recall, self.queries, self.model, before=lambda: store.load("me", [next(turns)])
            ),
        }
        return {f"{row} {self._name}": figures for row, figures in found.items()}


class Session(Measure):
    """A person's first recall, when all of their turns are one conversation."""

    def fill(self):
        turns = self.workload.turns(0, self.scaled(STORED))
        self.store.load("me", [turn | {"session": "only"} for turn in turns])

    def run(self):
        self.warm_up()
        recall, queries = partial(self.store.recall, "me"), self.queries[:COLD_CALLS]
        return {"cold session": cost(recall, queries, self.model, before=self.store.reopen)}


class Size(Measure):
    """Short turns, all of them the person's own: those have the most beside their text."""

    def fill(self):
        self.store.load("me", self._turns())

    def run(self):
        return {"bytes short": {"x": self.store.stored_bytes() / len(self._turns())}}

    def _turns(self):
        turns = self.workload.short_turns()
        return turns[: self.scaled(len(turns))]


class Save(Measure):
    """Among facts, every one of which a new fact could contradict."""

    def fill(self):
        self.store.load_facts("me", self.workload.facts[: self.scaled(STORED)])

    def run(self):
        self.warm_up()
        new = self.workload.new_facts[: self.calls]
        found = {"save": cost(partial(self.store.save, "me"), new, self.model)}
        if self.store.read:
            found["reader"] = cost(self.store.read, new, self.model)
        return found


class Chat(Measure):
    """A real chat goes on by one exchange, for somebody whom the process has not met."""

    def fill(self):
        for person, place in enumerate(self._places()):
            self.store.load(f"p{person}", self.workload.turns(place - TURNS_EACH, TURNS_EACH))

    def run(self):
        self.warm_up()
        waiting = [(f"p{n}", *self.workload.turns(at, 2)) for n, at in enumerate(self._places())]
        self._cost(waiting[:WARM_UP])
        usual, rest = waiting[WARM_UP:][: self.calls], waiting[WARM_UP + self.calls :]
        short = [each for each in rest if max(len(turn["text"]) for turn in each[1:]) <= SHORT]
        return {"chat": self._cost(usual), "chat short": self._cost(short[: self.calls])}

    def _places(self):
        people = max(self.scaled(PEOPLE), 2 * (WARM_UP + self.calls))
        return random.Random(0).sample(self.workload.exchanges(TURNS_EACH), people)

    def _cost(self, exchanges):
        embeddings, calls = [], []
        for person, message, reply in exchanges:
            embeddings.append(timed(self.model.embed, [message["text"]]))
            calls.append(
                timed(self.store.chat, person, message["session"], message["text"], reply["text"])
            )
        return ratio(calls, embeddings)


class Neighbours(Measure):
    """Two stores take turns, so that the machine's drift cancels out."""

    def fill(self):
        super().fill()
        crowded = self._open(self.locations[1])
        for number in range(self.scaled(OTHERS) + 1):
            turns = self.workload.turns(number * ITEMS_EACH % STORED, ITEMS_EACH)
            crowded.load(f"other{number}" if number else "me", turns)
        crowded.close()

    def run(self):
        alone, crowded = self.store, self._open(self.locations[1])
        times = {alone: [], crowded: []}
        for number, query in enumerate(self.queries * 2):
            for store in (alone, crowded)[:: 1 if number % 2 else -1]:
                times[store].append(timed(store.recall, "me", query))
        return {"neighbours": ratio(times[crowded], times[alone])}


class Spaces(Measure):
    """A person and two spaces, all of one size. The two recalls take turns."""

    NAMES = ("home", "team")

    def fill(self):
        super().fill()
        author = self.store.engine.for_user("me").owner_id
        for number, name in enumerate(self.NAMES, 1):
            space = self.store.engine.for_space(name)
            space.add_member(author)
            turns = self.workload.turns(number * ITEMS_EACH, ITEMS_EACH)
            space.add_messages(datasets.message(turn) | {"author": author} for turn in turns)

    def run(self):
        memory, alone, together = self.store.engine.for_user("me"), [], []
        for query in self.queries:
            alone.append(timed(memory.recall, query))
            together.append(timed(partial(memory.recall, spaces=self.NAMES), query))
        return {"spaces": ratio(together, alone)}


class Bulk(Measure):
    def fill(self):
        pass

    def run(self):
        self.warm_up()
        size, times = self.scaled(BULK), {"turns": ([], []), "facts": ([], [])}
        for start in range(0, BULK_CALLS * size, size):
            turns, facts = self.workload.turns(start, size), self.workload.facts[start:][:size]
            for name, load, given, texts in (
                ("turns", self.store.load, turns, list(map(spoken, turns))),
                ("facts", self.store.load_facts, facts, facts),
            ):
                times[name][1].append(timed(self.model.embed, texts))
                times[name][0].append(timed(load, name, given))
        return {f"bulk {name}": ratio(*each) for name, each in times.items()}


class Crowd(Measure):
    """One recall for each person, none of whom this process has opened."""

    def fill(self):
        for number in range(self.scaled(CROWD)):
            self.store.load(number, self.workload.turns(number * TURNS_EACH % STORED, TURNS_EACH))

    def run(self):
        count, chooser = self.scaled(CROWD), random.Random(0)
        people = iter(chooser.sample(range(count), count))
        queries = chooser.choices(self.workload.questions, k=count)
        return {
            "first recall": cost(lambda q: self.store.recall(next(people), q), queries, self.model),
            "megabytes": {"x": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024},
            "descriptors": {"x": len(list(Path("/proc/self/fd").iterdir()))},
        }


class Serving(Measure):
    def fill(self):
        from benchmarks.compare import serving

        for number in range(self.scaled(serving.CLIENTS)):
            self.store.load(number, self.workload.turns(number * ITEMS_EACH % STORED, ITEMS_EACH))
            self.store.engine.for_user(number).index()  # or the daemon would do it during the run

    def run(self):
        from benchmarks.compare import serving

        clients = self.scaled(serving.CLIENTS)
        return serving.measure(self.workload, self.store.engine, self.locations[0], clients)


# The slowest to fill come first.
MEASURES = {
    "100000": partial(Recall, 100_000),
    "crowd": Crowd,
    "neighbours": Neighbours,
    "quality": Quality,
    "chat": Chat,
    "serving": Serving,
    "save": Save,
    "10000": partial(Recall, STORED),
    "session": Session,
    "size": Size,
    "spaces": Spaces,
    "600": partial(Recall, ITEMS_EACH),
    "bulk": Bulk,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=("fill", "run"))
    parser.add_argument("system", choices=SYSTEMS)
    parser.add_argument("measure", choices=MEASURES)
    parser.add_argument("data")
    parser.add_argument("locations", nargs="+")
    parser.add_argument("--answers", type=Path, required=True)
    parser.add_argument("--calls", type=int, default=CALLS)
    parser.add_argument("--scale", type=float, default=1)
    options = parser.parse_args()
    system, workload = SYSTEMS[options.system], Workload(options.data)
    embedder = workload.model
    if options.step == "fill":
        embedder = remembered.Embedder(options.answers, embedder)
        if system.read:
            remembered.remember_the_reader(options.answers)
    open_store = partial(system, embedder=embedder)
    measure = MEASURES[options.measure](open_store, options.locations, workload, options)
    json.dump(getattr(measure, options.step)(), sys.stdout)
    measure.store.close()


if __name__ == "__main__":
    main()
