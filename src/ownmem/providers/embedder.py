"""What ownmem needs of an embedding model."""

import logging
from collections.abc import Sequence
from typing import Final, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ownmem.errors import OwnmemError, ProviderError
from ownmem.language.words import ENGLISH_ONLY

# Three sayings in English, then in Spanish, Russian and Chinese.
_PROBES: Final = (
    ("The child drinks milk", "El niño bebe leche", "Ребёнок пьёт молоко", "孩子在喝牛奶"),
    ("It will rain tomorrow", "Mañana va a llover", "Завтра будет дождь", "明天会下雨"),
    ("I lost my keys", "Perdí mis llaves", "Я потерял ключи", "我把钥匙弄丢了"),
)
_reads_others: Final[dict[str, bool]] = {}
_asks_alike: Final[dict[str, bool]] = {}


class Embedder(Protocol):
    """Turns texts into vectors. It is called from many threads.

    If queries are embedded differently from what is stored, it also has `embed_queries(texts)`.
    """

    @property
    def fingerprint(self) -> str:
        """Names the vector space. It must change whenever the vectors would."""

    def embed(self, texts: Sequence[str]) -> ArrayLike:
        """One vector for each text, which must not depend on the other texts."""


def unit_vectors(
    embedder: Embedder, texts: Sequence[str], *, as_queries: bool = False
) -> NDArray[np.float32]:
    """Embed, check the answer, and scale each vector to length one."""
    if not texts:
        return np.empty((0, 0), np.float32)
    try:
        embed = getattr(embedder, "embed_queries", embedder.embed) if as_queries else embedder.embed
        vectors = np.asarray(embed(texts), np.float32, order="C")
    except OwnmemError:
        raise
    except Exception as error:
        raise ProviderError(f"The embedder failed with {type(error).__name__}.") from error
    if vectors.ndim != 2 or len(vectors) != len(texts) or not vectors.size:
        raise ProviderError("The embedder must return one vector for each text.")
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    if not np.isfinite(lengths).all():
        raise ProviderError("The embedder returned a vector that is not finite.")
    unit: NDArray[np.float32] = vectors / np.maximum(lengths, np.float32(1e-12))[:, None]
    return unit


def embeds_queries_alike(embedder: Embedder) -> bool:
    """Whether a text has the same vector as a query and when it is stored. Asked once."""
    if not hasattr(embedder, "embed_queries"):
        return True
    if embedder.fingerprint not in _asks_alike:
        asked, stored = (
            unit_vectors(embedder, _PROBES[0][:1], as_queries=q) for q in (True, False)
        )
        _asks_alike[embedder.fingerprint] = np.array_equal(asked, stored)
    return _asks_alike[embedder.fingerprint]


def is_multilingual(embedder: Embedder) -> bool:
    """Whether it matches translations. Asked once, when another language is first met."""
    if (known := _reads_others.get(embedder.fingerprint)) is None:
        texts = [text for same in _PROBES for text in same]
        vectors = unit_vectors(embedder, texts).reshape(len(_PROBES), len(_PROBES[0]), -1)
        nearest = np.einsum("ild,jd->ilj", vectors[:, 1:], vectors[:, 0]).argmax(axis=2)
        known = bool((nearest == np.arange(len(_PROBES))[:, None]).all())
        _reads_others[embedder.fingerprint] = known
        if not known:
            logging.getLogger("ownmem").warning("%s", ENGLISH_ONLY)
    return known
