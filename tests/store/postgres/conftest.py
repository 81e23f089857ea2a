"""The tests here are of Postgres alone: `engine`, `mem` and `other` are on `database`."""

import secrets

import pytest

from tests.support.administering import PASSWORD, admin, as_user, name_of


@pytest.fixture
def location(database):
    return database


@pytest.fixture
def new_owner(database):
    """Hands the database to a new user who is no superuser, as managed Postgres does."""
    user = f"host_{secrets.token_hex(6)}"
    admin(database, f"CREATE ROLE {user} LOGIN PASSWORD '{PASSWORD}'")

    def make(attributes=""):
        admin(database, f"ALTER ROLE {user} {attributes}")
        admin(database, f'ALTER DATABASE "{name_of(database)}" OWNER TO {user}')
        return as_user(database, user)

    yield make
    admin(database, f'ALTER DATABASE "{name_of(database)}" OWNER TO CURRENT_USER')
    admin(database, f"DROP OWNED BY {user} CASCADE; DROP ROLE {user}")
