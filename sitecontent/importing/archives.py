"""The files in a ZIP."""

import shutil
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from io import BytesIO
from tempfile import TemporaryFile
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipExtFile, ZipFile, ZipInfo

from django.utils.translation import gettext as _

from . import files
from .items import SourceError

_CLUTTER = ("__macosx", "thumbs.db", "desktop.ini", "node_modules")
_ENCRYPTED, _UTF_8_NAME = 0x1, 0x800
# macOS writes UTF-8 without saying so. Hebrew Windows writes its DOS code page, and some programs its other one.
_NAME_ENCODINGS = ("utf-8", "cp862", "cp1255")
_ZIP_ERRORS = (BadZipFile, zlib.error, EOFError, NotImplementedError, OSError, ValueError)


@dataclass(frozen=True, slots=True)
class Entry:
    """A file in a folder or a ZIP."""

    name: str
    open: Callable[[int], IO[bytes]]  # takes the limit on its size
    is_alone: bool = False  # all that its ZIP holds

    @property
    def is_zip(self) -> bool:
        return self.name.lower().endswith(".zip")

    @property
    def folder(self) -> str:
        """What a ZIP's files are named under. One that is only wrapped in another adds nothing: exports rename it."""
        if self.is_alone:
            return "".join(self.name.rpartition("/")[:2])
        return f"{self.name[: -len('.zip')]}/"

    def read(self, limit: int) -> bytes:
        try:
            with self.open(limit) as file:
                data = BytesIO()
                shutil.copyfileobj(file, data)  # in pieces, or zipfile would unpack more than a false header declares
                return data.getvalue()
        except _ZIP_ERRORS as error:
            raise SourceError(_("It is damaged.")) from error


@contextmanager
def open_zip(entry: Entry) -> Iterator[ZipFile]:
    with ExitStack() as stack:
        try:
            file = stack.enter_context(entry.open(files.MAX_FILE_BYTES))
            if isinstance(file, ZipExtFile):  # every step back in a packed file would unpack it from its start
                packed, file = file, stack.enter_context(TemporaryFile())
                shutil.copyfileobj(packed, file)
            archive = stack.enter_context(ZipFile(file))
        except _ZIP_ERRORS as error:
            raise SourceError(_("It is not a ZIP file, or it is damaged.")) from error
        yield archive


def entries_of(archive: ZipFile, folder: str = "") -> list[Entry]:
    named = ((_name_of(member), member) for member in archive.infolist())
    members = [(name, member) for name, member in named if _is_content(name)]
    wrapper = _wrapper([name for name, _member in members])
    return [
        Entry(folder + name.removeprefix(wrapper), partial(_open_member, archive, member), is_alone=len(members) == 1)
        for name, member in members
    ]


def _open_member(archive: ZipFile, member: ZipInfo, limit: int) -> IO[bytes]:
    files.check_size(member.file_size, limit)
    if member.flag_bits & _ENCRYPTED:
        raise SourceError(_("It is protected by a password."))
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # zipfile unpacks the others with no bound
        raise SourceError(_("It is packed in an unsupported way. Make the ZIP again with ordinary compression."))
    return archive.open(member)


def _name_of(member: ZipInfo) -> str:
    name = member.filename
    if not name.isascii() and not member.flag_bits & _UTF_8_NAME and member.orig_filename == name:
        name = files.decode(name.encode("cp437"), _NAME_ENCODINGS)  # zipfile assumed cp437
    return name.replace("\\", "/").removeprefix("./")


def _is_content(name: str) -> bool:
    return not name.endswith("/") and not any(part != ".." and is_clutter(part) for part in name.split("/"))


def is_clutter(name: str) -> bool:
    """What systems and programs leave in a folder, such as Word's lock files."""
    return name.startswith((".", "~$")) or name.lower() in _CLUTTER


def _wrapper(names: list[str]) -> str:
    """The one folder that holds everything. It stays out of the keys, so that a ZIP updates what its folder made."""
    first = f"{names[0].partition('/')[0]}/" if names else ""
    return first if all(name.startswith(first) for name in names) else ""
