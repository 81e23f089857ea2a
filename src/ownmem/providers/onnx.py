"""Running a model in ONNX format on this machine's processor."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Generic, TypeVar

from ownmem.runtime import forks
from ownmem.runtime.locks import Lock

T = TypeVar("T")


def session_of(weights: Path, also: Sequence[str] = ()) -> Any:  # noqa: ANN401
    """`also` names inner tensors, which become outputs beside the model's own."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # onnxruntime reads it on import
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    model = weights.read_bytes() + b"".join(map(_output, also)) if also else str(weights)
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


def _output(name: str) -> bytes:
    """`graph { output { name } }` in protobuf, where messages that follow each other merge."""
    message = name.encode()
    for field in (1, 12, 7):
        message = bytes([field << 3 | 2, len(message)]) + message
    return message


class PerProcess(Generic[T]):
    """A model that is loaded at its first use, and again in a forked child."""

    def __init__(self, load: Callable[[], T]) -> None:
        self._load, self._lock = load, Lock()
        self._loaded: T | None = None
        self._inherited: list[T | None] = []
        forks.in_children(self, PerProcess._set_aside)

    def get(self) -> T:
        with self._lock:
            if self._loaded is None:
                self._loaded = self._load()
            return self._loaded

    def _set_aside(self) -> None:
        # The parent's is never freed: one of its threads may have held the runtime's own locks.
        self._inherited.append(self._loaded)
        self._loaded = None
