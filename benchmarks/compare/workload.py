"""The texts and the stopwatch that every system shares. The texts are real chat, in English."""

import random
import re
import time
from datetime import UTC, datetime, timedelta
from functools import cached_property
from itertools import cycle, islice
from statistics import median

from benchmarks import datasets
from ownmem.providers.local import LocalEmbedder

STORED = 10_000  # distinct turns that people are filled with. The rest are said while timing
SHORT = 200  # characters
_QUESTION = 100  # the same
_FIRST = datetime(2022, 1, 1, tzinfo=UTC)


class Workload:
    def __init__(self, folder):
        self.folder, self.model = folder, LocalEmbedder()
        chats = [
            [turn | {"session": chat["name"]} for turn in chat["turns"]]
            for chat in datasets.read(folder, "wild-chats")
            if chat["language"] == "en"
        ] + [
            [turn | {"session": f"{each['name']} {turn['session']}"} for turn in each["turns"]]
            for each in datasets.read(folder, "real-chats")["people"]
        ]
        random.Random(0).shuffle(chats)
        every = [turn for chat in chats for turn in chat if turn["text"].strip()]
        self._stored, self._later = every[:STORED], every[STORED:]

    def turns(self, start, count):
        """Chat after chat, in the shape of the evaluation data. Past STORED, they come again."""
        return _numbered(islice(cycle(self._stored), start, start + count), start)

    def later_turns(self, count):
        """Of other chats, and later than any of those."""
        return _numbered(self._later[:count], 100 * STORED)

    def short_turns(self):
        own = (turn for turn in self._stored if turn["role"] == "user")
        return _numbered((turn for turn in own if len(turn["text"]) <= SHORT), 0)

    def exchanges(self, after):
        """Where a chat of at least `after` turns goes on with the person's message and a reply."""
        turns = self._stored
        return [
            n
            for n in range(after, STORED - 1)
            if turns[n - after]["session"] == turns[n + 1]["session"]
            and (turns[n]["role"], turns[n + 1]["role"]) == ("user", "assistant")
        ]

    @cached_property
    def questions(self):
        """Short ones, since a long query's embedding would hide the cost of the search."""
        asked = (turn["text"] for turn in self._later if turn["role"] == "user")
        return _shuffled(text for text in asked if text.endswith("?") and len(text) <= _QUESTION)

    @cached_property
    def facts(self):
        """Sentences that people wrote. There are too few about themselves to fill a store."""
        said = (turn["text"] for turn in self._stored + self._later if turn["role"] == "user")
        sentences = (each.strip() for text in said for each in re.split(r"(?<=[.!?]) |\n", text))
        sentences = dict.fromkeys(each for each in sentences if 25 < len(each) <= SHORT)
        new = set(self.new_facts)
        return [each for each in sentences if each not in new]

    @cached_property
    def new_facts(self):
        """What people did say about themselves, by the labels."""
        return _shuffled(
            turn["text"][each["start"] : each["stop"]]
            for turn in self._stored + self._later
            for each in turn.get("statements", ())
            if each["sure"] and 25 < each["stop"] - each["start"] <= SHORT
        )


def _numbered(turns, start):
    return [
        {
            "id": str(number),
            "session": f"{turn['session']} {number // STORED}",
            "at": (_FIRST + timedelta(minutes=number)).isoformat(),
            "role": turn["role"],
            "text": turn["text"],
        }
        for number, turn in enumerate(turns, start)
    ]


def _shuffled(texts):
    distinct = list(dict.fromkeys(texts))
    return random.Random(0).sample(distinct, len(distinct))


def spoken(turn):
    return f"{turn['speaker']}: {turn['text']}" if "speaker" in turn else turn["text"]


def timed(call, *arguments):
    """Milliseconds by the clock, and of the processor in all of this process's threads."""
    start, used = time.perf_counter(), time.process_time()
    call(*arguments)
    return (time.perf_counter() - start) * 1000, (time.process_time() - used) * 1000


def ratio(times, to):
    """Of the medians of two lists of times."""
    (ms, used), (other_ms, other_used) = (map(median, zip(*t, strict=True)) for t in (times, to))
    return {"ms": ms, "x": ms / other_ms, "processor": used / other_used}


def cost(call, texts, model, before=None):
    """`call(text)` over embedding the text. The two take turns."""
    embeddings, calls = [], []
    for text in texts:
        if before:
            before()
        embeddings.append(timed(model.embed, [text]))
        calls.append(timed(call, text))
    return ratio(calls, embeddings)
