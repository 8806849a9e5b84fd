"""Sandy in a host's process, on real servers: the host's lifespan, and when her jobs start."""

import socket
import subprocess
import sys
from contextlib import contextmanager
from datetime import timedelta
from types import SimpleNamespace

import httpx2
import pytest
from django.utils import timezone

from sandy.models import Conversation, Exchange, JobRecord
from tests.support.processes import child_environment
from tests.support.waiting import PATIENCE_SECONDS, listens, wait_until

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.slow]

UVICORN = "uvicorn --host 127.0.0.1 --port PORT tests.scheduling.hosts"
DAPHNE = "daphne --bind 127.0.0.1 --port PORT tests.scheduling.hosts"


@pytest.fixture
def serve(tmp_path):
    """Runs `python -m COMMAND` until it listens or ends. Leaving the block stops it as a deploy would."""

    @contextmanager
    def running(command, **variables):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        arguments = [sys.executable, "-m", *command.replace("PORT", str(port)).split()]
        environment = child_environment(REDIS_URL="", **variables)  # with a broker, the jobs would wait for beat
        log = tmp_path / "server.log"
        with (
            log.open("w") as output,
            subprocess.Popen(arguments, env=environment, stdout=output, stderr=output) as process,
            httpx2.Client(base_url=f"http://127.0.0.1:{port}", timeout=PATIENCE_SECONDS, trust_env=False) as http,
        ):
            try:
                wait_until(lambda: process.poll() is not None or listens(port))
                yield SimpleNamespace(get=http.get, process=process, output=log.read_text)
                process.terminate()
                process.wait(PATIENCE_SECONDS)
            finally:
                process.kill()

    return running


def a_job_ran():
    return JobRecord.objects.filter(result="succeeded").exists()


@pytest.mark.parametrize("host", ["starlette", "router"])
def test_the_host_starts_and_stops_with_its_state_and_its_collector_untouched(serve, host):
    with serve(f"{UVICORN}:{host}") as server:
        wait_until(a_job_ran)
        assert server.get("/sandy/api/config").status_code == 200
        assert server.get("/report").json() == {"state": {"pool": "open"}, "frozen": 0, "timers": 1}
        assert "host: shutdown" not in server.output()
    assert "host: shutdown" in server.output() and "Application shutdown complete" in server.output()


@pytest.mark.parametrize("host", ["starlette", "router"])
def test_a_host_that_fails_to_start_stops_the_server_before_any_job(serve, host):
    with serve(f"{UVICORN}:{host}", FAIL_AT="startup") as server:
        assert server.process.poll()
    assert "The host broke at startup." in server.output() and "Application startup failed" in server.output()
    assert not JobRecord.objects.exists()


@pytest.mark.parametrize(
    ("host", "moment"), [("starlette", "shutdown"), ("router", "shutdown"), ("router", "after startup")]
)
def test_a_hosts_later_failure_is_reported_as_a_failed_shutdown(serve, host, moment):
    with serve(f"{UVICORN}:{host}", FAIL_AT=moment) as server:
        assert server.get("/sandy/api/config").status_code == 200
        assert (f"The host broke at {moment}." in server.output()) == (moment == "after startup")
    assert f"The host broke at {moment}." in server.output() and "Application shutdown failed" in server.output()


def test_the_bundled_site_freezes_its_own_collector(serve):
    with serve(f"{UVICORN}:bundled") as server:
        assert server.get("/report").json()["frozen"] > 0


def test_django_declining_lifespan_is_silent(serve):
    with serve(f"{UVICORN}:plain --lifespan on") as server:
        wait_until(a_job_ran)
    assert "Application shutdown complete" in server.output()
    assert "ValueError" not in server.output() and "ERROR" not in server.output()


@pytest.mark.parametrize(
    "command",
    [f"{DAPHNE}:plain", f"{UVICORN}:django", f"{UVICORN}:wsgi --interface wsgi"],
    ids=["daphne", "no with_sandy", "wsgi"],
)
def test_with_no_lifespan_and_no_beat_old_messages_are_still_erased(serve, command):
    long_ago = timezone.now() - timedelta(days=1000)
    conversation = Conversation.objects.create()
    Exchange.objects.create(conversation=conversation, question="old", outcome="answered", asked_at=long_ago)
    JobRecord.objects.create(name="erase_old_text", due_at=long_ago)
    with serve(command) as server:
        assert server.get("/sandy/api/config").status_code == 200
        wait_until(lambda: Exchange.objects.get().question == "")


def test_many_requests_start_one_timer(serve):
    with serve(f"{DAPHNE}:starlette") as server:
        assert {server.get("/sandy/api/config").status_code for _ in range(5)} == {200}
        assert server.get("/report").json()["timers"] == 1


REQUEST = "app(RequestFactory(**HOST).get('/sandy/widget.js').environ, lambda *_: None)"


@pytest.mark.parametrize(
    ("runner", "script", "starts"),
    [
        (["-c"], REQUEST, True),
        (["-c"], "Client(**HOST).get('/sandy/widget.js')", False),
        (["-c"], f"setup_test_environment(); {REQUEST}", False),  # as a live-server test does
        (["manage.py", "shell", "-v0", "-c"], REQUEST, False),
    ],
    ids=["a server", "the test client", "a test run", "a management command"],
)
def test_only_a_real_server_starts_the_jobs(runner, script, starts):
    program = (
        "import threading; from django.core.wsgi import get_wsgi_application; app = get_wsgi_application()\n"
        "from django.test import Client, RequestFactory; from django.test.utils import setup_test_environment\n"
        f"HOST = {{'HTTP_HOST': 'localhost'}}; {script}\n"
        "print('sandy-timer' in [thread.name for thread in threading.enumerate()])"
    )
    ran = subprocess.run([sys.executable, *runner, program], env=child_environment(), capture_output=True, text=True)
    assert ran.stdout.strip() == str(starts), ran.stderr
