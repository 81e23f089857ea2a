"""A queue of owners, where no owner ever occupies more than one worker."""

import heapq
import math
import threading
import time
from collections.abc import Callable
from uuid import UUID

from ownmem.daemon.failures import log_unexpected


class _Lane:
    def __init__(self) -> None:
        self.due: dict[UUID, float] = {}
        self._heap: list[tuple[float, UUID]] = []

    def put(self, owner: UUID, due: float) -> bool:
        """Keep the earlier time, so that a stream of changes cannot put the work off for ever."""
        if due >= self.due.get(owner, math.inf):
            return False
        self.due[owner] = due
        self.restore(owner)
        return True

    def restore(self, owner: UUID) -> None:
        if owner in self.due:
            heapq.heappush(self._heap, (self.due[owner], owner))

    def first(self, running: set[UUID]) -> tuple[float, UUID] | None:
        """Owners who are running lose their place here, until `restore`."""
        while self._heap:
            due, owner = self._heap[0]
            if self.due.get(owner) == due and owner not in running:
                return due, owner
            heapq.heappop(self._heap)
        return None


class WorkQueue:
    """Urgent work goes first, and routine work leaves half of the workers free for it."""

    def __init__(self, work: Callable[[UUID], None], workers: int) -> None:
        self._work = work
        self._routine_workers = max(1, workers // 2)
        self._changed = threading.Condition()
        self._urgent, self._routine = _Lane(), _Lane()
        self._running: set[UUID] = set()
        self._running_routine: set[UUID] = set()
        self._is_closed = False

    def ask(self, owner: UUID, delay: float, *, urgent: bool) -> None:
        """One run answers everything that was asked for this owner before it began."""
        with self._changed:
            if (self._urgent if urgent else self._routine).put(owner, time.monotonic() + delay):
                self._changed.notify_all()

    def cancel(self, owner: UUID) -> None:
        with self._changed:
            self._urgent.due.pop(owner, None)
            self._routine.due.pop(owner, None)

    def busy(self) -> set[UUID]:
        with self._changed:
            return self._running | self._urgent.due.keys()

    def close(self) -> None:
        with self._changed:
            self._is_closed = True
            self._changed.notify_all()

    def serve(self) -> None:
        """Be one of the workers, until the queue is closed."""
        while (owner := self._take()) is not None:
            try:
                self._work(owner)
            except Exception as error:
                log_unexpected(error)
            with self._changed:
                self._running.remove(owner)
                self._running_routine.discard(owner)
                self._urgent.restore(owner)
                self._routine.restore(owner)
                self._changed.notify_all()

    def _take(self) -> UUID | None:
        with self._changed:
            while not self._is_closed:
                has_room = len(self._running_routine) < self._routine_workers
                waits = []
                for lane in (self._urgent, self._routine) if has_room else (self._urgent,):
                    if (first := lane.first(self._running)) is None:
                        continue
                    due, owner = first
                    if (wait := due - time.monotonic()) > 0:
                        waits.append(wait)
                        continue
                    self.cancel(owner)
                    self._running.add(owner)
                    if lane is self._routine:
                        self._running_routine.add(owner)
                    return owner
                self._changed.wait(min(waits, default=None))
        return None
