"""The daemon under 32 clients, each a different person. It prints JSON."""

import json
import os
import random
import socket
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection

import numpy as np

from benchmarks.compare.systems import Ownmem
from benchmarks.compare.workload import Workload
from ownmem.client import launcher

CLIENTS, ITEMS_EACH, REQUESTS_EACH = 32, 600, 40
SAVE_SHARE = 0.1


def fill(workload, location):
    embedder = workload.precomputed()
    embedder.is_loading = True
    store = Ownmem(location, embedder)
    for number in range(CLIENTS):
        store.load(number, workload.turns(number % 16 * ITEMS_EACH, ITEMS_EACH), by_session=False)
        store.engine.for_user(number).index()  # or the daemon would do it during the run
    store.engine.close()


def client(workload, port, number, requests):
    """The milliseconds of each request, sent back to back on one connection."""
    chooser, connection, times = random.Random(number), HTTPConnection("127.0.0.1", port), []
    headers = {"X-Ownmem-User": str(number), "Content-Type": "application/json"}
    for _ in range(requests):
        path, body = "/v1/recall", {"query": chooser.choice(workload.questions)}
        if chooser.random() < SAVE_SHARE:
            path, body = "/v1/memories", {"content": chooser.choice(workload.sentences)}
        start = time.perf_counter()
        connection.request("POST", path, json.dumps(body).encode(), headers)
        response = connection.getresponse()
        response.read()
        assert response.status == 200
        times.append((time.perf_counter() - start) * 1000)
    connection.close()
    return times


def load(workload, port, requests):
    with ThreadPoolExecutor(CLIENTS) as pool:
        start = time.perf_counter()
        each = list(pool.map(lambda n: client(workload, port, n, requests), range(CLIENTS)))
        return np.concatenate(each), time.perf_counter() - start


def main(data, location):
    workload = Workload(data, 10_000)
    fill(workload, location)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    environment = {k: v for k, v in os.environ.items() if not k.startswith(("OWNMEM_", "MEMLOOM_"))}
    with tempfile.TemporaryDirectory() as home:
        environment |= {"OWNMEM_PORT": str(port), "OWNMEM_HOME": home}
        environment["OWNMEM_DATABASE_URL" if "://" in location else "OWNMEM_HOME"] = location
        daemon = launcher.connect(environment)
        try:
            load(workload, port, 3)
            times, seconds = load(workload, port, REQUESTS_EACH)
        finally:
            launcher.stop(daemon.settings)
    return {
        "requests": {"x": len(times) / seconds},
        "p50": {"x": np.percentile(times, 50)},
        "p99": {"x": np.percentile(times, 99)},
    }


if __name__ == "__main__":
    json.dump(main(*sys.argv[1:]), sys.stdout)
