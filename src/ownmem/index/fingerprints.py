"""One person's vectors are all from one embedder."""

from ownmem.errors import EmbeddingMismatchError
from ownmem.index import blocks
from ownmem.store.base import Account, Transaction


def require(account: Account, fingerprint: str) -> None:
    if account.reembedding_to is not None:
        raise EmbeddingMismatchError(
            "This person's memory is partly re-embedded. Call engine.reembed() to finish."
        )
    if account.fingerprint not in (None, fingerprint):
        raise EmbeddingMismatchError(
            f"This person's memory was embedded with {account.fingerprint}, but the engine uses "
            f"{fingerprint}. Call engine.reembed(), or open the store with the earlier embedder."
        )


def require_width(stored: int, given: int) -> None:
    if stored != given:
        raise EmbeddingMismatchError(
            f"The embedder now gives {given} dimensions under the fingerprint that gave {stored}. "
            "Give the new model a new fingerprint, then call engine.reembed()."
        )


def claim(tx: Transaction, fingerprint: str, width: int) -> None:
    """Check that new vectors belong with the person's others. The first ones set the space."""
    require(tx.account, fingerprint)
    if tx.account.fingerprint is None:
        tx.run("UPDATE accounts SET fingerprint = :new WHERE owner_id = :owner", new=fingerprint)
        tx.account.fingerprint = fingerprint
    elif stored := blocks.width(tx):
        require_width(stored, width)
