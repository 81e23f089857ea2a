import os
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx2

ROOT = Path(__file__).parents[2]
PARENT_CLOSES = """
import os, sys, ownmem
engine = ownmem.open(sys.argv[1])
mem = engine.for_user("kim")
mem.save("Before the fork")
wait, go = os.pipe()
if (pid := os.fork()) == 0:
    os.read(wait, 1)
    for n in range(5):
        mem.save(f"Ran lap {n}", kind="episode")
    os._exit(0)
engine.close()
os.write(go, b"!")
sys.exit(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
"""
FORKED_UNANNOUNCED = """
import ctypes, os, sys, ownmem
mem = ownmem.open(sys.argv[1]).for_user("kim")
mem.update_scratchpad(topic="bees")
if (pid := ctypes.PyDLL(None).fork()) == 0:
    try:
        print(mem.read_scratchpad()["topic"], flush=True)
    except ownmem.StoreError as error:
        print(error, flush=True)
    os._exit(0)
os.waitpid(pid, 0)
print(mem.read_scratchpad()["topic"])
"""


def run(program, location):
    return subprocess.check_output([sys.executable, "-c", program, location], text=True)


def test_workers_of_a_preloaded_engine_keep_people_apart_and_lose_nothing(location, opened):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        options = ["--preload", "-w2", "--threads=2", f"--bind=fd://{listener.fileno()}"]
        server = subprocess.Popen(
            [sys.executable, "-m", "gunicorn", *options, "tests.faults.forked_app:app"],
            cwd=ROOT,
            env=os.environ | {"STORE": location},
            pass_fds=[listener.fileno()],
        )
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"

        def ask(number):
            name = ("kim", "lee")[number % 2]
            seen = httpx2.get(f"{url}/{name}/{number}", trust_env=False, timeout=60).json()
            return {text.split()[0] for text in seen} == {name}

        try:
            with ThreadPoolExecutor(4) as threads:
                assert all(threads.map(ask, range(40)))
        finally:
            server.terminate()
            server.wait()
    assert len(opened(location).for_user("kim").memories().items) == 20


def test_a_child_keeps_what_it_saves_after_its_parent_has_closed(location, opened):
    run(PARENT_CLOSES, location)
    assert len(opened(location).for_user("kim").memories().items) == 6


def test_a_fork_that_python_is_not_told_of_works_or_is_refused(location, store_kind):
    child, parent = run(FORKED_UNANNOUNCED, location).splitlines()
    assert ("was forked" if store_kind == "folder" else "bees") in child
    assert parent == "bees"
