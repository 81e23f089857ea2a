"""The sentence model for each embedder: shipped for the default one, and fitted once for others."""

import base64
from functools import cache
from importlib import resources
from typing import Final

from ownmem.locks import KeyedLocks
from ownmem.providers.embedder import Embedder
from ownmem.sentences import training
from ownmem.sentences.model import Model
from ownmem.store.base import Store

SHIPPED_FILE: Final = "default.npz"
_EDITION: Final = 1  # raise it when the examples or the network change, to fit stored ones again

_fitted: dict[str, Model] = {}  # made from the examples alone, so all engines may share them
_turns: Final = KeyedLocks()


@cache
def _shipped() -> Model:
    return Model.from_bytes(resources.files(__package__).joinpath(SHIPPED_FILE).read_bytes())


def at_hand(fingerprint: str) -> Model | None:
    return _shipped() if _shipped().fingerprint == fingerprint else _fitted.get(fingerprint)


def obtain(store: Store, embedder: Embedder) -> Model:
    """It may embed some thousands of examples, so never call it within a transaction."""
    fingerprint = embedder.fingerprint
    if model := at_hand(fingerprint):
        return model
    with _turns[fingerprint]:
        if fingerprint not in _fitted:
            _fitted[fingerprint] = _stored_or_fitted(store, embedder)
    return _fitted[fingerprint]


def _stored_or_fitted(store: Store, embedder: Embedder) -> Model:
    name = f"sentence_model:{_EDITION}:{embedder.fingerprint}"
    with store.engine_transaction() as sql:
        stored = sql.column("SELECT value FROM settings WHERE name = :name", name=name)
    if not stored:
        data = training.fit(embedder, training.examples()).to_bytes()
        stored = [base64.b64encode(data).decode()]
        with store.engine_transaction() as sql:
            sql.run(
                "INSERT INTO settings (name, value) VALUES (:name, :value) ON CONFLICT DO NOTHING",
                name=name,
                value=stored[0],
            )
    return Model.from_bytes(base64.b64decode(stored[0]))
