"""The default embedder: a sentence model in ONNX format, run on this machine's processor."""

import hashlib
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Final

import numpy as np
from numpy.typing import NDArray

from ownmem import forks
from ownmem.errors import ProviderError
from ownmem.locks import Lock

DEFAULT_MODEL: Final = "Xenova/all-MiniLM-L6-v2"
_MODEL_FILES: Final = (
    "onnx/model_quantized.onnx",
    "onnx/model.onnx",
    "model_quantized.onnx",
    "model.onnx",
)
_TOKENIZER_FILE: Final = "tokenizer.json"
_MOST_THREADS: Final = min(os.cpu_count() or 1, 8)
_WINDOW: Final = 512


class LocalEmbedder:
    """A mean-pooled model, by its name on the Hugging Face hub or by its folder.

    It is loaded at first use. Once its files are cached, the network is never touched.
    """

    def __init__(
        self,
        model: str | os.PathLike[str] = DEFAULT_MODEL,
        *,
        file: str | None = None,
        max_tokens: int = _WINDOW,
    ) -> None:
        self._source = os.fspath(model)
        self._files = (file,) if file else _MODEL_FILES
        self._max_tokens = max_tokens
        self._lock = Lock()
        self._loaded: _Model | None = None
        self._inherited: list[_Model | None] = []
        forks.in_children(self, LocalEmbedder._load_afresh)

    def _load_afresh(self) -> None:
        # The parent's is never freed: one of its threads may have held the runtime's own locks.
        self._inherited.append(self._loaded)
        self._loaded = None

    @property
    def fingerprint(self) -> str:
        """A hash of the weights, so a model is the same from the hub and from a folder."""
        return self._model().fingerprint

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        # One text a call: a quantised model's vectors would otherwise depend on the batch.
        model = self._model()
        threads = min(len(texts), _MOST_THREADS)
        if threads <= 1:
            return np.array([model.embed(text) for text in texts], np.float32)
        with ThreadPoolExecutor(threads, "ownmem-embed") as pool:
            return np.array(list(pool.map(model.embed, texts)), np.float32)

    def _model(self) -> "_Model":
        with self._lock:
            if self._loaded is None:
                try:
                    weights, tokenizer = self._find(self._files), self._find([_TOKENIZER_FILE])
                    self._loaded = _Model(weights, tokenizer, self._max_tokens)
                except Exception as error:
                    raise ProviderError(
                        f"The embedding model {self._source} could not be downloaded or loaded "
                        f"({type(error).__name__}). Connect to huggingface.co once, or put its "
                        f"{self._files[0]} and {_TOKENIZER_FILE} in a folder and pass "
                        "embedder=ownmem.LocalEmbedder(folder) to ownmem.open()."
                    ) from error
            return self._loaded

    def _find(self, names: Sequence[str]) -> Path:
        """The first of these files that the model has."""
        folder = Path(self._source).expanduser()
        if folder.is_dir():
            for name in names:
                if (folder / name).is_file():
                    return folder / name
            raise FileNotFoundError(names[0])

        from huggingface_hub import hf_hub_download, try_to_load_from_cache
        from huggingface_hub.errors import RemoteEntryNotFoundError

        for name in names:
            cached = try_to_load_from_cache(self._source, name)
            if isinstance(cached, str):
                return Path(cached)
            if cached is None:  # anything else records that the hub has no such file
                try:
                    return Path(hf_hub_download(self._source, name))
                except RemoteEntryNotFoundError:
                    continue
        raise FileNotFoundError(names[0])


class _Model:
    def __init__(self, weights: Path, tokenizer_file: Path, max_tokens: int) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # onnxruntime reads it on import
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        tokenizer = Tokenizer.from_file(str(tokenizer_file))
        tokenizer.padding = None
        tokenizer.truncation = Truncation(max_tokens)
        self._tokenizer = tokenizer.compile()

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(
            str(weights), options, providers=["CPUExecutionProvider"]
        )
        self._inputs = [node.name for node in self._session.get_inputs()]
        with weights.open("rb") as stream:
            self.fingerprint = f"onnx:{hashlib.file_digest(stream, 'sha256').hexdigest()[:16]}"
        if max_tokens != _WINDOW:
            self.fingerprint += f":{max_tokens}"

    def embed(self, text: str) -> NDArray[np.float32]:
        ids = np.array([self._tokenizer.encode(text).ids], np.int64)
        known = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        states = self._session.run(None, {name: known[name] for name in self._inputs})[0]
        pooled: NDArray[np.float32] = states[0].mean(axis=0)
        return pooled
