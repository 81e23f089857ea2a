"""The trained model that marks what lasts in a turn. It predicts, and stores nothing."""

import json
import math
import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Final, NamedTuple

import numpy as np

from ownmem import limits
from ownmem.errors import InvalidInputError, ProviderError
from ownmem.profile import labels
from ownmem.profile.labels import LABELS, Frame, Voice
from ownmem.profile.pieces import Vocabulary
from ownmem.profile.spans import Span, sensitive_sentences, spans_of
from ownmem.providers.onnx import PerProcess, session_of
from ownmem.store.base import Vectors

SHIPPED: Final = Path(__file__).parent / "model"
FILES: Final = ("model.onnx", "sensitivity.npz", "tokenizer.json", "card.json")
WEIGHTS, SENSITIVITY, VOCABULARY, CARD = FILES

Network = Callable[[list[int]], Vectors]  # a row for each piece, as `labels` lays it out


class Reading(NamedTuple):
    spans: list[Span]
    frame: Frame  # that the next turn is in
    sensitive: list[tuple[int, int]]  # where its sensitive sentences stand


class Reader:
    """A folder of FILES, as docs/reader.md describes. The weights are loaded at first use."""

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self._folder = Path(folder).expanduser().resolve()
        try:
            card = json.loads((self._folder / CARD).read_bytes())
            self.name, self.version = str(card["name"]), int(card["version"])
            self._bias = float(card["bias"])
            is_whole = all((self._folder / name).is_file() for name in FILES)
            is_whole &= tuple(card["labels"]) == LABELS
        except (OSError, ValueError, KeyError, TypeError):
            is_whole = False
        if not is_whole:
            raise InvalidInputError(
                f"{self._folder} holds no reader for this release. It needs {', '.join(FILES)}, "
                "as `make reader` writes them."
            )
        self._loaded = PerProcess(self._load)

    @property
    def edition(self) -> str:
        return f"{self.name} {self.version}"

    def supersedes(self, edition: str) -> bool:
        """Whether to read again what that reader read. In a rolling upgrade, the newer wins."""
        name, _, version = edition.rpartition(" ")
        return name != self.name or int(version) < self.version

    def read(
        self, text: str, question: str = "", frame: Frame = Frame.NONE, odds: float = 1
    ) -> Reading:
        """`question` is the assistant's. `odds` say how much likelier than chat it is to last."""
        return read(*self._loaded.get(), text, question, frame, self._bias + math.log(odds))

    def _load(self) -> tuple[Vocabulary, Network]:
        try:
            vocabulary = Vocabulary(self._folder / VOCABULARY)
            return vocabulary, network_of(self._folder / WEIGHTS)
        except Exception as error:
            raise ProviderError(
                f"The reader in {self._folder} could not be loaded ({type(error).__name__}). "
                "Train or install it again."
            ) from error


@cache
def shipped() -> Reader:
    """One for the process, whose engines share its weights."""
    return Reader(SHIPPED)


def network_of(weights: Path) -> Network:
    session = session_of(weights)
    with np.load(weights.with_name(SENSITIVITY)) as file:
        layer = dict(file)

    def network(ids: list[int]) -> Vectors:
        # One window a call: a quantised model's scores would otherwise depend on the batch.
        [scores], [states] = session.run(None, {"pieces": np.array([ids], np.int64)})
        signs = np.maximum(states @ layer["signs"] + layer["signs_bias"], 0)
        return np.hstack([scores, signs @ layer["verdict"] + layer["verdict_bias"]])

    return network


def read(
    vocabulary: Vocabulary, network: Network, text: str, question: str, frame: Frame, bias: float
) -> Reading:
    half = limits.READ_CHARS // 2
    if len(text) <= limits.READ_CHARS:
        pieces = vocabulary.pieces(text)
    else:
        pieces = vocabulary.pieces(text, 0, half) + vocabulary.pieces(text, len(text) - half)
    if not pieces:
        return Reading([], frame, [])
    rows = []
    for window in vocabulary.windows(pieces, question, frame):
        found = network(window.ids)
        rows.append(found[-window.size :])
    scores = np.concatenate(rows)
    scores[:, Voice.OWN] += bias
    spans, frame = spans_of(text, pieces, scores), Frame(int(found[0, labels.FRAMES].argmax()))
    return Reading(spans, frame, list(sensitive_sentences(text, pieces, scores, spans)))
