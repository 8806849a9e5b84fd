"""The whole site behind a real PgBouncer in transaction mode."""

import os
import shutil
import socket
import subprocess
import tempfile
import uuid
from contextlib import contextmanager, suppress
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlsplit

import psycopg
import pytest

from tests.support.waiting import wait_until

from .running import python, started

SERVER_URL = os.environ.get("TEST_DATABASE_URL", "")
PROGRAM = shutil.which("pgbouncer") or shutil.which("pgbouncer", path="/usr/sbin")
QUESTION = "איך מבטלים את המנוי?"

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not (SERVER_URL and PROGRAM), reason="needs TEST_DATABASE_URL and pgbouncer"),
]

# Resetting after each transaction loses session state every time, where a busy pooler would lose it now and then.
SETTINGS = """
[databases]
* = host={server.hostname} port={server_port} {password}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = trust
auth_file = users.txt
admin_users = {server.username}
pool_mode = transaction
server_reset_query = DISCARD ALL
server_reset_query_always = 1
"""


def run_sql(url, sql):
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(sql)


def accepts(url):
    with suppress(psycopg.OperationalError):
        run_sql(url, "SELECT 1")
        return True


@contextmanager
def pgbouncer(database):
    server = urlsplit(SERVER_URL)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    password = f"user={server.username} password={server.password}" if server.password else ""
    settings = SETTINGS.format(server=server, server_port=server.port or 5432, password=password, port=port)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)  # it refuses to run as root
        Path(folder, "pgbouncer.ini").write_text(settings)
        Path(folder, "users.txt").write_text(f'"{server.username}" ""\n')
        user = "nobody" if os.geteuid() == 0 else None
        with subprocess.Popen([PROGRAM, "--quiet", "pgbouncer.ini"], cwd=folder, user=user) as process:
            try:
                base = f"postgres://{server.username}@127.0.0.1:{port}"
                wait_until(lambda: accepts(f"{base}/{database}"))
                yield SimpleNamespace(url=f"{base}/{database}", tell=lambda order: run_sql(f"{base}/pgbouncer", order))
            finally:
                process.kill()


@pytest.fixture
def pooler():
    database = f"pooled_{uuid.uuid4().hex}"
    run_sql(SERVER_URL, f"CREATE DATABASE {database}")
    try:
        run_sql(SERVER_URL, f"ALTER DATABASE {database} SET timezone = 'Asia/Tokyo'")  # so that Django must set its own
        with pgbouncer(database) as running:
            yield running
    finally:
        run_sql(SERVER_URL, f"DROP DATABASE {database} WITH (FORCE)")


def test_the_site_migrates_imports_answers_exports_and_outlasts_a_silent_database(pooler, tmp_path):
    with started(tmp_path, DATABASE_URL=pooler.url) as site:
        assert site.ask(QUESTION).done["outcome"] == "quoted"
        assert site.log_in(site.printed["Password"].split()[0]) == 302
        for page in ("dashboard/", "topic/export/", "ledgerentry/export/"):
            assert site.http.get(f"/admin/sandy/{page}").status_code == 200
        assert QUESTION in site.http.get("/admin/sandy/exchange/export/").text
        assert "sandy.W015" not in site.log.read_text()

        pooler.tell("PAUSE")  # clients get in, and their queries wait
        assert site.http.get("/sandy/health").status_code == 503
        pooler.tell("RESUME")
        wait_until(lambda: site.http.get("/sandy/health").status_code == 200)
        assert site.ask(QUESTION).done["outcome"] == "quoted"


def test_a_host_with_server_side_cursors_is_told_the_remedy_only_behind_the_pooler(pooler, tmp_path):
    host = 'from config.settings import *\ndel DATABASES["default"]["DISABLE_SERVER_SIDE_CURSORS"]'
    (tmp_path / "host.py").write_text(host)
    check = ["-m", "django", "check", "--settings", "host", "--database", "default"]

    pooled, direct = (python(tmp_path, *check, DATABASE_URL=url) for url in (pooler.url, SERVER_URL))

    assert "sandy.W015" in pooled.stderr and "DISABLE_SERVER_SIDE_CURSORS" in pooled.stderr
    assert direct.returncode == 0 and "sandy.W015" not in direct.stderr
