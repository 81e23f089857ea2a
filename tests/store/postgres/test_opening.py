"""Who may open a database, and what opening does to it."""

import pytest

from ownmem import StoreError
from ownmem.store import schema
from tests.support.administering import admin, fill, row_counts, transaction
from tests.support.processes import children, release_together


@pytest.fixture
def add_migration(monkeypatch):
    def add(person):
        steps = [*schema.MIGRATIONS, schema.Migration("", person)]
        monkeypatch.setattr(schema, "MIGRATIONS", steps)

    return add


def test_eight_processes_migrate_an_empty_database_once(database):
    code = """
        import ownmem.store.postgres
        wait()
        with open_engine(location) as engine:
            engine.for_user(os.getpid()).update_scratchpad(ready=True)
            say(engine.migrate())
    """
    with children(8, code, database) as racers:
        release_together(racers)
        assert [racer.hear() for racer in racers] == [schema.current_version()] * 8
    assert admin(database, "SELECT * FROM ownmem.schema_version") == [(schema.current_version(),)]
    assert admin(database, "SELECT count(*) FROM ownmem.owners") == [(8,)]


def test_a_data_migration_reaches_everyone(database, new_owner, opened, add_migration):
    url = new_owner()
    people = [opened(url).for_user(name) for name in ("kim", "lee", "max")]
    fill(*people)
    add_migration("""
        UPDATE versions SET content = content || CAST(number AS TEXT);
        CREATE TABLE notes (owner_id {uuid} NOT NULL PRIMARY KEY, note TEXT);
        INSERT INTO notes SELECT owner_id, content FROM versions""")

    engine = opened(url)
    opened(url)  # which must not apply it again

    assert admin(database, "SELECT note FROM ownmem.notes") == [("keeps bees on the roof1",)] * 3
    mem = engine.for_user("kim")
    assert [memory.content for memory in mem.memories().items] == ["keeps bees on the roof1"]
    with transaction(mem) as tx:
        assert tx.column("SELECT owner_id FROM notes") == [mem.owner_id]
        assert tx.column("SELECT owner_id FROM versions") == [mem.owner_id]
    assert mem.erase().tables["notes"] == 1


def test_a_failed_migration_changes_nothing(database, new_owner, opened, add_migration):
    url = new_owner()
    mem = opened(url).for_user("kim")
    fill(mem)
    before = row_counts(database, mem)
    add_migration("DELETE FROM items; SELECT 1 / 0")
    with pytest.raises(StoreError, match="division by zero"):
        opened(url)
    assert row_counts(database, mem) == before
    assert admin(url, "SELECT 1 FROM ownmem.items") == []


def test_a_newer_schema_is_refused(database, opened):
    opened(database)
    admin(database, "UPDATE ownmem.schema_version SET version = version + 1")
    with pytest.raises(StoreError, match="Upgrade ownmem"):
        opened(database)


def test_a_schema_of_the_same_name_is_left_alone(database, opened):
    admin(database, "CREATE SCHEMA ownmem; CREATE TABLE ownmem.orders (id int)")
    with pytest.raises(StoreError, match="did not make"):
        opened(database)
    assert admin(database, "SELECT to_regclass('ownmem.items')") == [(None,)]


def test_a_bypassing_user_who_cannot_drop_to_a_role_is_refused(database, new_owner, opened):
    with pytest.raises(StoreError, match=r"cannot bind.*BYPASSRLS.*CREATEROLE"):
        opened(new_owner("BYPASSRLS"))
    assert admin(database, "SELECT to_regnamespace('ownmem')") == [(None,)]


@pytest.mark.parametrize(
    ("damage", "reason"),
    [
        ("ALTER TABLE ownmem.items DISABLE ROW LEVEL SECURITY", "not forced"),
        ("ALTER TABLE ownmem.items NO FORCE ROW LEVEL SECURITY", "not forced"),
        ("DROP POLICY owner_only ON ownmem.items", "one permissive policy"),
        ("ALTER POLICY owner_only ON ownmem.items USING (true)", "one permissive policy"),
        ("CREATE POLICY reporting ON ownmem.items USING (true)", "one permissive policy"),
    ],
)
def test_opening_is_refused_when_a_policy_cannot_bind(database, opened, damage, reason):
    opened(database)
    admin(database, damage)
    with pytest.raises(StoreError, match=rf"cannot bind on ownmem\.items.*{reason}"):
        opened(database)


def test_opening_is_refused_when_the_working_role_bypasses_policies(database, opened, mem):
    with transaction(mem, "create") as tx:
        [role] = tx.column("SELECT current_user")
    admin(database, f"ALTER ROLE {role} BYPASSRLS")
    try:
        with pytest.raises(StoreError, match="working role bypasses"):
            opened(database)
    finally:
        admin(database, f"ALTER ROLE {role} NOBYPASSRLS")


def test_no_extension_is_needed(database, new_owner, opened):
    mem = opened(new_owner()).for_user("kim")
    bees = mem.save("keeps bees on the roof")
    mem.save("drives a diesel van")
    assert mem.recall("honey")[0].id == bees.id
    assert admin(database, "SELECT extname FROM pg_extension") == [("plpgsql",)]
