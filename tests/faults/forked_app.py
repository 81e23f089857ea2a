"""A WSGI application for `gunicorn --preload`: its engine is opened and used before the fork."""

import json
import os

import ownmem

engine = ownmem.open(os.environ["STORE"], pool_size=2)
for name in ("kim", "lee"):
    engine.for_user(name).write_note("MEMORY.md", name)
    engine.for_user(name).recall(name)


def app(environ, start_response):
    name, number = environ["PATH_INFO"].strip("/").split("/")
    mem = engine.for_user(name)
    mem.save(f"{name} ran lap {number}", kind="episode")
    seen = [mem.read_note("MEMORY.md"), *(each.content for each in mem.memories().items)]
    start_response("200 OK", [])
    return [json.dumps(seen).encode()]
