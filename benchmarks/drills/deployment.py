"""The sample site as production runs it: PostgreSQL, Redis, a Celery worker with beat, and two web processes."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import psycopg

from benchmarks.harness import services
from benchmarks.harness.model import loopback_model
from benchmarks.harness.processes import ENVIRONMENT, HOST, Server, free_port
from benchmarks.harness.site import Site

MODEL = "claude-haiku-4-5"


@dataclass(frozen=True, kw_only=True)
class Deployment:
    site: Site
    postgres: Server
    redis: Server
    worker: Server
    webs: dict[str, Server]  # by URL
    folder: Path
    database_url: str  # PostgreSQL's own, also behind PgBouncer
    redis_url: str
    model_url: str

    def sql(self, statement: str, *values: object) -> list[Any]:
        with psycopg.connect(self.database_url, autocommit=True) as database:
            cursor = database.execute(statement, values)
            return cursor.fetchall() if cursor.description else []


@contextmanager
def deployed(*, behind_pgbouncer: bool, email_url: str = "dummymail://") -> Iterator[Deployment]:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory(prefix="sandy-drills-")))
        model_url = stack.enter_context(loopback_model())
        redis, redis_url = stack.enter_context(services.redis())
        postgres, database_url = stack.enter_context(services.postgres())
        sites_database = stack.enter_context(services.pgbouncer(database_url))[1] if behind_pgbouncer else database_url
        ports = {f"http://{HOST}:{port}": port for port in (free_port(), free_port())}
        variables = {
            "DJANGO_SETTINGS_MODULE": f"{__package__}.settings",
            "DATABASE_URL": sites_database,
            "REDIS_URL": redis_url,
            "EMAIL_URL": email_url,
            "SANDY_DATA_DIR": str(folder),
            "SANDY_SITE_URL": next(iter(ports)),
            "SANDY_ANTHROPIC_BASE_URL": model_url,
            "SANDY_ANTHROPIC_API_KEY": "loopback",
        }
        site = Site(url=variables["SANDY_SITE_URL"], folder=folder, environment=ENVIRONMENT | variables)
        site.fill(f"model={MODEL}")
        celery = [sys.executable, "-m", "celery", "--app", "config", "worker", "--beat", "--concurrency", 2]
        # It starts beside the web processes. The drills wait for its first job.
        worker = Server(celery, folder / "worker.log", lambda: True, env=site.environment)
        yield Deployment(
            site=site,
            postgres=postgres,
            redis=redis,
            worker=stack.enter_context(worker),
            webs={url: stack.enter_context(site.web_server(port)) for url, port in ports.items()},
            folder=folder,
            database_url=database_url,
            redis_url=redis_url,
            model_url=model_url,
        )
