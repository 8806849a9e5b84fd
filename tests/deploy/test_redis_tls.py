"""Every client of a real TLS redis-server, whose certificate comes from an authority of the test's own."""

import json
import shutil
import socket
import subprocess

import pytest

from tests.support.waiting import listens, wait_until

from .running import python

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not all(map(shutil.which, ("redis-server", "openssl"))), reason="needs Redis and openssl"),
]

NEW_KEY = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes"
CERTIFICATES = (
    f"{NEW_KEY} -keyout ca.key -out ca.pem -subj /CN=authority -addext keyUsage=keyCertSign",
    f"{NEW_KEY} -keyout redis.key -out redis.pem -subj /CN=redis -CA ca.pem -CAkey ca.key"
    " -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE",
)
EACH_CLIENT = """
import json
from django.core.cache import cache
from config.celery import app
from sandy.spend.ceilings.counters import _connect
from sandy.conf import deployment

clients = {
    "sender": lambda: app.connection_for_write().channel().client.ping(),
    "worker": lambda: app.connection_for_read().channel().client.ping(),
    "cache": lambda: cache.set("key", 1),
    "counters": lambda: _connect(deployment().redis_url).ping(),
}
results = {}
for name, use in clients.items():
    try:
        use()
        results[name] = "connected"
    except Exception as error:
        results[name] = "refused" if "CERTIFICATE_VERIFY_FAILED" in str(error) else repr(error)
print(json.dumps(results))
"""


@pytest.fixture
def tls_port(tmp_path):
    for command in CERTIFICATES:
        subprocess.run(command.split(), cwd=tmp_path, check=True, capture_output=True)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    tls = f"--tls-port {port} --tls-cert-file redis.pem --tls-key-file redis.key --tls-auth-clients no"
    command = ["redis-server", "--bind", "127.0.0.1", "--port", "0", "--save", "", *tls.split()]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.DEVNULL) as process:
        try:
            wait_until(lambda: listens(port))
            yield port
        finally:
            process.kill()


@pytest.mark.parametrize(
    ("url", "variables", "expected"),
    [
        ("rediss://127.0.0.1:{port}/0", {}, "refused"),
        ("rediss://127.0.0.1:{port}/0", {"SSL_CERT_FILE": "ca.pem"}, "connected"),
        ("rediss://127.0.0.1:{port}/0?ssl_ca_certs=ca.pem", {}, "connected"),
        ("rediss://localhost:{port}/0?ssl_ca_certs=ca.pem", {}, "refused"),
    ],
    ids=["unknown authority", "the system's authority", "a named authority", "another name"],
)
def test_every_client_checks_the_certificate(tls_port, tmp_path, url, variables, expected):
    shell = ("-m", "django", "shell", "--settings", "config.settings", "--no-imports", "-c", EACH_CLIENT)

    result = python(tmp_path, *shell, REDIS_URL=url.format(port=tls_port), **variables)

    assert result.returncode == 0, result.stderr
    assert json.loads(result.stdout) == dict.fromkeys(["sender", "worker", "cache", "counters"], expected)
