"""Several worker processes. One that dies is replaced; one that is asked to stop ends them all."""

import logging
import multiprocessing
import os
import signal
import tempfile
import time
from collections.abc import Callable
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from typing import Final

from ownmem.daemon.telemetry import SHARED_FOLDER

_NAME: Final = "ownmem-worker"
_RESTART_SECONDS: Final = 1

log = logging.getLogger("ownmem")


def keep_running(work: Callable[[], None], count: int) -> None:
    workers: list[BaseProcess] = []
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with tempfile.TemporaryDirectory(prefix="ownmem-metrics-") as folder:
        os.environ[SHARED_FOLDER] = folder
        try:
            while all(worker.exitcode != 0 for worker in workers):
                if any(worker.exitcode for worker in workers):
                    log.warning("A worker died, and is replaced.")
                    time.sleep(_RESTART_SECONDS)
                workers = [worker for worker in workers if not worker.exitcode]
                while len(workers) < count:
                    worker = multiprocessing.get_context("spawn").Process(target=work, name=_NAME)
                    worker.start()
                    workers.append(worker)
                wait([worker.sentinel for worker in workers])
        except KeyboardInterrupt:
            pass
        finally:
            for each in workers:
                each.terminate()  # it finishes the requests that it has begun
            for each in workers:
                each.join()


def has_gone() -> bool:
    """Whether this is a worker whose supervisor was killed."""
    parent = multiprocessing.parent_process()
    return bool(
        parent and multiprocessing.current_process().name == _NAME and not parent.is_alive()
    )
