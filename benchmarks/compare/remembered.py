"""The real models' answers, kept on disk. Only a process that fills a store uses them."""

import hashlib
import sqlite3
from functools import cache

import numpy as np


class _Answers:
    def __init__(self, folder, model):
        folder.mkdir(parents=True, exist_ok=True)
        name = hashlib.sha256(model).hexdigest()[:16]
        self._kept = sqlite3.connect(folder / f"{name}.db", timeout=60, isolation_level=None)
        self._kept.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;"
            "CREATE TABLE IF NOT EXISTS answers (key BLOB PRIMARY KEY, answer BLOB)"
        )

    def to(self, question, ask):
        key = hashlib.sha256(repr(question).encode()).digest()
        found = self._kept.execute("SELECT answer FROM answers WHERE key = ?", [key]).fetchone()
        if not found:
            found = [ask(question).tobytes()]
            self._kept.execute("INSERT OR IGNORE INTO answers VALUES (?, ?)", [key, *found])
        return np.frombuffer(found[0], np.float32)


class Embedder:
    def __init__(self, folder, model):
        self.fingerprint = model.fingerprint
        self._model, self._answers = model, _Answers(folder, model.fingerprint.encode())

    def embed(self, texts):
        return np.array([self._answers.to(t, lambda t: self._model.embed([t])) for t in texts])


def remember_the_reader(folder):
    from ownmem.profile import reader

    network_of = reader.network_of

    def remembering(weights):
        files = sorted(weights.with_name(name) for name in reader.FILES if name != reader.CARD)
        answers = _Answers(folder, b"".join(file.read_bytes() for file in files))
        network = network_of(weights)
        return lambda ids: answers.to(ids, network).reshape(len(ids), -1)

    reader.network_of = remembering
    reader.Reader.read = cache(reader.Reader.read)
