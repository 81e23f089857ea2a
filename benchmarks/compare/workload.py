"""The texts, the vectors and the stopwatch that every system shares."""

import hashlib
import json
import random
import re
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import median

import numpy as np

from ownmem.providers.local import LocalEmbedder

CACHE = Path(".tools/bench")
SESSION_TURNS = 20


class Workload:
    def __init__(self, data, size):
        self.conversations = json.loads(Path(data).read_bytes())
        self.folder = Path(data).parent  # of the other evaluation sets
        self.model = LocalEmbedder()
        turns = [turn for each in self.conversations for turn in each["turns"]]
        self.questions = [q["question"] for each in self.conversations for q in each["questions"]]
        self.sentences = sorted(
            {s for turn in turns for s in re.split(r"(?<=[.!?]) +", turn["text"]) if len(s) > 25}
        )
        self._speakers = sorted({turn["speaker"] for turn in turns})
        self._texts = self._distinct_texts(size)

    def texts(self, start, count):
        """Distinct texts, each two of the conversations' sentences."""
        return self._texts[start : start + count]

    def turns(self, start, count):
        """Those texts as a long conversation, in the shape of the evaluation data."""
        first = datetime(2022, 1, 1, tzinfo=UTC)
        return [
            {
                "id": str(number),
                "session": f"s{number // SESSION_TURNS}",
                "at": (first + timedelta(minutes=10 * number)).isoformat(),
                "speaker": self._speakers[number % len(self._speakers)],
                "text": text,
            }
            for number, text in enumerate(self.texts(start, count), start)
        ]

    def precomputed(self):
        """The real model's vectors for all the turns, worked out once and kept on disk."""
        texts = [spoken(turn) for turn in self.turns(0, len(self._texts))]
        # What is the person's own is also embedded sentence by sentence.
        texts += self.sentences
        key = hashlib.sha256(json.dumps([self.model.fingerprint, texts]).encode()).hexdigest()
        path = CACHE / f"{key[:16]}.npy"
        if not path.exists():
            CACHE.mkdir(parents=True, exist_ok=True)
            np.save(path, self.model.embed(texts))
        return Precomputed(self.model, texts, np.load(path, mmap_mode="r"))

    def _distinct_texts(self, size):
        chooser, texts = random.Random(0), {}
        while len(texts) < size:
            texts[" ".join(chooser.sample(self.sentences, 2))] = None
        return list(texts)


class Precomputed:
    """Looks vectors up while `is_loading`. Whatever is timed runs the model."""

    def __init__(self, model, texts, vectors):
        self.fingerprint = model.fingerprint
        self.is_loading = False
        self._model = model
        self._known = dict(zip(texts, np.asarray(vectors), strict=True))

    def embed(self, texts):
        if not self.is_loading:
            return self._model.embed(texts)
        if new := [text for text in dict.fromkeys(texts) if text not in self._known]:
            self._known.update(zip(new, self._model.embed(new), strict=True))
        return np.array([self._known[text] for text in texts])


def spoken(turn):
    return f"{turn['speaker']}: {turn['text']}" if "speaker" in turn else turn["text"]


def timed(call, *arguments):
    start = time.perf_counter()
    result = call(*arguments)
    return result, (time.perf_counter() - start) * 1000


def cost(call, texts, model, before=None):
    """The p50 of `call(text)` over that of embedding the text. The two take turns."""
    embed_ms, call_ms = [], []
    for text in texts:
        if before:
            before()
        embed_ms.append(timed(model.embed, [text])[1])
        call_ms.append(timed(call, text)[1])
    return {"ms": median(call_ms), "x": median(call_ms) / median(embed_ms)}
