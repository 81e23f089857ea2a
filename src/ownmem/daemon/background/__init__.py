"""Work that the daemon does by itself, for each person in turn.

Indexing starts 0.3 seconds after a write, and syncing within a second of a change to a file.
Mounts, and people whom another process added or erased, are checked every 3 seconds. A rescan of
sizes and times finds the rest. Checks and rescans rest 200 times as long as they compute, so they
grow rarer in a large store. Shutdown waits at most 2 seconds, and the next start takes up what is
unfinished.
"""

import json
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Final, Self
from uuid import UUID

from filelock import FileLock, Timeout

from ownmem.client.wire import plain, typed
from ownmem.daemon.background import schedule, threads
from ownmem.daemon.background.follower import Follower, Pace
from ownmem.engine import Engine
from ownmem.runtime.disk import whole_file

_SHUTDOWN_SECONDS: Final = 2
_STATUS_FILE: Final = "background.json"


@dataclass(frozen=True, slots=True)
class Trouble:
    """Why a person's background work is failing. It names no path and quotes no text."""

    owner_id: UUID
    reason: str


@dataclass(frozen=True, slots=True)
class Status:
    owners: int
    watched: int  # workspaces, linked files and linked folders
    waiting: int  # people whose new material is not yet indexed
    troubles: list[Trouble]


class Background:
    """Works while it is entered, which it can be once. Times are in seconds.

    Of a home's worker processes, the one that holds a lock in `shared_in` watches files and looks
    for work. The others index what their own requests add, and one takes over if it dies.
    """

    def __init__(
        self,
        engine: Engine,
        *,
        workers: int = 4,
        debounce: float = 0.3,
        poll: float = 3,
        rescan: float = 60,
        retry: float = 5,
        reconcile_check: float = 60,
        shared_in: Path | None = None,
    ) -> None:
        self._shared_in = shared_in
        self._is_leading = False
        self._engine = engine
        self._workers = workers
        self._poll = poll
        self._reconcile_check = reconcile_check
        self._stopping = threading.Event()
        self._follower = Follower(engine, Pace(workers, debounce, rescan, retry), self._stopping)
        self._threads: list[threading.Thread] = []

    def __enter__(self) -> Self:
        indexers = range(self._workers)
        self._threads = [threads.start("index", self._follower.backlogs.serve) for _ in indexers]
        if self._shared_in is None:
            self._lead()
        else:
            self._threads.append(threads.start("lead", partial(self._await_lead, self._shared_in)))
        return self

    def _await_lead(self, home: Path) -> None:
        def publish() -> None:
            with whole_file(home / _STATUS_FILE) as file:
                file.write(json.dumps(plain(self.status())).encode())

        while not self._stopping.is_set():
            with suppress(Timeout), FileLock(home / "background.lock").acquire(self._poll):
                self._lead()
                threads.repeat(publish, self._poll, self._stopping)
                (home / _STATUS_FILE).unlink(missing_ok=True)

    def _lead(self) -> None:
        self._is_leading = True
        follower, stopping, check = self._follower, self._stopping, self._reconcile_check
        reconcile = partial(schedule.run_if_due, self._engine, stopping)
        jobs: list[tuple[str, Callable[[], None]]] = [
            ("watcher", partial(follower.watcher.run, stopping)),
            ("roll", partial(threads.repeat, follower.call_roll, self._poll, stopping)),
            ("links", partial(threads.repeat, follower.check_links, self._poll, stopping)),
            ("reconcile", partial(threads.repeat, reconcile, check, stopping, first=check)),
        ]
        jobs += [("files", follower.files.serve)] * self._workers
        self._threads += [threads.start(*job) for job in jobs]

    def __exit__(self, *_exception: object) -> None:
        self._stopping.set()
        self._follower.files.close()
        self._follower.backlogs.close()
        # Whoever is still waiting for a model or a disk stops before its next transaction.
        deadline = time.monotonic() + _SHUTDOWN_SECONDS
        for thread in self._threads:
            thread.join(max(0, deadline - time.monotonic()))

    def changed(self, owner_id: UUID) -> None:
        """Note that a request changed this person's memory or links. It never blocks."""
        self._follower.wake(owner_id)

    def forget(self, owner_id: UUID) -> None:
        """Stop all work for a person who was erased."""
        self._follower.drop(owner_id)

    def status(self) -> Status:
        if self._shared_in and not self._is_leading:
            with suppress(FileNotFoundError):
                leaders: Status = typed(
                    Status, json.loads((self._shared_in / _STATUS_FILE).read_bytes())
                )
                return leaders
        owners, follower = self._engine.owners(), self._follower
        busy = follower.files.busy() | follower.backlogs.busy()
        known = follower.everyone()
        people = [known[owner] for owner in owners if owner in known]
        done = sum(p.is_visited and not p.has_backlog and p.id not in busy for p in people)
        return Status(
            owners=len(owners),
            watched=sum(len(person.sources) for person in people),
            waiting=len(owners) - done,
            troubles=[Trouble(p.id, reason) for p in people for reason in p.troubles()],
        )
