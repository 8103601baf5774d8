"""A real Postgres, on which a role with no special rights owns a database."""

import os
import subprocess
from contextlib import ExitStack
from pathlib import Path
from unittest.mock import patch

import pytest
from psycopg.conninfo import make_conninfo

from qfsdb.store import embedded, migrate
from tests.embedded.helpers import query
from tests.product.support import DASK, background


@pytest.fixture(autouse=True)
def own_tests_first(monkeypatch):
    """Workers import these tests' jobs, and the peer rouge-metric installs a package of the same name."""
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]), prepend=os.pathsep)


@pytest.fixture(scope="package")
def admin(tmp_path_factory):
    at_home = patch.dict(os.environ, QFSDB_HOME=str(tmp_path_factory.mktemp("home")))
    with at_home:
        url = embedded.ensure_running()
    try:
        query(url, "CREATE USER owner")
        query(url, "CREATE DATABASE owned OWNER owner")
        migrate.upgrade(make_conninfo(url, user="owner", dbname="owned"))
        yield url
    finally:
        with at_home:
            embedded.stop()


@pytest.fixture
def url(admin):
    yield make_conninfo(admin, user="owner", dbname="owned")
    query(admin, "ALTER ROLE owner CONNECTION LIMIT -1; ALTER ROLE owner RESET ALL")


@pytest.fixture
def dask_workers(url):
    """Starts a worker for each list of options, and gives their scheduler's address."""
    from distributed import Client, LocalCluster

    environment = {**os.environ, "QFSDB_URL": url, "PYTHONPATH": str(Path(__file__).parents[2])}
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0", "--no-nanny"]
    with ExitStack() as stack:

        def start(*workers):
            cluster = stack.enter_context(LocalCluster(n_workers=0, dashboard_address="127.0.0.1:0"))
            for options in workers:
                command = [*DASK, "worker", cluster.scheduler_address, *local, "--nthreads", 1, *options]
                stack.enter_context(background(command, env=environment, stderr=subprocess.DEVNULL))
            with Client(cluster, set_as_default=False) as client:
                client.wait_for_workers(len(workers), timeout=60)
            return cluster.scheduler_address

        yield start
