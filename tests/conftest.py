"""A test that takes `location`, or a fixture built on it, runs on every store."""

import gc
import os
import sys
from contextlib import ExitStack, closing
from pathlib import Path

import pytest

from ownmem.profile import reader
from ownmem.profile.gauge import gauge_of
from ownmem.store import packing
from tests.support import citus
from tests.support.daemons import Relay
from tests.support.engines import EMBEDDER, Clock, open_engine, remembering_network
from tests.support.lending import Lender
from tests.support.postgres import PgBouncer, Postgres, ThrowawayPostgres

HANDLE_TESTS = (
    "conflicts",
    "entities",
    "memories",
    "profile",
    "recall",
)  # these run through connect() too


def pytest_configure():
    # Otherwise each process that a test starts would compile the package anew.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    sys.dont_write_bytecode = False
    gc.disable()


def pytest_collection_finish():
    """What was imported lasts, and the collector would spend much of the run walking it."""
    gc.freeze()
    gc.enable()


def pytest_generate_tests(metafunc):
    if "store_kind" in metafunc.fixturenames:
        kinds = ["folder", "postgres"]
        if metafunc.definition.path.is_relative_to(Path(__file__).parent / "isolation"):
            kinds.append("pgbouncer")
        if metafunc.definition.path.parent.name in HANDLE_TESTS and "mem" in metafunc.fixturenames:
            kinds.append("server")
        if citus.URL:
            kinds.append("citus")
        metafunc.parametrize("store_kind", kinds)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    is_skipped = report.skipped and isinstance(report.longrepr, tuple)
    if is_skipped and os.environ.get("CI") == "true" and citus.NO_CLUSTER not in report.longrepr[2]:
        report.outcome = "failed"
        report.longrepr = f"With CI=true nothing may be skipped. {report.longrepr[2]}"
    return report


def pytest_terminal_summary(terminalreporter):
    if skipped := terminalreporter.stats.get("skipped"):
        warning = f"INCOMPLETE RUN: {len(skipped)} tests were skipped"
        terminalreporter.write_sep("!", warning, red=True, bold=True)


@pytest.fixture(scope="session", autouse=True)
def _small_blocks():
    """So that every test has joined blocks to isolate, delete from and erase."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(packing, "SPAN", 32)
        yield


@pytest.fixture(scope="session", autouse=True)
def _remembering_reader():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(reader, "network_of", remembering_network)
        yield


@pytest.fixture(scope="session", autouse=True)
def _gauged():
    """So that whichever test comes first makes no more calls of the embedder than the others."""
    gauge_of(EMBEDDER)


@pytest.fixture(scope="session")
def postgres():
    """A server that the tests share."""
    if url := os.environ.get("OWNMEM_TEST_DATABASE_URL"):
        yield Postgres(url)
    else:
        with ThrowawayPostgres() as server:
            yield server


@pytest.fixture
def own_postgres():
    """A server for this test alone, to stop and start."""
    with ThrowawayPostgres() as server:
        yield server


@pytest.fixture(scope="session")
def pgbouncer(postgres):
    with PgBouncer(postgres) as pooler:
        yield pooler


@pytest.fixture(scope="session")
def cluster():
    with citus.Cluster() as running:
        yield running


@pytest.fixture
def new_distributed(cluster):
    with ExitStack() as stack:
        yield lambda: stack.enter_context(cluster.lend())


@pytest.fixture
def new_database(postgres):
    """Makes empty databases, and drops them afterwards."""
    with ExitStack() as stack:

        def make():
            url = postgres.new_database()
            stack.callback(postgres.drop_database, url)
            return url

        yield make


@pytest.fixture(scope="session")
def lender(postgres):
    with closing(Lender(postgres)) as lending:
        yield lending


@pytest.fixture
def new_migrated(lender):
    with ExitStack() as stack:
        yield lambda: stack.enter_context(lender.lend())


@pytest.fixture
def database(new_database):
    """A superuser's URL, for tests of the Postgres store alone."""
    return new_database()


@pytest.fixture
def new_location(store_kind, tmp_path_factory, request):
    """Makes empty stores of the kind under test."""
    if store_kind in ("folder", "server"):
        return lambda: str(tmp_path_factory.mktemp("store") / "data")
    if store_kind == "citus":
        return request.getfixturevalue("new_distributed")
    is_blank = request.node.get_closest_marker("blank_store")
    new_database = request.getfixturevalue("new_database" if is_blank else "new_migrated")
    if store_kind == "postgres":
        return new_database
    pooler = request.getfixturevalue("pgbouncer")
    return lambda: pooler.url_for(new_database())


@pytest.fixture
def location(new_location):
    return new_location()


@pytest.fixture
def folder(tmp_path):
    """A location, for tests of the folder store alone."""
    return tmp_path / "data"


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def opened(clock, request):
    """Opens engines on the test's clock, and closes them afterwards."""
    if "new_location" in request.fixturenames:
        request.getfixturevalue("new_location")  # so that its stores outlast the engines
    with ExitStack() as stack:
        yield lambda where, **options: stack.enter_context(
            open_engine(where, **{"clock": clock, **options})
        )


@pytest.fixture
def engine(opened, location):
    return opened(location)


@pytest.fixture(scope="session")
def relay(tmp_path_factory):
    with Relay.running(tmp_path_factory.mktemp("relay")) as running:
        yield running


@pytest.fixture
def for_user(engine, request):
    callspec = getattr(request.node, "callspec", None)
    if callspec and callspec.params.get("store_kind") == "server":
        return request.getfixturevalue("relay").to(engine)
    return engine.for_user


@pytest.fixture
def mem(for_user):
    return for_user("first_user")


@pytest.fixture
def other(for_user):
    return for_user("second_user")
