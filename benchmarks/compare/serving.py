"""The daemon with keys under 32 clients, each a different person, and the library on that work."""

import json
import os
import random
import socket
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.client import HTTPConnection

import numpy as np

from benchmarks.compare.workload import timed
from ownmem.client import launcher, settings
from ownmem.daemon import keys
from ownmem.engine import parts_of

CLIENTS, REQUESTS_EACH, WARM_UP = 32, 40, 15
SAVE_SHARE = 0.1


def work(workload, number, count):
    """One person's requests: each a path and its body."""
    chooser = random.Random(f"{number} {count}")
    for _ in range(count):
        if chooser.random() < SAVE_SHARE:
            yield "/v1/memories", {"content": chooser.choice(workload.new_facts)}
        else:
            yield "/v1/recall", {"query": chooser.choice(workload.questions)}


def over_http(port, key, number, requests):
    """The milliseconds of each request, sent back to back on one connection."""
    connection, times = HTTPConnection("127.0.0.1", port), []
    headers = {"X-Ownmem-User": str(number), "Content-Type": "application/json"}
    headers["Authorization"] = f"Bearer {key}"
    for path, body in requests:
        start = time.perf_counter()
        connection.request("POST", path, json.dumps(body).encode(), headers)
        response = connection.getresponse()
        response.read()
        assert response.status == 200
        times.append((time.perf_counter() - start) * 1000)
    connection.close()
    return times


def in_process(engine, number, requests):
    memory = engine.for_user(number)
    return [
        timed(partial(memory.recall if "query" in b else memory.save, **b))[0] for _, b in requests
    ]


def load(workload, clients, caller, threads, count):
    """Each request's milliseconds, and the requests a second. A few go first, to warm up."""
    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(lambda n: caller(n, work(workload, n, WARM_UP)), range(clients)))
        start = time.perf_counter()
        each = list(pool.map(lambda n: caller(n, work(workload, n, count)), range(clients)))
        return np.concatenate(each), clients * count / (time.perf_counter() - start)


def measure(workload, engine, location, clients):
    with engine:
        key = keys.create(parts_of(engine), keys.HOME, "service").key
        # A thread for each core, which is the library at its best. One more request, so that the
        # daemon's saves are of other texts and not repeats.
        caller = partial(in_process, engine)
        _, library = load(workload, clients, caller, os.cpu_count(), REQUESTS_EACH + 1)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    environment = {k: v for k, v in os.environ.items() if not k.startswith(("OWNMEM_", "MEMLOOM_"))}
    with tempfile.TemporaryDirectory() as home:
        environment |= {"OWNMEM_PORT": str(port), "OWNMEM_HOME": home, "OWNMEM_AUTH": "required"}
        environment["OWNMEM_DATABASE_URL" if "://" in location else "OWNMEM_HOME"] = location
        command = [sys.executable, "-m", "ownmem", "serve", f"--workers={os.cpu_count()}"]
        with subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL) as daemon:
            try:
                while daemon.poll() is None and not launcher.find(settings.load(environment)):
                    time.sleep(0.2)
                caller = partial(over_http, port, key)
                times, rate = load(workload, clients, caller, clients, REQUESTS_EACH)
            finally:
                daemon.terminate()
    return {
        "requests": {"x": rate},
        "of library": {"x": rate / library},
        "p50": {"x": np.percentile(times, 50)},
        "p99": {"x": np.percentile(times, 99)},
    }
