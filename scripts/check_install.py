"""Install ownmem as a user would, outside the checkout, and run each way into it.

The dependencies are unpinned. The core is checked alone, and then with the extras that the README
adds. After each install, this file runs again under the new environment's Python.
"""

import argparse
import asyncio
import importlib.metadata
import json
import os
import re
import socket
import subprocess
import sys
import tempfile
import venv
from pathlib import Path
from urllib.parse import urljoin
from urllib.request import ProxyHandler, build_opener

ROOT = Path(__file__).resolve().parents[1]
SOURCE = ROOT / "src" / "ownmem"
EXECUTABLE = str(Path(sys.executable).with_name("ownmem"))
MOST_PACKAGES = 40  # in the core, with ownmem itself
NOT_INHERITED = ("OWNMEM_", "MEMLOOM_", "PYTHON", "PIP_CONSTRAINT", "VIRTUAL_ENV")
FRAMEWORKS = ("anthropic", "langchain", "langgraph", "openai-agents", "pydantic-ai")
REFERENCE = {
    "text/html": re.compile(r'(?:href|src)="([^"#]+)"'),
    "text/css": re.compile(r"""url\(["']?([^"'#)]+)"""),
    "text/javascript": re.compile(r'(?:from|import) "(\.[^"]+)"'),
}


def built(folder, environment):
    # With neither --sdist nor --wheel, `build` makes the wheel out of the sdist.
    build = [sys.executable, "-m", "build", "--quiet", "--outdir", folder / "dist", ROOT]
    subprocess.run(build, cwd=folder, env=environment, check=True)
    [wheel] = (folder / "dist").glob("*.whl")
    return wheel.as_uri()


def install_and_check(from_git):
    environment = {k: v for k, v in os.environ.items() if not k.startswith(NOT_INHERITED)}
    with tempfile.TemporaryDirectory(prefix="ownmem-install-") as name:
        folder = Path(name)
        url = f"git+{ROOT.as_uri()}" if from_git else built(folder, environment)
        venv.create(folder / "env", symlinks=True)
        python = folder / "env" / "bin" / "python"
        pip = [sys.executable, "-m", "pip", "--python", python, "install", "-q", "--no-compile"]
        for stage, extras in (("core", ""), ("server", "[server,documents]")):
            check = [python, "-I", __file__, "--installed", stage]
            for step in ([*pip, f"ownmem{extras} @ {url}"], check):
                subprocess.run(step, cwd=folder, env=environment, check=True)


def data_files(package):
    files = (path for path in package.rglob("[!.]*") if path.is_file())
    return {path.relative_to(package) for path in files if path.suffix not in (".py", ".pyc")}


def check_files():
    import ownmem

    package = Path(ownmem.__file__).parent
    assert package.is_relative_to(sys.prefix), f"ownmem was imported from {package}"
    assert (package / "py.typed").is_file()
    assert list(package.glob("store/migrations/*.sql"))
    model = set(os.listdir(package / "profile" / "model"))
    assert model == set(os.listdir(SOURCE / "profile" / "model")) != set()
    assert (package / "profile" / "skimmer.npz").is_file()
    assert (package / "entities" / "tagger.npz").is_file()
    missing = data_files(SOURCE) - data_files(package)
    assert not missing, missing


def check_package_count():
    names = sorted(each.name for each in importlib.metadata.distributions())
    assert len(names) <= MOST_PACKAGES, f"The core has {len(names)} packages: {names}"
    print(f"The core has {len(names)} packages.")


def check_main_job():
    import ownmem

    with ownmem.open("chat") as engine:
        mem = engine.for_user("ana")
        mem.save("Keeps bees on the roof")
        said = "I'm allergic to shellfish. What's a good commuter bike?"
        mem.add_messages([{"role": "user", "content": said}], session_id="chat")
        assert "bees" in mem.recall("honey")[0].content
        assert any("shellfish" in statement.content for statement in mem.profile())
        assert "shellfish" in mem.brief("Find me a restaurant", profile=True)
        mem.erase()
        assert engine.owners() == []


def check_library():
    import ownmem

    with ownmem.open("data") as engine:
        mem = engine.for_user("ana")
        mem.save_many(["Has a beagle called Biscuit", "Works at Acme"])
        mem.upload_document(b"<h1>Lease</h1><p>Rent is due on Fridays.</p>", name="lease.html")
        mem.upload_document(b"---\ntags: [car]\n---\n# Car\nIt takes diesel.", name="car.md")
        mem.index()
        assert mem.recall("which fuel?")[0].source.path.endswith("car.md")
        assert "beagle" in mem.recall("what is my dog's name?")[0].content
        assert mem.recall("when do I pay the rent?")[0].source.path.endswith("lease.html")
        assert engine.for_user("ben").recall("dog") == []
        assert mem.export("ana.zip").memories == 2
        mem.erase()
        assert engine.owners() == []


def check_missing_extras():
    import ownmem

    def framework(extra):
        return lambda: importlib.import_module(f"ownmem.integrations.{extra.replace('-', '_')}")

    with ownmem.open("data") as engine:
        uses = {
            # The host is a folder of our own, in case a driver is there after all.
            "postgres": lambda: ownmem.open(f"postgresql:///ownmem?host={Path.cwd()}"),
            "documents": lambda: engine.for_user("ana").upload_document(b"%PDF", name="a.pdf"),
            "openai": lambda: ownmem.OpenAILLM("any", base_url="http://127.0.0.1"),
            **{extra: framework(extra) for extra in FRAMEWORKS},
        }
        for extra, use in uses.items():
            message = f"It works without the {extra} extra."
            try:
                use()
            except ownmem.MissingExtraError as error:
                message = str(error)
            assert message.endswith(f'pip install ".[{extra}]"'), message
    refused = subprocess.run([EXECUTABLE, "save", "Likes tea"], capture_output=True, text=True)
    [line] = refused.stderr.splitlines()
    assert (refused.returncode, line.endswith('pip install ".[server]"')) == (2, True), line


def check_connect():
    import ownmem

    try:
        ownmem.connect(f"http://127.0.0.1:{os.environ['OWNMEM_PORT']}").default_owner().profile()
    except ownmem.DaemonError:
        return
    raise AssertionError("Something answered on a free port.")


def command(*arguments):
    output = subprocess.check_output([EXECUTABLE, *arguments, "--json"], timeout=300)
    return json.loads(output)


def check_cli():
    saved = command("save", "Prefers short answers")
    assert command("recall", "how should I answer?")[0]["id"] == saved["id"]


def check_mcp():
    from mcp import Client, StdioServerParameters

    async def save_and_recall():
        server = StdioServerParameters(command=EXECUTABLE, args=["mcp"], env=dict(os.environ))
        async with Client(server) as client:
            await client.call_tool("save_memory", {"content": "Keeps bees on the roof"})
            return await client.call_tool("recall_memory", {"query": "honey"})

    result = asyncio.run(asyncio.wait_for(save_and_recall(), 300))
    assert not result.is_error, result.content
    assert result.structured_content["hits"][0]["content"] == "Keeps bees on the roof"


def check_console():
    page = command("ui", "--no-open")["url"].partition("#")[0]
    # The router imports a view by a computed name, so no file spells those out.
    views = [
        f"{page}console/views/{view.name}" for view in SOURCE.glob("daemon/console/views/*.js")
    ]
    assert views
    urls, opener = [page, *views], build_opener(ProxyHandler({}))
    for url in urls:
        assert url.startswith(page), f"The Console refers to {url}"
        with opener.open(url, timeout=60) as response:
            text, kind = response.read().decode(), response.headers.get_content_type()
        assert text, url
        if pattern := REFERENCE.get(kind):
            urls += {urljoin(url, found) for found in pattern.findall(text)} - set(urls)
    assert f"{page}console/app.js" in urls


STAGES = {
    "core": (
        check_files,
        check_package_count,
        check_main_job,
        check_library,
        check_missing_extras,
        check_connect,
    ),
    "server": (check_cli, check_mcp, check_console),
}


def check_installed(stage):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory(prefix="ownmem-use-") as folder:
        os.chdir(folder)
        home = Path(folder, "home")
        os.environ.update(OWNMEM_HOME=str(home), OWNMEM_PORT=str(port), OWNMEM_USER_ID="ana")
        try:
            for check in STAGES[stage]:
                check()
                print("ok:", check.__name__.removeprefix("check_").replace("_", " "), flush=True)
        finally:
            if (home / "daemon.port").exists():
                command("stop")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--git", action="store_true", help="install the last commit by its git URL")
    parser.add_argument("--installed", choices=STAGES, help="check this Python's own ownmem")
    options = parser.parse_args()
    if options.installed:
        check_installed(options.installed)
    else:
        install_and_check(options.git)
