"""Each system behind the same calls. `recall` returns the ids of the turns that it found."""

import os
import sqlite3
import uuid
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from benchmarks.compare.workload import spoken
from benchmarks.datasets import load

DIMENSIONS = 384


class Ownmem:
    _is_distributed = False

    def __init__(self, location, embedder):
        self._location, self._embedder = location, embedder
        self._open()

    def _open(self):
        import ownmem

        self.engine = ownmem.open(self._location, embedder=self._embedder)
        self._memory = cache(self.engine.for_user)

    def reopen(self):
        """Leave an engine that is at work, but holds nothing of the measured person."""
        self.engine.close()
        self._open()
        self.recall("warm-up", "connects")

    def close(self):
        self.engine.close()

    def load(self, user, turns):
        load(self._memory(user), turns)

    def load_facts(self, user, texts):
        self._memory(user).save_many(texts)

    def recall(self, user, query):
        return [hit.metadata.get("turn") for hit in self._memory(user).recall(query)]

    def save(self, user, text):
        self._memory(user).save(text)

    def brief(self, user, query):
        self._memory(user).brief(query, profile=True)

    def chat(self, user, session, message, reply):
        self.brief(user, message)
        turns = [{"role": "user", "content": message}, {"role": "assistant", "content": reply}]
        self._memory(user).add_messages(turns, session_id=session)

    def read(self, text):
        from ownmem.engine import parts_of

        parts_of(self.engine).reader.read(text)

    def stored_bytes(self):
        if "://" not in self._location:
            return _folder_bytes(self._location)
        from tests.support.citus import ask

        size = "citus_total_relation_size" if self._is_distributed else "pg_total_relation_size"
        tables = "pg_class c JOIN pg_attribute a ON a.attrelid = c.oid AND attname = 'owner_id'"
        own = "relnamespace = 'ownmem'::regnamespace AND relkind = 'r'"
        return int(
            ask(self._location, f"SELECT sum({size}(c.oid)) FROM {tables} WHERE {own}")[0][0]
        )


class Citus(Ownmem):
    _is_distributed = True

    def __init__(self, location, embedder):
        super().__init__(location, embedder)
        self.engine.distribute()


def _folder_bytes(folder):
    """Without SQLite's logs, which are emptied into the databases."""
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return sum(path.stat().st_size for path in files if not path.name.endswith(("-wal", "-shm")))


class _Peer:
    read = None  # they have no reader

    def reopen(self):
        """They keep no cache for each person."""

    def close(self):
        """They hold nothing back."""

    def brief(self, user, query):
        self.recall(user, query)

    def chat(self, user, session, message, reply):
        self.brief(user, message)
        self.load_facts(user, [message, reply])

    def stored_bytes(self):
        return _folder_bytes(self._location)

    def load_facts(self, user, texts):
        for text in texts:
            self.save(user, text)


class Mem0(_Peer):
    """On embedded Qdrant, with no language model. It uses BM25 if fastembed is installed."""

    def __init__(self, location, embedder):
        self._location = location
        os.environ.update(MEM0_TELEMETRY="False", MEM0_DIR=location)
        from mem0 import Memory

        # It insists on building OpenAI clients. Neither is ever called.
        unused = {"provider": "openai", "config": {"api_key": "unused"}}
        store = {"path": f"{location}/qdrant", "on_disk": True, "embedding_model_dims": DIMENSIONS}
        self._memory = Memory.from_config(
            {
                "vector_store": {"provider": "qdrant", "config": store},
                "history_db_path": f"{location}/history.db",
                "llm": unused,
                "embedder": unused,
            }
        )
        self._embedder = embedder
        self._memory.embedding_model, self._memory.llm = self, None
        if find_spec("fastembed"):
            self._memory.vector_store._bm25_encoder = _offline_bm25(location)

    def embed_batch(self, texts, _purpose=None):
        return self._embedder.embed(texts).tolist()

    def embed(self, text, _purpose=None):
        return self._embedder.embed([text])[0].tolist()

    def load(self, user, turns):
        for turn in turns:
            self._memory.add(spoken(turn), user_id=user, metadata={"turn": turn["id"]}, infer=False)

    def recall(self, user, query):
        found = self._memory.search(query, top_k=10, filters={"user_id": user})["results"]
        return [(hit.get("metadata") or {}).get("turn") for hit in found]

    def save(self, user, text):
        self._memory.add(text, user_id=user, infer=False)


def _offline_bm25(folder):
    """Its model is only a list of stop words, for which spaCy's stands in."""
    from fastembed import SparseTextEmbedding
    from spacy.lang.en.stop_words import STOP_WORDS

    Path(folder, "english.txt").write_text("\n".join(sorted(STOP_WORDS)), encoding="utf-8")
    return SparseTextEmbedding("Qdrant/bm25", specific_model_path=folder)


class LangGraph(_Peer):
    """SqliteStore, which searches by vectors alone and has no conflict check."""

    def __init__(self, location, embedder):
        self._location = location
        os.environ["LANGSMITH_TRACING"] = "false"
        from langgraph.store.sqlite import SqliteStore

        connection = sqlite3.connect(Path(location, "store.db"), isolation_level=None)
        index = {
            "dims": DIMENSIONS,
            "text_fields": ["text"],
            "embed": lambda texts: embedder.embed(texts).tolist(),
        }
        self._store = SqliteStore(connection, index=index)
        self._store.setup()

    def load(self, user, turns):
        from langgraph.store.base import PutOp

        puts = [PutOp((user, "m"), turn["id"], {"text": spoken(turn)}) for turn in turns]
        for start in range(0, len(puts), 1000):
            self._store.batch(puts[start : start + 1000])

    def recall(self, user, query):
        return [item.key for item in self._store.search((user, "m"), query=query, limit=10)]

    def save(self, user, text):
        self._store.put((user, "m"), str(uuid.uuid4()), {"text": text})


SYSTEMS = {
    "folders": Ownmem,
    "postgres": Ownmem,
    "citus": Citus,
    "mem0": Mem0,
    "langgraph": LangGraph,
}
