"""The ways in which a file says that an article is not for the public."""

import re
from collections.abc import Mapping
from functools import lru_cache

from django.utils.translation import gettext as _


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split(", "))


_YES = _words("true, yes, y, 1, v, ✓, ✔, כן, אמת")
_NO = _words("false, no, n, 0, לא, שקר")
_PUBLIC = _words(
    "published, publish, public, live, active, visible, approved, "
    "מפורסם, מפורסמת, פורסם, פורסמה, פעיל, פעילה, ציבורי, ציבורית, גלוי, גלויה, מאושר, מאושרת"
)
_PRIVATE = _words(
    "draft, auto draft, private, hidden, internal, confidential, protected, unlisted, unpublished, not published, "
    "archived, archive, trash, deleted, inactive, disabled, pending, pending review, review, in review, "
    "under review, scheduled, future, wip, in progress, "
    "טיוטה, טיוטא, מוסתר, מוסתרת, פרטי, פרטית, פנימי, פנימית, חסוי, חסויה, סודי, ארכיון, בארכיון, נמחק, מבוטל, "
    "לא פעיל, לא פעילה, לא מפורסם, לא פורסם, טרם פורסם, לא לפרסום, לא לפרסם, ממתין, ממתין לאישור, בבדיקה, "
    "בעריכה, בהכנה, מתוזמן"
)

# Fields in which anything but a no keeps the article private.
_DRAFT_FIELDS = _words("draft, hidden, private, unpublished, טיוטה, טיוטא, מוסתר, מוסתרת, לא לפרסום")
# Fields that only a yes makes a mark, since they may as well hold a staff note or a private customer's price.
_PRIVATE_FIELDS = _words("internal, archived, deleted, unlisted, hide, confidential, פרטי, פנימי, חסוי, הסתר, ארכיון")
_PUBLIC_FIELDS = _words(
    "published, publish, public, visible, active, מפורסם, פורסם, לפרסום, לפרסם, פרסום, ציבורי, גלוי, פעיל"
)
_STATUS_FIELDS = _words(
    "status, state, visibility, post status, publish status, publication status, סטטוס, סטאטוס, מצב, נראות, "
    "סטטוס פרסום, מצב פרסום"
)
_FIELDS = _DRAFT_FIELDS | _PRIVATE_FIELDS | _PUBLIC_FIELDS | _STATUS_FIELDS


def is_mark(field: str) -> bool:
    return _field_name(field) in _FIELDS


def read_marks(row: Mapping[str, object]) -> tuple[bool, list[str]]:
    """Whether the row may be published, and notes that say why not, or which status was not understood."""
    notes = []
    for field, value in row.items():
        name = _field_name(field)
        if name not in _FIELDS or value in (None, "", [], {}):
            continue
        mark = {"mark": f"{field}: {str(value)[:50]}"}
        if _keeps_private(name, value):
            return False, [_("It is marked “%(mark)s”, so it is unpublished.") % mark]
        if name in _STATUS_FIELDS and isinstance(value, str) and truth_of(value, blank=True) is None:
            notes.append(_("“%(mark)s” is not a known draft mark, so it was ignored.") % mark)
    return True, notes


def truth_of(value: object, *, blank: bool) -> bool | None:
    """Whether the value says "published". None if it says neither that nor the opposite."""
    if isinstance(value, list | dict):
        return None
    word = _word(value)
    if word in _YES or word in _PUBLIC:
        return True
    if word in _NO or word in _PRIVATE:
        return False
    return None if word else blank


def _keeps_private(name: str, value: object) -> bool:
    if isinstance(value, list):
        return any(_keeps_private(name, each) for each in value if not isinstance(each, list))
    word = _word(value)
    if name in _DRAFT_FIELDS:
        return bool(word) and word not in _NO and word not in _PUBLIC
    if name in _PRIVATE_FIELDS:
        return word in _YES or word in _PRIVATE or word == "x"
    if name in _STATUS_FIELDS and type(value) is int:  # some other system's code
        return False
    return word in _NO or word in _PRIVATE


def _word(value: object) -> str:
    text = re.sub("[\u200e\u200f\ufe0f]", "", str(value)[:100].lower())
    return " ".join(re.sub(r"(?<=\w)[-_](?=\w)", " ", text).split())


@lru_cache(maxsize=256)
def _field_name(field: str) -> str:
    """`isDraft`, `is_draft` and `Draft?` are all `draft`."""
    spaced = re.sub("(?<=[a-z])(?=[A-Z])", " ", field[:100].partition("(")[0])
    name = " ".join(re.findall(r"[^\W_]+", spaced.lower()))
    return re.sub("^(is ?|האם )", "", name)
