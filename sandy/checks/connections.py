"""Checks on how the project reaches Redis and PostgreSQL."""

import ssl
from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import parse_qsl

from django.core.checks import CheckMessage, Tags, Warning, register
from django.db import DEFAULT_DB_ALIAS, DatabaseError, connection

from sandy.conf import Deployment
from sandy_background import celery_app

from .registration import Problems, sandy_check

# As redis-py and Celery spell it.
VERIFYING = ("required", "optional", "CERT_REQUIRED", "CERT_OPTIONAL", ssl.CERT_REQUIRED, ssl.CERT_OPTIONAL)


@sandy_check()
def _redis_certificates(deployed: Deployment) -> Problems:
    if not _verifies(_tls_options(deployed.redis_url)):
        hint = "Remove ssl_cert_reqs and ssl_check_hostname from it. For a private authority, add ?ssl_ca_certs=FILE."
        yield Warning("REDIS_URL turns off the check of Redis's certificate.", hint, id="sandy.W014")
    elif not all(map(_celery_verifies, _broker_urls())):
        hint = 'Set Celery\'s broker_use_ssl to {"ssl_cert_reqs": "required"}, and turn nothing off in its URL.'
        yield Warning("Celery does not check the certificate of its Redis.", hint, id="sandy.W014")


def _broker_urls() -> list[str]:
    given = celery_app.conf.broker_write_url or ""
    return given.split(";") if isinstance(given, str) else list(given)


def _celery_verifies(url: str) -> bool:
    """Options in the URL replace the setting whole, and with neither Celery checks nothing."""
    if not url.startswith("rediss://"):
        return True
    options = _tls_options(url) or celery_app.conf.broker_use_ssl
    return bool(options) and isinstance(options, Mapping) and _verifies(options)


def _tls_options(url: str) -> dict[str, str]:
    pairs = parse_qsl(url.partition("?")[2]) if url.startswith("rediss://") else []
    return {name: value for name, value in pairs if name.startswith("ssl_")}


def _verifies(options: Mapping[str, object]) -> bool:
    checks_name = str(options.get("ssl_check_hostname")).lower() not in ("false", "f", "no", "n", "0")
    return checks_name and options.get("ssl_cert_reqs", "required") in VERIFYING


@register(Tags.database)
def _pooler(databases: Sequence[str] | None = None, **_: object) -> list[CheckMessage]:
    if DEFAULT_DB_ALIAS not in (databases or ()) or connection.vendor != "postgresql":
        return []
    remedies = _session_state_remedies(connection.settings_dict)
    if not remedies or not _is_behind_a_pooler():
        return []
    message = "The database is behind a pooler such as PgBouncer. In transaction mode, exports and figures will fail."
    hint = f"In the database's settings, {', and '.join(remedies)}. In session mode, silence this check."
    return [Warning(message, hint, id="sandy.W015")]


def _session_state_remedies(database: Mapping[str, Any]) -> list[str]:
    """For each setting that counts on keeping one server connection between transactions."""
    options = database["OPTIONS"]
    remedies = [] if database.get("DISABLE_SERVER_SIDE_CURSORS") else ['add "DISABLE_SERVER_SIDE_CURSORS": True']
    lasting = [name for name in ("prepare_threshold", "assume_role") if options.get(name) is not None]
    return remedies + [f'remove "{name}" from OPTIONS' for name in lasting]


def _is_behind_a_pooler() -> bool:
    """A pooler greets its client with a process id of its own making."""
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_backend_pid()")
            return bool(cursor.fetchone()[0] != connection.connection.info.backend_pid)
    except DatabaseError:  # whatever needs the database next will say why
        return False
