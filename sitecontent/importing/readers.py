"""Picks the reader for a source."""

import os
import re
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

from django.utils.translation import gettext as _

from .files import read_bytes, unreadable
from .folders import read_folder, read_zip
from .formats import format_of
from .items import AllOrNothing, Draft, Item, SourceError
from .reconciling.source_names import shown_name, storable_name
from .web.options import GivenOptions
from .web.site_reader import read_site


def read_source(
    source: str, *, trusted: bool, dry_run: bool = False, name: str = "", options: GivenOptions | None = None
) -> Iterable[Item]:
    """Only a `trusted` source, one from the command line, may be a path or a URL with a private IP.

    `name` says which source a file is a version of, in place of its path. `options` are for a site.
    A source that cannot be imported raises SourceError, here or while it is read.
    """
    if is_address(source):
        return read_site(source, allow_private=trusted, dry_run=dry_run, options=options)
    if not trusted or not source.strip() or re.match(r"[a-z]{2,20}://", source, re.IGNORECASE):
        raise SourceError(_("Enter a full address that starts with http:// or https://."))
    return read_path(Path(source), source=name)


def is_address(source: str) -> bool:
    return bool(re.match(r"https?://", source, re.IGNORECASE))


def read_path(path: Path, name: str = "", *, source: str = "") -> Iterable[Item]:
    """`name` is what the file was called, if it has since been stored under another name."""
    read_as, is_guessed = name or path.name, bool(name and not source)
    if source:  # a new version of a file takes over the keys that were made from the old name
        read_as = Path(shown_name(source)).stem + Path(read_as).suffix
    source = storable_name(source or name or os.path.normpath(path.absolute()))  # not resolved: a deploy moves links
    items = _read(path, read_as)
    stamped = partial(replace, source=source, is_source_guessed=is_guessed)
    if isinstance(items, AllOrNothing):
        return AllOrNothing(map(stamped, items))
    return (stamped(item) if isinstance(item, Draft) else item for item in items)


def _read(path: Path, name: str) -> Iterable[Item]:
    try:
        if path.is_dir():
            return read_folder(path)
        path.stat()
    except OSError as error:
        raise unreadable(error) from error
    if name.lower().endswith(".zip"):
        return read_zip(path)
    # A pipe has no suffix to go by.
    file_format = format_of(".jsonl" if Path(name).suffix.lower() in ("", ".json") else name)
    return file_format.read(read_bytes(path, file_format.max_bytes), name)
