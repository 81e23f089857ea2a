"""Measure every system with the same embedder, and print the table.

All the stores are filled first, on every core. Then they are timed, one at a time.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from statistics import median

from benchmarks.compare import report
from benchmarks.compare.measure import CALLS, MEASURES
from tests.support import citus
from tests.support.postgres import ThrowawayPostgres

SPEED = ("600", "10000", "100000", "session", "size", "save", "chat")
# The peers scan rows one by one, so their largest runs would take hours.
OF_PEERS = ("quality", "600", "10000", "size", "save", "bulk", "chat")
SYSTEMS = {
    "folders": MEASURES,
    "postgres": MEASURES,
    "citus": ("600", "10000", "save"),  # on the cluster at OWNMEM_TEST_CITUS_URL
    "mem0": OF_PEERS,
    "langgraph": (*OF_PEERS, "neighbours"),
}
PEERS = ("mem0", "langgraph")
PEER_CALLS = 40  # of a search among 10,000 items
DURABLE = {"fsync": "on", "synchronous_commit": "on", "full_page_writes": "on"}
IMPORT_ROUNDS = 7


def run(python, *arguments):
    environment = os.environ | {"PYTHONPATH": "src", "MEM0_TELEMETRY": "False"}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    done = subprocess.run([python, *arguments], env=environment, stdout=subprocess.PIPE, check=True)
    return json.loads(done.stdout.splitlines()[-1])


def step(name, system, measure, locations, options):
    calls = PEER_CALLS if system in PEERS and measure == "10000" else CALLS
    began = time.monotonic()
    found = run(
        options.peers if system in PEERS else sys.executable,
        *("-m", f"{__package__}.measure", name, system, measure, options.data, *locations),
        f"--calls={min(calls, options.calls)}",
        f"--answers={options.answers}",
        f"--scale={options.scale}",
    )
    took = f"{time.monotonic() - began:.0f} s"
    print(name, system, measure, took, json.dumps(found) if found else "", file=sys.stderr)
    return found


def measured(options, stack):
    servers = {}
    if "postgres" in options.systems:
        servers["postgres"] = stack.enter_context(ThrowawayPostgres(**DURABLE))
    if "citus" in options.systems:
        servers["citus"] = stack.enter_context(citus.Cluster())

    def location(system):
        if system in servers:
            return servers[system].new_database()
        return stack.enter_context(tempfile.TemporaryDirectory())

    jobs = [
        (system, measure, [location(system) for _ in range(1 + (measure == "neighbours"))])
        for measure in MEASURES
        for system in options.systems
        if measure in options.measures and measure in SYSTEMS[system]
    ]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(lambda job: step("fill", *job, options), jobs))
    if "postgres" in servers:
        servers["postgres"].restart()  # so that it has nothing left to write
    os.sync()
    results = {system: {} for system in options.systems}
    for job in jobs:
        results[job[0]] |= step("run", *job, options)
    return results


def import_seconds(python, statement):
    with tempfile.TemporaryDirectory() as folder:
        program = (
            f"import os, time; os.environ['MEM0_DIR'] = {folder!r}; start = time.perf_counter(); "
            f"{statement}; print(time.perf_counter() - start)"
        )
        return run(python, "-c", program)


def import_shares(peers):
    """`import ownmem` defers everything, so the import that loads the engine is measured too."""
    imports = [(sys.executable, "import ownmem"), (sys.executable, "from ownmem import open")]
    imports.append((peers, "import mem0"))
    rounds = [[import_seconds(*each) for each in imports] for _ in range(IMPORT_ROUNDS)]
    bare, loaded, mem0 = map(median, zip(*rounds, strict=True))
    return {"import": {"x": bare / mem0}, "import engine": {"x": loaded / mem0}}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", help="the folder of wild-chats.json and the other sets")
    parser.add_argument("--peers", default=".tools/bench/peers/bin/python", help="their Python")
    parser.add_argument("--answers", default=".tools/bench", help="keeps the models' between runs")
    at_hand = [system for system in SYSTEMS if system != "citus" or citus.URL]
    parser.add_argument("--systems", nargs="+", choices=SYSTEMS, default=at_hand)
    parser.add_argument("--measures", nargs="+", choices=[*MEASURES, "speed"], default=[*MEASURES])
    parser.add_argument("--calls", type=int, default=CALLS, help="that are timed for each figure")
    parser.add_argument("--scale", type=float, default=1, help="of the stores' sizes, for a trial")
    options = parser.parse_args()
    if "speed" in options.measures:
        options.measures += SPEED
    with ExitStack() as stack:
        results = measured(options, stack)
    if {"folders", "mem0"} <= results.keys():
        results["folders"] |= import_shares(options.peers)
    if options.scale != 1:
        print(f"A trial: the stores had {options.scale} of the sizes below.\n")
    print(report.table(results))


if __name__ == "__main__":
    main()
