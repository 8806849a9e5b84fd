"""A folder or a ZIP of files, with any ZIPs inside. A file that cannot be read is named and skipped."""

import os
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO
from zipfile import ZipFile

from django.utils.translation import gettext as _

from . import files
from .archives import Entry, entries_of, is_clutter, open_zip
from .formats import format_of
from .items import Item, Skipped, SourceError


def read_folder(root: Path) -> Iterator[Item]:
    names: list[str] = []
    failures: list[OSError] = []
    for folder, subfolders, filenames in os.walk(root, onerror=failures.append):
        subfolders[:] = [name for name in subfolders if not is_clutter(name)]
        links = [name for name in subfolders if Path(folder, name).is_symlink()]
        found = (Path(folder, name) for name in filenames + links if not is_clutter(name))
        names += (path.relative_to(root).as_posix() for path in found)
        files.check_files(len(names))
    entries = [Entry(name, partial(_open_plain_file, root / name)) for name in names]
    _Totals(count=len(entries)).add_inner_zips(entries, depth=1)
    for failure in failures:
        yield Skipped(str(failure.filename), str(files.unreadable(failure)))
    yield from _read_entries(entries, depth=1)


def read_zip(path: Path) -> Iterator[Item]:
    with open_zip(Entry(path.name, partial(_open_file, path))) as archive:
        _Totals().add(archive, depth=1)
        yield from _read_entries(entries_of(archive), depth=2)


@dataclass
class _Totals:
    """Counts the whole source against the limits, before any of it is read."""

    count: int = 0
    unpacked: int = 0

    def add(self, archive: ZipFile, depth: int) -> None:
        self.count += len(archive.infolist())
        self.unpacked += sum(member.file_size for member in archive.infolist())
        files.check_files(self.count)
        files.check_unpacked(self.unpacked, files.MAX_UNPACKED_BYTES)
        self.add_inner_zips(entries_of(archive), depth + 1)

    def add_inner_zips(self, entries: list[Entry], depth: int) -> None:
        for entry in entries:
            if not entry.is_zip or depth > files.MAX_ZIP_DEPTH:
                continue
            with ExitStack() as stack:
                try:
                    archive = stack.enter_context(open_zip(entry))
                except SourceError:  # it is reported in its turn
                    continue
                self.add(archive, depth)


def _read_entries(entries: list[Entry], depth: int) -> Iterator[Item]:
    """`depth` is that of a ZIP among them. ZIPs come last, so that a folder wins over an old copy of itself."""
    for entry in sorted(entries, key=lambda entry: (entry.is_zip, entry.name)):
        try:
            if entry.is_zip:
                yield from _read_inner_zip(entry, depth)
            else:
                file_format = format_of(entry.name)
                yield from file_format.read(entry.read(file_format.max_bytes), entry.name)
        except SourceError as error:
            yield Skipped(entry.name, str(error))


def _read_inner_zip(entry: Entry, depth: int) -> Iterator[Item]:
    if depth > files.MAX_ZIP_DEPTH:
        message = _("ZIPs inside each other are read only %(limit)d deep. Unpack it first.")
        raise SourceError(message % {"limit": files.MAX_ZIP_DEPTH})
    with open_zip(entry) as archive:
        yield from _read_entries(entries_of(archive, entry.folder), depth + 1)


def _open_plain_file(path: Path, limit: int) -> IO[bytes]:
    if path.is_symlink() or not path.is_file():  # a link could publish a file from outside the folder
        raise SourceError(_("It is a link or a device, not a file."))
    return _open_file(path, limit)


def _open_file(path: Path, limit: int) -> IO[bytes]:
    try:
        files.check_size(path.stat().st_size, limit)
        return path.open("rb")
    except OSError as error:
        raise files.unreadable(error) from error
