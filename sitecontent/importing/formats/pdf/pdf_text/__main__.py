"""Takes the limits as an argument and a PDF on standard input, and prints the outcome as JSON."""

import json
import logging
import resource
import signal
import sys
from contextlib import suppress
from dataclasses import asdict

from .document import extract
from .outcome import Limits, Refusal, Refused


def main() -> None:
    limits = Limits(**json.loads(sys.argv[1]))
    logging.disable()  # a damaged file can make the parser warn without end
    # The limit on CPU ends a child whose parent was killed.
    caps = {resource.RLIMIT_AS: limits.memory_bytes, resource.RLIMIT_CPU: limits.seconds, resource.RLIMIT_CORE: 0}
    for kind, cap in caps.items():
        with suppress(ValueError, OSError):  # the limit is lower already, or the system has none
            resource.setrlimit(kind, (cap, cap))
    signal.signal(signal.SIGALRM, signal.SIG_DFL)  # it ends the process even inside a C library

    def allow_time() -> None:
        signal.alarm(limits.page_seconds)

    try:
        allow_time()
        outcome = asdict(extract(sys.stdin.buffer.read(), limits, allow_time))
    except Refused as refused:
        outcome = {"refusal": refused.refusal}
    except MemoryError:
        outcome = {"refusal": Refusal.TOO_HEAVY}
    json.dump(outcome, sys.stdout)


if __name__ == "__main__":
    main()
