"""Make the sentence model that ships for the default embedder, after the examples change."""

from pathlib import Path

from ownmem import LocalEmbedder
from ownmem.sentences import models, training

if __name__ == "__main__":
    model = training.fit(LocalEmbedder(), training.examples())
    Path(models.__file__).with_name(models.SHIPPED_FILE).write_bytes(model.to_bytes())
