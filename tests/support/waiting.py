import socket
import time
from contextlib import suppress

# Only a failing test waits this long. It is under pytest's own timeout, so that the failure names the wait.
PATIENCE_SECONDS = 120


def wait_until(condition):
    """Returns the condition's first true value."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.02)
    return result


def listens(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True
