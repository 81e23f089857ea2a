import asyncio
from importlib.metadata import version

import pytest

import ownmem
from ownmem.released import ReleasedMethods
from tests.daemon.calls import connect
from tests.support.daemons import serving


def test_released_methods_and_records_work(mem):
    mem.write_file("memory/a.md", "One")
    assert asyncio.run(mem.aio.read_file("memory/a.md")) == "One"
    assert isinstance(mem.context_upload(b"Text", name="a.txt"), ownmem.Context)
    for name, alias in vars(ReleasedMethods).items():
        if not name.startswith("_"):
            assert getattr(mem, name) == getattr(mem, alias.name)
    assert ownmem.__version__ == version("ownmem")


def test_released_routes_work(opened, folder):
    with serving(opened(folder), folder) as daemon, connect(daemon) as http:
        written = http.put("/v1/files/memory/a.md", json={"text": "One"})
        assert (written.status_code, written.content) == (204, b"")
        assert http.get("/v1/files/memory/a.md").json() == {"text": "One"}
        added = http.post("/v1/context/uploads?name=a.txt", content=b"Text").json()
        assert http.get("/v1/context").json() == [added]


def test_a_program_moves_to_a_server_by_one_line(opened, folder, tmp_path):
    engine = opened(folder)
    with serving(engine, folder) as daemon, ownmem.connect(daemon.settings.url) as server:
        remote, local = server.for_user("José"), engine.for_user("José")
        (linked := tmp_path / "a.md").write_text("Bees swarm in May")
        remote.add_document(linked)
        remote.upload_document(b"Honey keeps", name="b.txt")
        asyncio.run(remote.aio.save("Keeps bees"))
        assert remote.update_scratchpad(topic="bees") == local.read_scratchpad()
        assert remote.list_documents() == local.list_documents()
        assert remote.export(tmp_path / "a.zip") == local.export(tmp_path / "b.zip")
        assert server.default_owner().restore(tmp_path / "a.zip").memories == 1
        assert server.default_owner().owner_id == ownmem.SENTINEL_OWNER
        assert remote.erase().rows
    with pytest.raises(ownmem.StoreError, match="No ownmem daemon answered"):
        remote.memories()
