import pytest

from ownmem import limits
from ownmem.client.http import Client
from ownmem.errors import InvalidInputError
from tests.daemon.calls import failure, user


def test_only_restore_has_the_archives_limit(engine, daemon, http, monkeypatch, tmp_path):
    engine.for_user("kim").save("Likes tea")
    download = http.get("/v1/export", headers=user("kim"))
    assert download.headers["content-disposition"].startswith("attachment")
    archive = download.content
    (path := tmp_path / "kim.zip").write_bytes(archive)

    monkeypatch.setattr(limits, "BODY_BYTES", 100)
    assert http.post("/v1/restore", content=archive, headers=user("lee")).json()["memories"] == 1
    assert failure(http.post("/v1/documents/uploads?name=a.txt", content=archive))[0] == 413
    with path.open("rb") as file:
        assert (
            Client.of_home(daemon.settings, None).call("POST", "/v1/restore", file)["memories"] == 1
        )

    monkeypatch.setattr(limits, "ARCHIVE_BYTES", 200)
    for content in (archive, iter([archive])):
        assert failure(http.post("/v1/restore", content=content)) == (413, "invalid_input")
    with path.open("rb") as file, pytest.raises(InvalidInputError, match="at most 200 bytes"):
        Client.of_home(daemon.settings, None).call("POST", "/v1/restore", file)


def test_what_is_not_an_archive_is_refused(engine, http):
    assert failure(http.post("/v1/restore", content=b"PK")) == (400, "invalid_input")
    assert failure(http.post("/v1/restore", files={"file": b"PK"})) == (415, "invalid_input")
    assert engine.owners() == []
