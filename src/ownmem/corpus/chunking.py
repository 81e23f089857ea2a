"""Cutting text into stretches that fit an embedder's window."""

import re
from typing import Final

from semantic_text_splitter import TextSplitter

# By the estimate below, which makes it about 180 real tokens of English.
CHUNK_TOKENS: Final = 256
_OVERLAP_TOKENS: Final = 24
_WINDOW_CHUNKS: Final = 10
_TOKEN: Final = re.compile(r"[A-Za-z]{1,4}|[0-9]{1,2}|\S")


def estimate_tokens(text: str) -> int:
    """A count on the high side for common tokenizers, which needs none of them."""
    return max(len(_TOKEN.findall(text)), -(-len(text) // 4))


def spans(text: str, size: int = CHUNK_TOKENS) -> list[tuple[int, int]]:
    """The start and stop of each chunk, cut at the largest boundary that fits."""
    if len(text) <= size or estimate_tokens(text) <= size:
        return [(0, len(text))]
    overlap = _OVERLAP_TOKENS * size // CHUNK_TOKENS
    splitter = TextSplitter.from_callback(estimate_tokens, size, overlap)
    # A window at a time: the splitter is quadratic in a stretch that has no space.
    found, offset = list[tuple[int, int]](), 0
    while offset < len(text):
        end = offset + _WINDOW_CHUNKS * size
        chunks = splitter.chunk_indices(text[offset:end])
        placed = [(offset + start, offset + start + len(chunk)) for start, chunk in chunks]
        offset = placed.pop()[0] if end < len(text) and len(placed) > 1 else end
        found += placed
    return found or [(0, 0)]  # every version has a chunk
