import json

import pytest

from ownmem.profile import reader
from tests.recall.conftest import chatter  # noqa: F401


@pytest.fixture
def reader_like(tmp_path_factory):
    """Makes the folder of a reader with the shipped weights and another card."""

    def make(**changes):
        folder = tmp_path_factory.mktemp("reader")
        for name in (reader.WEIGHTS, reader.SENSITIVITY, reader.VOCABULARY):
            (folder / name).symlink_to(reader.SHIPPED / name)
        card = json.loads((reader.SHIPPED / reader.CARD).read_bytes())
        (folder / reader.CARD).write_text(json.dumps(card | changes))
        return folder

    return make
