"""Scratch PostgreSQL, PgBouncer and Redis servers. Each yields itself with its URL, or raises `Missing`."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import urlsplit

import psycopg

from .processes import HOST, Missing, Server, finish, free_port, listens


@contextmanager
def postgres() -> Iterator[tuple[Server, str]]:
    programs, port = _postgres_programs(), free_port()
    with _folder_without_root() as (folder, options):
        setup = ["--username=sandy", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync"]
        finish([programs / "initdb", "-D", "data", *setup], **options)
        command = [programs / "postgres", "-D", "data", "-h", HOST, "-p", port, "-k", ""]
        url = f"postgres://sandy@{HOST}:{port}/postgres"
        with Server(command, folder / "postgres.log", lambda: _accepts(url), **options) as server:
            yield server, url


@contextmanager
def pgbouncer(database_url: str) -> Iterator[tuple[Server, str]]:
    """In transaction mode."""
    if not (program := shutil.which("pgbouncer") or shutil.which("pgbouncer", path="/usr/sbin")):
        raise Missing("pgbouncer is not installed.")
    port = free_port()
    with _folder_without_root() as (folder, options):
        lines = [
            "[databases]",
            f"postgres = host={HOST} port={urlsplit(database_url).port} user=sandy",
            "[pgbouncer]",
            f"listen_addr = {HOST}",
            f"listen_port = {port}",
            "unix_socket_dir =",
            "auth_type = any",
            "pool_mode = transaction",
            "server_login_retry = 1",  # by default it refuses everyone for 15 seconds after a failure
        ]
        (folder / "pgbouncer.ini").write_text("\n".join(lines) + "\n")
        url = f"postgres://sandy@{HOST}:{port}/postgres"
        with Server([program, "pgbouncer.ini"], folder / "pgbouncer.log", lambda: _accepts(url), **options) as server:
            yield server, url


@contextmanager
def redis() -> Iterator[tuple[Server, str]]:
    if not (program := shutil.which("redis-server")):
        raise Missing("redis-server is not installed.")
    port = free_port()
    command = [program, "--bind", HOST, "--port", port, "--save", ""]
    with (
        TemporaryDirectory(prefix="sandy-bench-") as folder,
        Server(command, Path(folder, "redis.log"), lambda: listens(port)) as server,
    ):
        yield server, f"redis://{HOST}:{port}/0"


@contextmanager
def _folder_without_root() -> Iterator[tuple[Path, dict[str, Any]]]:
    """With the options that run a program there. Neither PostgreSQL nor PgBouncer runs as root."""
    with TemporaryDirectory(prefix="sandy-bench-") as name:
        options: dict[str, Any] = {"cwd": Path(name)}
        if os.geteuid() == 0:
            options["user"] = "nobody"
            shutil.chown(name, "nobody")
        yield Path(name), options


def _postgres_programs() -> Path:
    off_the_path = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True)  # Debian's place
    if not (initdb := shutil.which("initdb") or next(iter(off_the_path), None)):
        raise Missing("PostgreSQL's initdb is not installed.")
    return Path(initdb).resolve().parent


def _accepts(url: str) -> bool:
    try:
        psycopg.connect(url).close()
    except psycopg.OperationalError:
        return False
    return True
