"""Running a model in ONNX format on this machine's processor."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, Generic, TypeVar

from ownmem.runtime import forks
from ownmem.runtime.locks import Lock

T = TypeVar("T")


def session_of(weights: Path) -> Any:  # noqa: ANN401
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # onnxruntime reads it on import
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(str(weights), options, providers=["CPUExecutionProvider"])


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
