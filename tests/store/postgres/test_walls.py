"""Either wall alone keeps people apart: each statement's predicate, and row security."""

import re

import pytest

from ownmem import StoreError, limits
from ownmem.store.postgres.transaction import PostgresSql
from ownmem.store.schema import engine_tables
from tests.isolation.scripts import SENTINEL, play, walk
from tests.support.administering import admin, fill_every_table, own_tables, row_counts, transaction
from tests.support.embedders import OtherSpace

CAST = ("kim", "Kim", SENTINEL)
ENGINE_TABLES = {"schema_version", *engine_tables()}
USERS = {"superuser": None, "database owner": "", "bypassing owner": "BYPASSRLS CREATEROLE"}


@pytest.fixture(params=USERS)
def filled(request, database, new_owner, opened):
    """An engine with two people in it, for each kind of user that can connect."""
    attributes = USERS[request.param]
    engine = opened(database if attributes is None else new_owner(attributes), pool_size=1)
    mem, other = engine.for_user("kim"), engine.for_user("lee")
    fill_every_table(mem, other)
    return engine, mem, other


def test_predicates_alone_keep_people_apart(new_database, database, opened, clock):
    expected = play(opened(new_database()), clock, CAST, walk(), alone=True)
    engine = opened(database)
    for table in own_tables():
        admin(database, f"ALTER TABLE ownmem.{table} DISABLE ROW LEVEL SECURITY")

    assert play(engine, clock, CAST, walk()) == expected

    mem, other = engine.for_user("kim"), engine.for_user("Kim")
    with transaction(mem) as tx:
        assert other.owner_id in tx.column("SELECT owner_id FROM items"), "the other wall is up"
    before = row_counts(database, other)
    mem.erase()
    assert row_counts(database, other) == before


def test_row_security_alone_keeps_people_apart(database, filled):
    _, mem, other = filled
    mine, theirs = row_counts(database, mem), row_counts(database, other)
    with transaction(mem) as tx:
        for table in own_tables():
            assert set(tx.column(f"SELECT owner_id FROM {table}")) == {mem.owner_id}
            assert tx.run(f"UPDATE {table} SET owner_id = owner_id") == mine[table]
        for table in reversed(own_tables()):
            assert tx.run(f"DELETE FROM {table}") == mine[table]
    assert row_counts(database, other) == theirs


def test_no_row_can_be_written_as_someone_else(filled):
    _, mem, other = filled
    for table in own_tables():
        for statement in (f"UPDATE {table} SET owner_id = :id", copy_row(table)):
            with pytest.raises(StoreError, match="row-level security"), transaction(mem) as tx:
                tx.run(statement, id=other.owner_id)


def test_with_no_owner_bound_nothing_is_read_or_written(filled):
    engine, mem, _ = filled
    unbound = engine._parts.store.engine_transaction
    for table in own_tables():
        with unbound() as sql:
            assert sql.rows(f"SELECT 1 FROM {table}") == []
            assert sql.run(f"UPDATE {table} SET owner_id = owner_id") == 0
            assert sql.run(f"DELETE FROM {table}") == 0
        with pytest.raises(StoreError, match="row-level security"), unbound() as sql:
            sql.run(f"INSERT INTO {table} (owner_id) VALUES (:id)", id=mem.owner_id)


def test_a_session_that_never_bound_anyone_reads_nothing(new_owner, opened):
    url = new_owner()
    fill_every_table(opened(url).for_user("kim"))
    assert [t for t in own_tables() if admin(url, f"SELECT 1 FROM ownmem.{t}")] == []


def test_a_connection_goes_back_to_the_pool_as_it_came(filled):
    engine, mem, _ = filled
    assert mem.recall("bees")
    with engine._parts.store._connections.transaction("SELECT 1") as connection:
        left = connection.execute(
            "SELECT current_setting('ownmem.owner_id'), current_user = session_user, "
            "(SELECT count(*) FROM pg_prepared_statements), "
            "(SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid())"
        )
        assert left.fetchone() == ("", True, 0, 0)


@pytest.mark.usefixtures("engine")
def test_every_table_is_an_engine_table_or_has_forced_row_security(database):
    tables = admin(
        database,
        "SELECT relname, relrowsecurity AND relforcerowsecurity AND attnotnull FROM pg_class c "
        "LEFT JOIN pg_attribute ON attrelid = c.oid AND attname = 'owner_id' "
        "WHERE relnamespace = 'ownmem'::regnamespace AND relkind IN ('r', 'p')",
    )
    assert {name for name, is_protected in tables if is_protected} == set(own_tables())
    assert {name for name, is_protected in tables if not is_protected} == ENGINE_TABLES


@pytest.mark.usefixtures("engine")
def test_every_key_and_index_starts_with_the_owner(database):
    keys = admin(
        database,
        """
        WITH keys (name, relation, first) AS (
            SELECT indexrelid::regclass::text, indrelid, indkey[0] FROM pg_index
            UNION SELECT conname, conrelid, conkey[1] FROM pg_constraint WHERE contype = 'f'
            UNION SELECT conname, confrelid, confkey[1] FROM pg_constraint WHERE contype = 'f')
        SELECT name, relname, attname FROM keys JOIN pg_class c ON c.oid = relation
        LEFT JOIN pg_attribute ON attrelid = relation AND attnum = first
        WHERE relnamespace = 'ownmem'::regnamespace AND relname <> ALL(%s)""",
        list(ENGINE_TABLES),
    )
    assert {table for _, table, _ in keys} == set(own_tables())
    assert [name for name, _, first in keys if first != "owner_id"] == []


def test_every_statement_names_the_owner_for_each_table(database, opened, clock, monkeypatch):
    sent, engine = set(), opened(database)  # a migration sees everyone

    def recording(send):
        def record(self, sql, /, **params):
            sent.add(sql)
            return send(self, sql, **params)

        return record

    for method in ("rows", "run"):
        monkeypatch.setattr(PostgresSql, method, recording(getattr(PostgresSql, method)))
    play(engine, clock, CAST, walk())
    monkeypatch.setattr(limits, "OWNER_VECTOR_BYTES", 0)
    moved = opened(database, embedder=OtherSpace())
    moved.reembed()
    assert moved.for_user("kim").recall("anything")

    assert {table for sql in sent for table, _ in uses(sql)} == set(own_tables())
    assert [(table, sql) for sql in sent for table, is_bound in uses(sql) if not is_bound] == []


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT 1 FROM items WHERE id = :id",
        "SELECT 1 FROM items i JOIN versions v ON v.item_id = i.id WHERE i.owner_id = :owner",
        "SELECT 1 FROM items i, versions v WHERE i.owner_id = :owner",
        "DELETE FROM items WHERE owner_id = :owner AND seq IN (SELECT seq FROM versions)",
        "UPDATE items SET seq = (SELECT seq FROM accounts WHERE owner_id = :owner)",
    ],
)
def test_the_statement_check_sees_a_missing_predicate(sql):
    assert not all(is_bound for _, is_bound in uses(sql))


def copy_row(table):
    return (
        f"INSERT INTO {table} SELECT copy.* FROM {table} t, "
        "jsonb_populate_record(t, jsonb_build_object('owner_id', :id)) copy"
    )


def uses(sql):
    """Each use of a per-person table, and whether the query that it is in names the owner."""
    # Erase writes the owner's UUID out.
    sql = re.sub(r"owner_id = '[0-9a-f-]{36}'", "owner_id = :owner", sql)
    sql = re.sub(r'ownmem\."(\w+)"', r"\1", sql)
    pattern = rf"(FROM|JOIN|UPDATE|INTO|USING|,)\s+({'|'.join(own_tables())})\b(?: ([a-z]\w*))?"
    for query in queries(sql):
        for verb, table, alias in re.findall(pattern, query):
            prefix = rf"\b{alias}\." if alias else r"(?<![.\w])"
            needed = r"(VALUES|SELECT) +:owner" if verb == "INTO" else prefix + "owner_id = :owner"
            yield table, bool(re.search(needed, query))


def queries(sql):
    """The statement and each of its subqueries, without what is nested in it."""
    while inner := re.search(r"\(([^()]*)\)", sql):
        is_query = re.match(r"\s*(SELECT|DELETE|UPDATE|INSERT)", inner[1])
        if is_query:
            yield inner[1]
        sql = f"{sql[: inner.start()]} {'' if is_query else inner[1]} {sql[inner.end() :]}"
    yield from re.split("UNION|INTERSECT|EXCEPT", sql)
