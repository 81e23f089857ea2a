"""Failures name their cause, give nothing away, and are recovered from."""

import logging
import socket
import traceback
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest

from ownmem import InvalidInputError, StoreError, limits
from tests.support.administering import PASSWORD, admin, as_user, fill, transaction

PRIVATE = "was treated for shingles"


@pytest.fixture
def refused(caplog):
    """Like `pytest.raises`, and no password or memory is in the traceback or in any log."""
    for logger in (None, "psycopg", "psycopg.pool"):
        caplog.set_level(logging.DEBUG, logger)

    @contextmanager
    def expect(cause, error=StoreError):
        with pytest.raises(error, match=cause) as raised:
            yield
        told = "".join(traceback.format_exception(raised.value)) + caplog.text
        assert [secret for secret in (*PASSWORD.split("-"), "shingles") if secret in told] == []

    return expect


@pytest.fixture
def loopback():
    """A socket of this test's own, which refuses connections until it listens."""
    with socket.socket() as bound:
        bound.bind(("127.0.0.1", 0))
        yield bound


def url_of(bound, password=PASSWORD):
    return f"postgresql://app:{password}@127.0.0.1:{bound.getsockname()[1]}/app"


def test_the_call_after_a_restart_works(own_postgres, opened):
    mem = opened(own_postgres.new_database()).for_user("kim")
    fill(mem)
    with transaction(mem, "read"), transaction(mem, "read"), transaction(mem, "read"):
        pass  # so that several connections die
    own_postgres.restart()
    assert mem.save("drives a diesel van").outcome == "added"
    assert len(mem.memories().items) == 2


def test_an_outage_is_named_and_the_call_after_it_works(own_postgres, opened, refused):
    url = own_postgres.new_database()
    admin(url, f"CREATE ROLE app LOGIN SUPERUSER PASSWORD '{PASSWORD}'")
    mem = opened(as_user(url, "app")).for_user("kim")
    fill(mem)
    own_postgres.stop()
    for _ in range(2):
        with refused("Could not connect.*refused"):
            mem.save(PRIVATE)
    own_postgres.start()
    assert [memory.content for memory in mem.memories().items] == ["keeps bees on the roof"]


def test_a_connection_lost_in_a_transaction_keeps_none_of_it(database, mem, refused):
    fill(mem)
    with refused("Postgres failed"), transaction(mem) as tx:
        tx.run("UPDATE versions SET content = :text WHERE owner_id = :owner", text=PRIVATE)
        [own_backend] = tx.column("SELECT pg_backend_pid()")
        admin(database, "SELECT pg_terminate_backend(%s, 10000)", own_backend)
    assert [memory.content for memory in mem.memories().items] == ["keeps bees on the roof"]


def test_a_server_that_refuses_is_named(loopback, opened, refused):
    with refused("Could not connect.*refused"):
        opened(url_of(loopback))


def test_a_server_that_never_answers_is_given_up_on(loopback, opened, refused, monkeypatch):
    monkeypatch.setattr(limits, "CONNECT_SECONDS", 2)
    loopback.listen()
    with refused("Could not connect.*timeout"):
        opened(url_of(loopback))


def test_connections_watch_for_a_dead_peer_unless_the_url_says_how(database, opened):
    url = database + ("&" if urlsplit(database).query else "?") + "keepalives_idle=77"
    with opened(url)._parts.store._connections.direct() as connection:
        used = connection.info.get_parameters()
    assert (used["keepalives_idle"], used["tcp_user_timeout"]) == ("77", "20000")


def test_a_refused_login_is_named(database, opened, refused):
    with refused("Could not connect.*no_such_user"):
        opened(as_user(database, "no_such_user"))


@pytest.mark.parametrize("unescaped", ["@", "/", "%", "?x@", "?x/"])
def test_a_password_that_breaks_the_url_is_not_quoted(loopback, opened, refused, unescaped):
    url = url_of(loopback, PASSWORD.replace("-", unescaped + "zz"))
    url += f"?host=127.0.0.1&port={loopback.getsockname()[1]}"  # however the rest is read
    with refused("percent-encoded", InvalidInputError):
        opened(url)


def test_a_failing_row_is_not_quoted(database, new_owner, opened, refused):
    mem = opened(new_owner()).for_user("kim")
    # Without row security, the server puts the whole row in the error's details.
    admin(database, "ALTER TABLE ownmem.versions DISABLE ROW LEVEL SECURITY, ADD CHECK (seq < 0)")
    with refused("check constraint"):
        mem.save(PRIVATE)
    assert mem.memories().items == []


def test_a_stuck_writer_holds_up_only_that_persons_writes(database, opened, refused, monkeypatch):
    monkeypatch.setattr(limits, "LOCK_WAIT_SECONDS", 0.2)
    mem, other = map(opened(database).for_user, ("kim", "lee"))
    fill(mem)
    with transaction(mem):
        fill(other)
        assert mem.recall("bees")
        with refused("kept this person locked"):
            mem.save(PRIVATE)


def test_concurrent_updates_leave_one_current_version(database, opened):
    handles = [opened(database).for_user("kim") for _ in range(2)]
    saved = handles[0].save("owns no hives")
    with ThreadPoolExecutor(8) as threads:
        list(threads.map(lambda n: handles[n % 2].update(saved.id, f"owns {n} hives"), range(16)))
    versions = admin(database, "SELECT number, retired_at IS NULL FROM ownmem.versions ORDER BY 1")
    assert versions == [(number, number == 17) for number in range(1, 18)]
