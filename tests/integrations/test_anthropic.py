import asyncio
import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

import anthropic
import pytest
from anthropic.tools import ToolError

from ownmem.integrations.anthropic import AsyncOwnmemMemoryTool, OwnmemMemoryTool

PETS = "/memories/pets.md"


@pytest.fixture
def tool(mem):
    return OwnmemMemoryTool(mem)


def run(tool, command, path=None, **fields):
    return tool.call({"command": command, **({} if path is None else {"path": path}), **fields})


def listed(tool, path="/memories"):
    return [row.split("\t")[1] for row in run(tool, "view", path).splitlines()[2:]]


@contextmanager
def scripted_model(commands):
    """A Messages API on loopback that asks for each command in turn. Yields URL and requests."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            n = len(requests)
            requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            block, stop = {"type": "text", "text": "Done."}, "end_turn"
            if n < len(commands):
                block = {"type": "tool_use", "id": f"t{n}", "name": "memory", "input": commands[n]}
                stop = "tool_use"
            message = {"id": f"m{n}", "type": "message", "role": "assistant", "model": "scripted"}
            usage = {"input_tokens": 1, "output_tokens": 1}
            body = json.dumps({**message, "content": [block], "stop_reason": stop, "usage": usage})
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body.encode())

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", requests
        finally:
            server.shutdown()


def converse(mem, url, **request):
    with anthropic.Anthropic(api_key="test", base_url=url) as client:
        client.beta.messages.tool_runner(tools=[OwnmemMemoryTool(mem)], **request).until_done()


def converse_async(mem, url, **request):
    async def main():
        async with anthropic.AsyncAnthropic(api_key="test", base_url=url) as client:
            tools = [AsyncOwnmemMemoryTool(mem)]
            await client.beta.messages.tool_runner(tools=tools, **request).until_done()

    asyncio.run(main())


@pytest.mark.parametrize("runner", [converse, converse_async])
def test_every_command_through_the_tool_runner(mem, runner):
    moved = "/memories/home/pets.md"
    script = [
        ({"command": "view", "path": "/memories"}, "0B\t/memories"),
        ({"command": "create", "path": PETS, "file_text": "Has a cat\n"}, "created successfully"),
        (
            {"command": "str_replace", "path": PETS, "old_str": "cat", "new_str": "dog"},
            "1\tHas a dog",
        ),
        (
            {"command": "insert", "path": PETS, "insert_line": 0, "insert_text": "# Pets\n"},
            "edited",
        ),
        ({"command": "rename", "old_path": PETS, "new_path": moved}, "Successfully renamed"),
        ({"command": "view", "path": moved, "view_range": [2, -1]}, ":\n     2\tHas a dog"),
        ({"command": "create", "path": "/memories/x.txt", "file_text": ""}, "created successfully"),
        ({"command": "delete", "path": "/memories/x.txt"}, "Successfully deleted"),
        ({"command": "view", "path": PETS}, "does not exist"),
        ({"command": "append", "path": PETS}, "command must be one of"),
    ]
    with scripted_model([command for command, _ in script]) as (url, requests):
        runner(
            mem, url, model="scripted", max_tokens=9, messages=[{"role": "user", "content": "Hi"}]
        )

    assert requests[0]["tools"] == [{"type": "memory_20250818", "name": "memory"}]
    results = [request["messages"][-1]["content"][0] for request in requests[1:]]
    for result, (_, expected) in zip(results, script, strict=True):
        assert expected in result["content"]
    assert [bool(result.get("is_error")) for result in results] == [False] * 8 + [True] * 2
    assert mem.list_notes() == ["MEMORY.md", "memory/home/pets.md"]
    assert mem.read_note("memory/home/pets.md") == "# Pets\nHas a dog\n"
    assert ["Has a dog" in hit.content for hit in mem.recall("dog")] == [True]


def test_any_file_name_works_and_is_recalled(tool, mem):
    files = {
        "plan": "Learn Welsh",
        "plan.md": "Buy a kayak",
        "plan.txt": "Visit Oslo",
        "plan.xml": "<tasks>\n<task>Repair the greenhouse</task>\n</tasks>",
    }
    for name, text in files.items():
        run(tool, "create", f"/memories/{name}", file_text=text)
    assert listed(tool) == [f"/memories/{name}" for name in files]
    assert run(tool, "view", "/memories/plan.txt").endswith("1\tVisit Oslo")
    for word in ("Welsh", "Oslo", "greenhouse"):
        assert word in mem.recall(word)[0].content


def test_directories_are_listed_moved_and_deleted(tool, mem):
    for name in ("a/one.md", "a/b/two.txt", "ab.md"):
        run(tool, "create", f"/memories/{name}", file_text=name)
    assert listed(tool) == [
        "/memories/a/",
        "/memories/a/b/",
        "/memories/a/one.md",
        "/memories/ab.md",
    ]
    run(tool, "rename", old_path="/memories/a", new_path="/memories/c")
    assert listed(tool, "/memories/c/b/") == ["/memories/c/b/two.txt"]
    run(tool, "delete", "/memories/c")
    assert listed(tool) == ["/memories/ab.md"]
    assert [hit.content for hit in mem.recall("one two")] == ["ab.md"]


def test_the_main_note_is_shared_whatever_its_line_ends(tool, mem):
    main = "/memories/MEMORY.md"
    mem.write_note("MEMORY.md", "one\r\ntwo\r\n")
    run(tool, "str_replace", main, old_str="one\ntwo", new_str="one\nthree")
    run(tool, "insert", main, insert_line=1, insert_text="two")
    assert mem.read_note("MEMORY.md") == "one\ntwo\nthree\n"
    run(tool, "rename", old_path=main, new_path=PETS)
    assert listed(tool) == [PETS]
    run(tool, "create", main, file_text="again")
    mem.save("Stays")
    tool.clear_all_memory()
    assert listed(tool) == []
    assert [hit.content for hit in mem.recall("again")] == ["Stays"]


def test_mistakes_are_explained_and_change_nothing(tool, mem):
    run(tool, "create", PETS, file_text="cat\ndog\ncat\n")
    for message, command, path, fields in [
        ("already exists", "create", PETS, {"file_text": "x"}),
        ("already exists", "create", "/memories", {"file_text": "x"}),
        ("file_text must be text", "create", "/memories/new.md", {}),
        ("path must be text", "view", None, {}),
        ("not a directory", "create", f"{PETS}/x.md", {"file_text": "x"}),
        ("letter case", "create", "/memories/Pets.md", {"file_text": "x"}),
        ("reserved", "create", "/memories/x~.md", {"file_text": "x"}),
        ("Split it", "create", "/memories/big.md", {"file_text": "é" * 600_000}),
        ("lines: 1, 3", "str_replace", PETS, {"old_str": "cat", "new_str": "x"}),
        ("verbatim", "str_replace", PETS, {"old_str": "fish", "new_str": "x"}),
        ("is a directory", "str_replace", "/memories", {"old_str": "a", "new_str": "x"}),
        (r"\[0, 3\]", "insert", PETS, {"insert_line": 4, "insert_text": "x"}),
        ("view_range", "view", PETS, {"view_range": [3, 1]}),
        ("does not exist", "delete", "/memories/none", {}),
        ("itself", "delete", "/memories/", {}),
        ("already exists", "rename", None, {"old_path": PETS, "new_path": PETS}),
    ]:
        with pytest.raises(ToolError, match=message):
            run(tool, command, path, **fields)
    assert listed(tool) == [PETS]
    assert mem.read_note("memory/pets.md") == "cat\ndog\ncat\n"


def test_no_path_leaves_the_workspace(tool, mem, other):
    other.write_note("MEMORY.md", "Theirs")
    run(tool, "create", PETS, file_text="Mine")
    for path in (
        "/memories/../../second_user/MEMORY.md",
        "/memories/../context.json",
        "/memories/a\\..\\..\\memory.db",
        "/memories//a.md",
        "/memories-old/a.md",
        "/memories/a\0.md",
        "memory/pets.md",
        "/",
    ):
        for command, fields in [
            ("view", {"path": path}),
            ("create", {"path": path, "file_text": "x"}),
            ("str_replace", {"path": path, "old_str": "Theirs", "new_str": "x"}),
            ("insert", {"path": path, "insert_line": 0, "insert_text": "x"}),
            ("delete", {"path": path}),
            ("rename", {"old_path": PETS, "new_path": path}),
            ("rename", {"old_path": path, "new_path": "/memories/taken.md"}),
        ]:
            with pytest.raises(ToolError):
                run(tool, command, **fields)
    assert mem.list_notes() == ["MEMORY.md", "memory/pets.md"]
    assert other.read_note("MEMORY.md") == "Theirs"


def test_concurrent_edits_all_land(tool, mem):
    run(tool, "create", PETS, file_text="")
    lines = [f"pet {n}" for n in range(8)]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda x: run(tool, "insert", PETS, insert_line=0, insert_text=x), lines))
    assert sorted(mem.read_note("memory/pets.md").splitlines()) == lines


def test_people_are_apart_and_erase_clears_the_files(tool, mem, other, engine):
    theirs = OwnmemMemoryTool(other)
    run(tool, "create", PETS, file_text="Has a cat")
    assert listed(theirs) == []
    with pytest.raises(ToolError, match="does not exist"):
        run(theirs, "delete", PETS)
    assert engine.owners() == [mem.owner_id]
    run(theirs, "create", PETS, file_text="Has a dog")

    mem.erase()
    assert listed(tool) == []
    with pytest.raises(ToolError, match="does not exist"):
        run(tool, "insert", PETS, insert_line=0, insert_text="x")
    assert engine.owners() == [other.owner_id]
    assert run(theirs, "view", PETS).endswith("Has a dog")


def test_a_store_fault_is_not_described_to_the_model(tool, engine):
    engine.close()
    with pytest.raises(ToolError, match=r"^Memory is unavailable"):
        run(tool, "view", "/memories")
