"""The default embedder: a sentence model in ONNX format, run on this machine's processor."""

import hashlib
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from ownmem.errors import ProviderError
from ownmem.providers.onnx import PerProcess, session_of
from ownmem.providers.recipe import POOLINGS, Recipe
from ownmem.values.digests import digest

DEFAULT_MODEL: Final = "Xenova/all-MiniLM-L6-v2"
_DEFAULT_REVISION: Final = "751bff37182d3f1213fa05d7196b954e230abad9"  # stores hold its vectors
_MODEL_FILES: Final = (
    "onnx/model_quantized.onnx",
    "onnx/model.onnx",
    "model_quantized.onnx",
    "model.onnx",
)
_TOKENIZER_FILE: Final = "tokenizer.json"
_MOST_THREADS: Final = min(os.cpu_count() or 1, 8)


class LocalEmbedder:
    """A model, by its name on the Hugging Face hub or by its folder, run as its own files say.

    It is loaded at first use. Once its files are cached, the network is never touched.
    The prefixes are for a model whose files do not give them.

    It reads 512 tokens unless given `max_tokens`. Stored text is chunked to fit, and a longer query
    is cut. `HF_HOME` says where it is cached. onnxruntime's telemetry is switched off.
    """

    def __init__(
        self,
        model: str | os.PathLike[str] = DEFAULT_MODEL,
        *,
        file: str | None = None,
        max_tokens: int | None = None,
        query_prefix: str | None = None,
        passage_prefix: str | None = None,
    ) -> None:
        self._prefixes = query_prefix, passage_prefix
        self._source = os.fspath(model)
        self._files = (file,) if file else _MODEL_FILES
        self._max_tokens = max_tokens
        self._model = PerProcess(self._loaded).get

    @property
    def fingerprint(self) -> str:
        """A hash of the weights, so a model is the same from the hub and from a folder."""
        return self._model().fingerprint

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        return self._embed([self._model().recipe.passage_prefix + text for text in texts])

    def embed_queries(self, texts: Sequence[str]) -> NDArray[np.float32]:
        return self._embed([self._model().recipe.query_prefix + text for text in texts])

    def _embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        # One text a call: a quantised model's vectors would otherwise depend on the batch.
        model = self._model()
        threads = min(len(texts), _MOST_THREADS)
        if threads <= 1:
            return np.array([model.embed(text) for text in texts], np.float32)
        with ThreadPoolExecutor(threads, "ownmem-embed") as pool:
            return np.array(list(pool.map(model.embed, texts)), np.float32)

    def _loaded(self) -> "_Model":
        try:
            return self._load()
        except Exception as error:
            raise ProviderError(
                f"The embedding model {self._source} could not be downloaded or loaded "
                f"({type(error).__name__}). Connect to huggingface.co once, or put its "
                f"{self._files[0]} and {_TOKENIZER_FILE} in a folder and pass "
                "embedder=ownmem.LocalEmbedder(folder) to ownmem.open()."
            ) from error

    def _load(self) -> "_Model":
        cached = (name for name in self._files if self._find(name, may_download=False))
        name = next(cached, None) or next(filter(self._find, self._files), None)
        weights, tokenizer = name and self._find(name), self._find(_TOKENIZER_FILE)
        if not weights or not tokenizer:
            raise FileNotFoundError(self._files[0])
        if self._source == DEFAULT_MODEL:
            recipe, external = Recipe(), []
        else:
            recipe = Recipe.read(self._optional)
            external = [
                path for end in ("_data", ".data") if (path := self._optional(f"{name}{end}"))
            ]
        names = ("query_prefix", "passage_prefix", "max_tokens")
        given = dict(zip(names, (*self._prefixes, self._max_tokens), strict=True))
        changes: dict[str, Any] = {
            name: value for name, value in given.items() if value is not None
        }
        model = _Model([weights, *external], tokenizer, recipe._replace(**changes))
        if self._max_tokens not in (None, Recipe().max_tokens):
            model.fingerprint += f":{self._max_tokens}"
        return model

    def _optional(self, name: str) -> Path | None:
        """The hub's answer is cached, even that there is no such file."""
        from huggingface_hub.errors import LocalEntryNotFoundError

        try:
            return self._find(name)
        except LocalEntryNotFoundError:  # offline, with the weights alone in the cache
            return None

    def _find(self, name: str, *, may_download: bool = True) -> Path | None:
        folder = Path(self._source).expanduser()
        if folder.is_dir():
            return folder / name if (folder / name).is_file() else None

        from huggingface_hub import hf_hub_download, try_to_load_from_cache
        from huggingface_hub.errors import RemoteEntryNotFoundError

        revision = _DEFAULT_REVISION if self._source == DEFAULT_MODEL else None
        cached = try_to_load_from_cache(self._source, name, revision=revision)
        if cached is None and may_download:  # anything else but a path says that the hub has none
            with suppress(RemoteEntryNotFoundError):
                cached = hf_hub_download(self._source, name, revision=revision)
        return Path(cached) if isinstance(cached, str) else None


class _Model:
    def __init__(self, weights: list[Path], tokenizer_file: Path, recipe: Recipe) -> None:
        self.recipe = recipe
        from tokenizers import Tokenizer, Truncation

        tokenizer = Tokenizer.from_file(str(tokenizer_file))
        tokenizer.padding = None
        tokenizer.truncation = Truncation(recipe.max_tokens)
        self._tokenizer = tokenizer.compile()

        self._session = session_of(weights[0])
        self._inputs = [node.name for node in self._session.get_inputs()]
        hashes = []
        for path in weights:
            with path.open("rb") as stream:
                hashes.append(hashlib.file_digest(stream, "sha256").hexdigest()[:16])
        if recipe[:3] != Recipe()[:3]:
            hashes.append(digest(*recipe[:3])[:8])
        self.fingerprint = f"onnx:{'+'.join(hashes)}"

    def embed(self, text: str) -> NDArray[np.float32]:
        ids = np.array([self._tokenizer.encode(text).ids], np.int64)
        known = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
            "position_ids": np.arange(ids.shape[1], dtype=np.int64)[None],
        }
        states = self._session.run(None, {name: known[name] for name in self._inputs})[0]
        pooled: NDArray[np.float32] = (
            states[0] if states.ndim == 2 else POOLINGS[self.recipe.pooling](states[0])
        )
        return pooled
