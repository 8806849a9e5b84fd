"""Child processes on loopback, which end with the `with` block that started them."""

import os
import signal
import socket
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Self

import psutil

HOST = "127.0.0.1"
ROOT = Path(__file__).resolve().parents[2]
# Nothing else is inherited, so no child sees the developer's own keys, databases or proxies.
ENVIRONMENT = {"PATH": os.environ.get("PATH", os.defpath), "PYTHONPATH": str(ROOT), "PYTHONUTF8": "1", "LC_ALL": "C"}


class Missing(Exception):
    """A program that the benchmark needs is not installed."""


class Failed(Exception):
    """The benchmark has no figure worth printing."""


def free_port() -> int:
    with socket.create_server((HOST, 0)) as listener:
        return listener.getsockname()[1]


def holds_within(seconds: float, condition: Callable[[], object]) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.1)
    return True


def finish(command: Sequence[object], **options: Any) -> str:
    """Runs a command to its end, and returns its output."""
    words = [str(word) for word in command]
    done = subprocess.run(words, capture_output=True, encoding="utf-8", **{"env": ENVIRONMENT} | options)
    if done.returncode:
        raise Failed(f"{' '.join(words)}\n{done.stderr}")
    return done.stdout


class Server:
    """A process, with its children, that can be stopped, killed, frozen and started again."""

    def __init__(self, command: Sequence[object], log: Path, is_ready: Callable[[], object], **options: Any) -> None:
        self.command, self.log, self.is_ready = [str(word) for word in command], log, is_ready
        self.options = {"env": ENVIRONMENT, "cwd": log.parent} | options
        self._frozen: list[psutil.Process] = []

    def __enter__(self) -> Self:
        try:
            self.start()
        except BaseException:
            self.stop()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def start(self) -> None:
        with self.log.open("a") as output:
            self.process = subprocess.Popen(self.command, stdout=output, stderr=output, **self.options)
        if not holds_within(120, lambda: self._has_ended() or self.is_ready()) or self._has_ended():
            raise Failed(f"{self.log.stem} did not start:\n{self.log.read_text(errors='replace')}")

    def stop(self) -> None:
        self.thaw()
        self.process.send_signal(signal.SIGINT)  # PostgreSQL would wait for its clients on SIGTERM
        try:
            self.process.wait(20)
        except subprocess.TimeoutExpired:
            self.kill()

    def kill(self) -> None:
        self.freeze()  # so that it starts no child meanwhile
        family, self._frozen = self._frozen, []
        _signal(family, signal.SIGKILL)
        self.process.wait()
        holds_within(20, lambda: not any(map(_is_alive, family)))

    def freeze(self) -> None:
        parent = psutil.Process(self.process.pid)
        parent.suspend()
        self._frozen = [parent, *parent.children(recursive=True)]
        _signal(self._frozen, signal.SIGSTOP)

    def thaw(self) -> None:
        _signal(self._frozen, signal.SIGCONT)
        self._frozen = []

    def _has_ended(self) -> bool:
        return self.process.poll() is not None


@contextmanager
def serving(command: Sequence[object], port: int, log: Path, **options: Any) -> Iterator[int]:
    """Yields the server's process id, once it listens on `port`."""
    with Server(command, log, lambda: listens(port), **options) as server:
        yield server.process.pid


def _signal(processes: Sequence[psutil.Process], number: int) -> None:
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.send_signal(number)


def _is_alive(process: psutil.Process) -> bool:
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0
