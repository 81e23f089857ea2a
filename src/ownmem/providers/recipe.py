"""How a model's own files say that it is to be run, in the layout of Sentence Transformers."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, Final, NamedTuple, Self

POOLINGS: Final[dict[str, Callable[[Any], Any]]] = {
    "mean": lambda states: states.mean(axis=0),
    "cls": lambda states: states[0],
    "lasttoken": lambda states: states[-1],
    "max": lambda states: states.max(axis=0),
}


class Recipe(NamedTuple):
    pooling: str = "mean"
    query_prefix: str = ""
    passage_prefix: str = ""
    max_tokens: int = 512

    @classmethod
    def read(cls, find: Callable[[str], Path | None]) -> Self:
        def config(name: str) -> Any:  # noqa: ANN401
            return json.loads(path.read_bytes()) if (path := find(name)) else {}

        modes = config("1_Pooling/config.json")
        flags = (
            name.split("_")[2] for name in modes if name.startswith("pooling_mode_") and modes[name]
        )
        prompts = config("config_sentence_transformers.json").get("prompts") or {}
        longest = min(config("tokenizer_config.json").get("model_max_length") or 512, 512)
        recipe = cls(
            modes.get("pooling_mode") or next(flags, "mean"),
            prompts.get("query", ""),
            prompts.get("passage") or prompts.get("document", ""),
            config("sentence_bert_config.json").get("max_seq_length") or int(longest),
        )
        if recipe.pooling not in POOLINGS:
            raise NotImplementedError(recipe.pooling)
        return recipe
