"""Parses a PDF in a process of its own, which can be stopped and whose memory is capped.

It is a plain subprocess: multiprocessing is refused to Celery's workers, and a fork is unsafe among threads.
"""

import json
import logging
import os
import signal
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path

from sitecontent.importing import files
from sitecontent.models.articles import MAX_BODY_CHARS

from .pdf_text.outcome import Extracted, Limits, Refusal
from .wording import refused

logger = logging.getLogger(__name__)

# The child reads a stranger's file, so it is given none of the site's secrets.
_INHERITED = ("PATH", "LD_LIBRARY_PATH", "PYTHONHOME", "PYTHONDONTWRITEBYTECODE", "SYSTEMROOT")


def extract(data: bytes) -> Extracted:
    limits = Limits(
        pages=files.MAX_PDF_PAGES,
        chars=MAX_BODY_CHARS,
        seconds=files.MAX_PDF_SECONDS,
        page_seconds=files.MAX_PDF_PAGE_SECONDS,
        memory_bytes=files.MAX_PDF_MEMORY_BYTES,
    )
    if b"%PDF-" not in data[:1024]:
        raise refused(Refusal.DAMAGED, limits)
    # As a top-level package, pdf_text starts without Django, which its parents would load.
    command = [sys.executable, "-P", "-m", "pdf_text", json.dumps(asdict(limits))]
    environment = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    environment["PYTHONPATH"] = os.pathsep.join([str(Path(__file__).parent), *filter(None, sys.path)])
    try:
        child = subprocess.run(command, input=data, capture_output=True, env=environment, timeout=limits.seconds)
    except subprocess.TimeoutExpired:
        raise refused(Refusal.TOO_SLOW, limits) from None
    if child.returncode:
        logger.info("The PDF reader ended with %d: %s", child.returncode, child.stderr[-2000:].decode(errors="replace"))
        raise refused(_refusal_for(-child.returncode), limits)
    result = json.loads(child.stdout)
    if "refusal" in result:
        raise refused(Refusal(result["refusal"]), limits)
    return Extracted(**result)


def _refusal_for(signal_number: int) -> Refusal:
    if signal_number in (signal.SIGALRM, signal.SIGXCPU):
        return Refusal.TOO_SLOW
    # PDFium traps or aborts when it is denied memory, and the system kills a process when it has none left.
    is_memory = signal_number in (signal.SIGTRAP, signal.SIGILL, signal.SIGABRT, signal.SIGKILL)
    return Refusal.TOO_HEAVY if is_memory else Refusal.DAMAGED
