"""Erase covers what the catalog shows, in one transaction."""

import pytest

from ownmem import StoreError
from tests.support.administering import admin, fill, fill_every_table, row_counts


@pytest.fixture(autouse=True)
def _filled(mem, other):
    fill(mem, other)


def test_it_reports_the_rows_of_each_table(database, engine, mem, other):
    fill_every_table(mem)
    mine, theirs = row_counts(database, mem), row_counts(database, other)
    assert all(mine.values())

    erased = mem.erase()

    assert (erased.tables, erased.rows, erased.files) == (mine, sum(mine.values()), 3)
    assert not any(row_counts(database, mem).values())
    assert row_counts(database, other) == theirs
    assert engine.owners() == [other.owner_id]
    assert mem.erase().rows == 0


def test_new_tables_are_covered_whatever_their_foreign_keys(database, mem, other):
    admin(
        database,
        """
        SET search_path = ownmem;
        CREATE TABLE "Pins" (owner_id uuid, item text COLLATE "C", PRIMARY KEY (owner_id, item),
            FOREIGN KEY (owner_id, item) REFERENCES items (owner_id, id) ON DELETE RESTRICT);
        CREATE TABLE votes (owner_id uuid, item text COLLATE "C",
            FOREIGN KEY (owner_id, item) REFERENCES "Pins") PARTITION BY HASH (owner_id);
        CREATE TABLE votes_0 PARTITION OF votes FOR VALUES WITH (MODULUS 1, REMAINDER 0);
        CREATE VIEW pinned AS SELECT DISTINCT owner_id FROM "Pins";
        INSERT INTO "Pins" SELECT owner_id, id FROM items;
        INSERT INTO votes SELECT * FROM "Pins"
        """,
    )
    theirs = row_counts(database, other, '"Pins"', "votes")

    erased = mem.erase()

    assert (erased.tables["Pins"], erased.tables["votes"]) == (1, 1)
    assert not any(row_counts(database, mem, '"Pins"', "votes").values())
    assert row_counts(database, other, '"Pins"', "votes") == theirs


def test_the_hosts_tables_in_other_schemas_are_left(database, mem):
    for table in ("invoices", "items"):
        admin(database, f"CREATE TABLE public.{table} AS SELECT owner_id FROM ownmem.accounts")
    assert mem.erase().rows
    assert admin(database, "SELECT count(*) FROM public.invoices, public.items") == [(4,)]


@pytest.mark.parametrize("table", ["blocks", "owners"])
def test_a_failure_midway_removes_nothing(database, engine, mem, table):
    before = row_counts(database, mem)
    admin(
        database,
        "CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN RAISE 'no room'; END$$;"
        f"CREATE TRIGGER fail AFTER DELETE ON ownmem.{table} FOR EACH ROW EXECUTE FUNCTION fail()",
    )
    with pytest.raises(StoreError, match="no room"):
        mem.erase()

    assert row_counts(database, mem) == before
    assert mem.owner_id in engine.owners()
    assert mem.recall("bees")
    admin(database, "DROP FUNCTION fail CASCADE")
    assert mem.erase().tables == before
