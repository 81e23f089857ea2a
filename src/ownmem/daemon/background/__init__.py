"""Work that the daemon does by itself, for each person in turn."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Final, Self
from uuid import UUID

from ownmem.daemon.background import schedule, threads
from ownmem.daemon.background.follower import Follower, Pace
from ownmem.engine import Engine

_SHUTDOWN_SECONDS: Final = 2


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
    """Works while it is entered, which it can be once. Times are in seconds."""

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
    ) -> None:
        self._engine = engine
        self._workers = workers
        self._poll = poll
        self._reconcile_check = reconcile_check
        self._stopping = threading.Event()
        self._follower = Follower(engine, Pace(workers, debounce, rescan, retry), self._stopping)
        self._threads: list[threading.Thread] = []

    def __enter__(self) -> Self:
        follower, stopping, check = self._follower, self._stopping, self._reconcile_check
        reconcile = partial(schedule.run_if_due, self._engine, stopping)
        jobs: list[tuple[str, Callable[[], None]]] = [
            ("watcher", partial(follower.watcher.run, stopping)),
            ("roll", partial(threads.repeat, follower.call_roll, self._poll, stopping)),
            ("links", partial(threads.repeat, follower.check_links, self._poll, stopping)),
            ("reconcile", partial(threads.repeat, reconcile, check, stopping, first=check)),
        ]
        jobs += [
            ("files", follower.files.serve),
            ("index", follower.backlogs.serve),
        ] * self._workers
        self._threads = [threads.start(*job) for job in jobs]
        return self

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
