"""Databases on the Citus cluster that OWNMEM_TEST_CITUS_URL names."""

import os
import secrets
from contextlib import ExitStack, contextmanager
from urllib.parse import urlsplit

import psycopg
import pytest

import ownmem
from tests.support.postgres import execute, with_database

URL = os.environ.get("OWNMEM_TEST_CITUS_URL")
NO_CLUSTER = "OWNMEM_TEST_CITUS_URL names no Citus coordinator"


def ask(url, query, *params):
    with psycopg.connect(url, autocommit=True) as connection:
        return connection.execute(query, params or None).fetchall()


def on_node(url, host, port):
    parts = urlsplit(url)
    return parts._replace(netloc=f"{parts.netloc.rpartition('@')[0]}@{host}:{port}").geturl()


class Cluster(ExitStack):
    """Distributing takes seconds, so stores are emptied and lent again."""

    def __init__(self):
        super().__init__()
        if not URL:
            pytest.skip(NO_CLUSTER)
        nodes = ask(URL, "SELECT nodename, nodeport FROM pg_dist_node ORDER BY groupid")
        self.coordinator, *self.workers = nodes
        self._idle = []

    def new_database(self, workers=None):
        """It has Citus and knows the workers, but holds no store yet."""
        url = with_database(URL, name := f"ownmem_test_{secrets.token_hex(8)}")
        for node in (*self.workers, self.coordinator):
            execute(on_node(URL, *node), f"CREATE DATABASE {name}")
            self.callback(execute, on_node(URL, *node), f"DROP DATABASE {name} WITH (FORCE)")
            execute(on_node(url, *node), "CREATE EXTENSION citus; CREATE EXTENSION vector")
        execute(url, f"ALTER DATABASE {name} SET citus.shard_count = 4")
        ask(url, "SELECT citus_set_coordinator_host(%s, %s)", *self.coordinator)
        for node in workers or self.workers:
            ask(url, "SELECT citus_add_node(%s, %s)", *node)
        return url

    @contextmanager
    def lend(self):
        url = self._idle.pop() if self._idle else None
        if url is None:
            with ownmem.open(url := self.new_database()) as engine:
                engine.distribute()
        yield url
        # Engine tables are on the coordinator alone, and Citus cannot empty both kinds at once.
        for (table,) in ask(url, "SELECT tablename FROM pg_tables WHERE schemaname = 'ownmem'"):
            if table != "schema_version":
                execute(url, f"DELETE FROM ownmem.{table}")
        self._idle.append(url)
