import os
import subprocess
import sys
import time
from pathlib import Path

import psycopg
import pytest

POSTGRES_15 = Path("/usr/lib/postgresql/15/bin")
ENSURE_RUNNING = "from qfsdb.store import embedded; print(embedded.ensure_running())"

needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as another user")


def query(url, statement):
    with psycopg.connect(url, autocommit=True) as connection:
        cursor = connection.execute(statement)
        return cursor.fetchall() if cursor.description else None


def python(code, **options):
    return subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, text=True, **options)


def output(process):
    printed, _ = process.communicate(timeout=120)
    assert process.returncode == 0
    return printed.strip()


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)
