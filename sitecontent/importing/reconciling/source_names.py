"""What a file, folder or ZIP is known by."""

import re
import unicodedata
from pathlib import PurePath

from sitecontent.text import normalise_text

MAX_CHARS = 500
# What browsers and file managers add to a second copy.
_COPY_MARKS = re.compile(r"^(?:copy of|עותק של) |(?: ?\(\d{1,3}\)| -? ?(?:copy|עותק)(?: \d{1,3})?)+$", re.IGNORECASE)
_SUFFIX = re.compile(r"\.[a-z]{2,8}$", re.IGNORECASE)
_DIRECTION_MARKS = dict.fromkeys((0x200E, 0x200F))  # Hebrew Windows puts them in a copy's name


def storable_name(source: str) -> str:
    return unicodedata.normalize("NFC", normalise_text(source)).strip()[-MAX_CHARS:]


def shown_name(source: str) -> str:
    return PurePath(source).name or source


def family_of(source: str) -> str:
    """The same for a folder and its ZIP, a file that was moved, and a second download of it."""
    return without_copy_marks(_SUFFIX.sub("", shown_name(source))).casefold()


def without_copy_marks(name: str) -> str:
    return _COPY_MARKS.sub("", name.translate(_DIRECTION_MARKS))
