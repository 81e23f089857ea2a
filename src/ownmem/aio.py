"""The handle's methods as coroutines, each run on a worker thread."""

import asyncio
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from functools import wraps
from threading import Event
from typing import Any, Concatenate, ParamSpec, TypeVar
from uuid import UUID

from ownmem import cancelling, forks, limits
from ownmem.handle import OwnerMemory

P = ParamSpec("P")
R = TypeVar("R")


class _Workers:
    """Apart from asyncio's own, so that a model that hangs holds up none of the host's work."""

    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(limits.AIO_WORKERS, "ownmem-aio")
        forks.in_children(self, _Workers.__init__)

    async def run(self, work: Callable[[], R]) -> R:
        forks.notice()
        given_up = Event()
        try:
            guarded = cancelling.until(given_up)(work)
            return await asyncio.wrap_future(self._threads.submit(copy_context().run, guarded))
        finally:
            given_up.set()


on_worker = _Workers().run


def _threaded(
    method: Callable[Concatenate[OwnerMemory, P], R],
) -> Callable[Concatenate["AsyncOwnerMemory", P], Coroutine[Any, Any, R]]:
    @wraps(method)
    async def call(self: "AsyncOwnerMemory", /, *args: P.args, **kwargs: P.kwargs) -> R:
        return await on_worker(lambda: method(self._handle, *args, **kwargs))

    return call


class AsyncOwnerMemory:
    """What `OwnerMemory.aio` returns."""

    def __init__(self, handle: OwnerMemory) -> None:
        self._handle = handle

    @property
    def owner_id(self) -> UUID:
        return self._handle.owner_id

    save = _threaded(OwnerMemory.save)
    save_many = _threaded(OwnerMemory.save_many)
    get = _threaded(OwnerMemory.get)
    memories = _threaded(OwnerMemory.memories)
    update = _threaded(OwnerMemory.update)
    history = _threaded(OwnerMemory.history)
    passage = _threaded(OwnerMemory.passage)
    delete_memory = _threaded(OwnerMemory.delete_memory)
    add_messages = _threaded(OwnerMemory.add_messages)
    messages = _threaded(OwnerMemory.messages)
    delete_session = _threaded(OwnerMemory.delete_session)
    recall = _threaded(OwnerMemory.recall)
    brief = _threaded(OwnerMemory.brief)
    profile = _threaded(OwnerMemory.profile)
    dismiss_statement = _threaded(OwnerMemory.dismiss_statement)
    conflicts = _threaded(OwnerMemory.conflicts)
    entity_conflicts = _threaded(OwnerMemory.entity_conflicts)
    resolve_conflict = _threaded(OwnerMemory.resolve_conflict)
    revert_conflict = _threaded(OwnerMemory.revert_conflict)
    graph = _threaded(OwnerMemory.graph)
    list_entities = _threaded(OwnerMemory.list_entities)
    related_entities = _threaded(OwnerMemory.related_entities)
    merge_entities = _threaded(OwnerMemory.merge_entities)
    entity_merges = _threaded(OwnerMemory.entity_merges)
    revert_entity_merge = _threaded(OwnerMemory.revert_entity_merge)
    context_add = _threaded(OwnerMemory.context_add)
    context_upload = _threaded(OwnerMemory.context_upload)
    context_list = _threaded(OwnerMemory.context_list)
    context_remove = _threaded(OwnerMemory.context_remove)
    read_file = _threaded(OwnerMemory.read_file)
    get_note = _threaded(OwnerMemory.get_note)
    append_note = _threaded(OwnerMemory.append_note)
    write_file = _threaded(OwnerMemory.write_file)
    delete_file = _threaded(OwnerMemory.delete_file)
    list_files = _threaded(OwnerMemory.list_files)
    index = _threaded(OwnerMemory.index)
    working_memory = _threaded(OwnerMemory.working_memory)
    set_working_memory = _threaded(OwnerMemory.set_working_memory)
    settings = _threaded(OwnerMemory.settings)
    set_settings = _threaded(OwnerMemory.set_settings)
    export = _threaded(OwnerMemory.export)
    restore = _threaded(OwnerMemory.restore)
    erase = _threaded(OwnerMemory.erase)
