"""The vector of a person's last query, which in a chat is the next message to be stored.

It is kept with their cached index, and so goes when they are erased or have been idle.
"""

from typing import Final

from ownmem.index.chunks import Derived, Index
from ownmem.providers.embedder import Embedder, embeds_queries_alike
from ownmem.store.base import Vectors

_LAST: Final = Derived[list[tuple[str, Vectors]]]()


def keep(index: Index, text: str, vector: Vectors) -> None:
    _LAST.of(index, list)[:] = [(text, vector)]


def known(index: Index, embedder: Embedder) -> dict[str, Vectors]:
    """Never call it within a transaction."""
    last = dict(_LAST.of(index, list))
    return last if last and embeds_queries_alike(embedder) else {}
