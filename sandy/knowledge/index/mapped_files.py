"""Watches the files that an open index has mapped into memory.

Reading a mapped file past its end kills the process with SIGBUS, so one that was cut short must be noticed first.
"""

import os
import weakref
from contextlib import suppress
from enum import IntEnum
from pathlib import Path


class Condition(IntEnum):
    STORED = 0
    UNSTORED = 1  # safe to read, but the next process will not find it
    DAMAGED = 2


class MappedFile:
    """Held open, since its path may come to name another file, or none, while it is still mapped."""

    def __init__(self, path: Path) -> None:
        self._descriptor = os.open(path, os.O_RDONLY)
        weakref.finalize(self, os.close, self._descriptor)
        self._size = os.fstat(self._descriptor).st_size

    def condition(self) -> Condition:
        try:
            now = os.fstat(self._descriptor)
        except OSError:
            return Condition.DAMAGED
        if now.st_size < self._size:
            return Condition.DAMAGED
        return Condition.STORED if now.st_nlink else Condition.UNSTORED


# Successive snapshots share most of their files, and so need only one descriptor for each.
_watched: weakref.WeakValueDictionary[tuple[int, int, int], MappedFile] = weakref.WeakValueDictionary()


def watch(folder: Path) -> list[MappedFile]:
    """The segments' files, which are written once. The rest are read whole, and never mapped."""
    files = []
    for path in folder.glob("[!.]*"):
        if path.suffix != ".json":
            with suppress(FileNotFoundError):  # another process merged it away
                found = path.stat()
                identity = (found.st_dev, found.st_ino, found.st_size)
                file = _watched[identity] = _watched.get(identity) or MappedFile(path)
                files.append(file)
    return files
