import io
import json
import runpy
import zipfile
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

host = runpy.run_path(str(Path(__file__).parents[1] / "examples" / "chat_host.py"))
PASSWORD = "a long enough password"


class RecordingModel:
    def __init__(self):
        self.prompts = []
        self.meanwhile = lambda: None

    def complete(self, system, user):
        self.prompts.append(json.loads(user))
        self.meanwhile()
        return "Noted."


@pytest.fixture
def model():
    return RecordingModel()


@pytest.fixture
def accounts(tmp_path):
    return host["Accounts"](tmp_path / "accounts.db")


@pytest.fixture
def client(engine, model, accounts):
    with TestClient(host["create_app"](engine, model, accounts)) as client:
        yield client


def join(client, name):
    login = {"name": name, "password": PASSWORD}
    assert client.post("/accounts", json=login).status_code == 201
    return {"Authorization": f"Bearer {client.post('/login', json=login).json()['token']}"}


def say(client, user, message, **fields):
    return client.post("/chat", json={"message": message, **fields}, headers=user)


def exported(client, user):
    with zipfile.ZipFile(io.BytesIO(client.get("/export", headers=user).content)) as archive:
        return b"".join(map(archive.read, archive.namelist()))


def test_two_users_are_remembered_apart_and_one_leaves(client, model, engine):
    ana, ben = join(client, "ana"), join(client, "ben")
    assert say(client, ana, "I am allergic to peanuts.").json() == {"reply": "Noted."}
    [anas_id] = engine.owners()
    say(client, ben, "I am allergic to shellfish.")
    say(client, ana, "What am I allergic to?", conversation="later")
    assert "peanuts" in model.prompts[-1]["memories"]
    say(client, ana, "Book me a table.", conversation="dinner")
    assert "peanuts" in model.prompts[-1]["memories"]
    say(client, {**ben, "X-Ownmem-Owner": str(anas_id)}, "My allergies?", user_id=str(anas_id))
    assert model.prompts[-1]["recent"][0]["content"] == "I am allergic to shellfish."
    assert "peanuts" not in str(model.prompts[-1])
    assert b"peanuts" in exported(client, ana)
    assert b"shellfish" not in exported(client, ana)

    assert client.delete("/account", headers=ana).status_code == 204
    assert anas_id not in engine.owners()
    assert say(client, ana, "Hello?").status_code == 401
    assert b"shellfish" in exported(client, ben)
    say(client, join(client, "ana"), "What am I allergic to?")
    assert "peanuts" not in str(model.prompts[-1])


def test_nothing_works_without_logging_in(client, engine, tmp_path):
    ana = join(client, "ana")
    for name in ("ana", "nobody"):
        wrong = {"name": name, "password": "not the password"}
        assert client.post("/login", json=wrong).status_code == 401
    assert client.post("/accounts", json={"name": "ana", "password": "x" * 10}).status_code == 409
    for headers in ({}, {"Authorization": "Bearer made-up"}):
        assert say(client, headers, "Hello").status_code == 401
        assert client.get("/export", headers=headers).status_code == 401
        assert client.delete("/account", headers=headers).status_code == 401
    assert say(client, ana, "a\0b").status_code == 422
    assert engine.owners() == []
    kept = (tmp_path / "accounts.db").read_bytes()
    assert PASSWORD.encode() not in kept
    assert ana["Authorization"].split()[1].encode() not in kept


def test_a_chat_in_flight_does_not_outlive_its_account(client, model, engine):
    ana = join(client, "ana")
    model.meanwhile = lambda: client.delete("/account", headers=ana)
    say(client, ana, "I am allergic to peanuts.")
    assert len(model.prompts) == 1
    assert engine.owners() == []


def test_an_interrupted_deletion_is_finished_at_the_next_start(client, model, engine, accounts):
    say(client, join(client, "ana"), "I am allergic to peanuts.")
    accounts.close(str(engine.owners()[0]))
    host["create_app"](engine, model, accounts)
    assert engine.owners() == accounts.closed() == []
