"""Archives to restore."""

import io
import tempfile
from functools import cache

from ownmem.handle import scope_of
from ownmem.transfer import restore
from tests.support.engines import Clock, open_engine

REVIEW = "0b1f6c52-8d3e-4a77-9c10-5e2d7f4a8b93"


def exported(mem):
    stream = io.BytesIO()
    mem.export(stream)
    return stream.getvalue()


@cache
def reviewed_archive():
    """Of a person into whom a review copied a memory and a note, so that it carries their tags."""
    with tempfile.TemporaryDirectory() as folder, open_engine(folder, clock=Clock()) as engine:
        visitor, person = engine.for_user("visitor"), engine.for_user("person")
        visitor.save("Maya swims in Porto on Sundays")
        visitor.write_note("memory/pool.md", "# Pool\nTom swims at the Acme pool.\n")
        restore.restore(scope_of(person), io.BytesIO(exported(visitor)), review=REVIEW)
        return exported(person)
