"""Making sure that row security binds whoever is connected."""

import hashlib

import psycopg

from ownmem.errors import StoreError
from ownmem.store.postgres.catalog import OWNER_SETTING, PERSON_TABLES, POLICY, SCHEMA
from ownmem.store.postgres.connections import Connection
from ownmem.store.postgres.migrating import own_table_names


def confined_role(connection: Connection, *, logs_in: bool) -> str | None:
    """The role that each transaction must drop to, if the connected one bypasses policies.

    A Citus coordinator connects to its workers as that role, so there it `logs_in`.
    """
    [(bypasses, database)] = connection.execute(
        "SELECT rolsuper OR rolbypassrls, current_database() FROM pg_roles "
        "WHERE rolname = current_user"
    )
    if not bypasses:
        return None
    # Roles are shared by a whole server, and this one should open only this database.
    role = f"ownmem_{hashlib.sha256(database.encode()).hexdigest()[:12]}"
    try:
        _prepare(connection, role, logs_in=logs_in)
        connection.execute(f"SET LOCAL ROLE {role}".encode())
    except psycopg.errors.InsufficientPrivilege as error:
        raise StoreError(
            "Row security cannot bind: this user has BYPASSRLS, and could not set up an "
            f"unprivileged role to work as ({error.diag.message_primary}). Connect as a user "
            "without BYPASSRLS, or give this one CREATEROLE."
        ) from None
    return role


def require_policies_bind(connection: Connection) -> None:
    """Ask the server, as the role that will do the work."""
    tables = connection.execute(
        f"""
        SELECT t.relname, t.forced, row_security_active(t.oid),
            ARRAY(
                SELECT polname = '{POLICY}'
                    AND strpos(pg_get_expr(polqual, polrelid), '{OWNER_SETTING}') > 0
                FROM pg_policy WHERE polrelid = t.oid AND polpermissive)
        FROM ({PERSON_TABLES}) t WHERE t.relname = ANY(%s) ORDER BY t.relname""",
        [own_table_names()],
    )
    for table, is_forced, is_active, policies_are_ours in tables:
        if not is_forced:
            cause = (
                f"it is not forced. Run: ALTER TABLE {SCHEMA}.{table} "
                "ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY"
            )
        elif not is_active:
            cause = "the working role bypasses it. Take SUPERUSER and BYPASSRLS from that role"
        elif policies_are_ours != [True]:
            cause = f"{POLICY} must be its one permissive policy. Restore it, and drop any other"
        else:
            continue
        raise StoreError(f"Row security cannot bind on {SCHEMA}.{table}: {cause}.")


def _prepare(connection: Connection, role: str, *, logs_in: bool) -> None:
    """Change only what is missing, so that a routine start writes nothing."""

    def holds(question: str, *params: str) -> bool:
        [(answer,)] = connection.execute(f"SELECT {question}".encode(), params)
        return bool(answer)

    def run(statement: str) -> None:
        connection.execute(statement.encode())

    if not holds("to_regrole(%s) IS NOT NULL", role):
        run(f"CREATE ROLE {role} NOLOGIN")
    if logs_in and not holds("rolcanlogin FROM pg_roles WHERE rolname = %s", role):
        run(f"ALTER ROLE {role} LOGIN")
    may_become = "SET" if connection.info.server_version >= 160000 else "MEMBER"
    if not holds("pg_has_role(%s, %s)", role, may_become):
        run(f"GRANT {role} TO CURRENT_USER")
    if not holds("has_schema_privilege(%s, %s, 'USAGE')", role, SCHEMA):
        run(f"GRANT USAGE ON SCHEMA {SCHEMA} TO {role}")
    every_table = f"bool_and(has_table_privilege(%s, oid, 'DELETE')) FROM ({PERSON_TABLES}) t"
    if not holds(every_table, role):
        grant = "GRANT SELECT, INSERT, UPDATE, DELETE ON"
        run(f"{grant} ALL TABLES IN SCHEMA {SCHEMA} TO {role}")
        run(f"ALTER DEFAULT PRIVILEGES IN SCHEMA {SCHEMA} {grant} TABLES TO {role}")
