"""The one article that holds a site's phone, e-mail, address and hours."""

import re
from collections import Counter
from hashlib import sha256

from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext as _

from sandy_text.markdown import from_text
from sitecontent.importing.items import Draft
from sitecontent.importing.pages.page import HtmlPage
from sitecontent.importing.summaries import plain_text

# A few short lines lose in search to any long article that mentions a phone, unless their questions come with them.
_ASKS_FOR_ANY = ("איך יוצרים איתכם קשר?", "איך אפשר לפנות אליכם?", "מה פרטי הקשר שלכם?")
_ASKS_BY_FORM = (
    (re.compile("@"), ("מה המייל שלכם?", "מה כתובת האימייל של שירות הלקוחות?", "לאיזה דוא״ל כותבים לכם?")),
    (
        re.compile(r"\d:\d\d|24/7|(?<![\d-])\d\d?\s?[-–]\s?\d\d?(?![\d-])"),
        ("מה שעות הפעילות?", "מה שעות הפתיחה?", "מתי אתם פתוחים?", "עד איזו שעה אתם עובדים?"),
    ),
    (
        re.compile(r"\d[\d -]{7}|\*\d{4}|\d{4}\\?\*"),
        ("מה הטלפון שלכם?", "מה מספר הטלפון של שירות הלקוחות?", "לאיזה מספר מתקשרים?", "אפשר לדבר איתכם בטלפון?"),
    ),
)
_ASKS_FOR_ADDRESS = ("מה הכתובת שלכם?", "איפה אתם נמצאים?", "איך מגיעים אליכם?", "מה הכתובת של העסק?")


def contact_lines(page: HtmlPage) -> list[str]:
    with translation.override(settings.LANGUAGE_CODE):  # visitors read them, whatever language the report is in
        return page.contact_details()


def contact_key(site: str) -> str:
    return f"web:contact-details-{sha256(site.encode()).hexdigest()[:8]}"


class Contacts:
    def __init__(self, site: str) -> None:
        self.key = contact_key(site)
        self._at_start: list[str] = []
        self._counts: Counter[str] = Counter()
        self._pages = 0
        self._url = ""

    def note(self, url: str, lines: list[str], *, is_start: bool) -> None:
        if not lines:
            return
        self._pages += 1
        self._counts.update(dict.fromkeys(lines, 1))
        self._url = self._url or url
        if is_start:
            self._at_start, self._url = lines, url

    def article(self) -> Draft | None:
        """What the first page shows, and what most pages repeat. One branch's page does not speak for the site."""
        repeated = [line for line, count in self._counts.items() if count > self._pages / 2]
        if not (lines := list(dict.fromkeys(self._at_start + repeated))):
            return None
        with translation.override(settings.LANGUAGE_CODE):
            return Draft(self.key, _("Contact details"), _body(lines), url=self._url, asks=_asks(lines))


def _body(lines: list[str]) -> str:
    """Lines that share a label become a list under it."""
    by_label: dict[str, dict[str, str]] = {}
    for line in lines:
        label, _colon, value = plain_text(line).partition(": ")
        by_label.setdefault(label if value else line, {})[line] = value
    blocks: list[str] = []
    for label, values in by_label.items():
        if len(values) == 1:
            blocks += values.keys()
        else:
            blocks += [from_text(f"{label}:"), "\n".join(f"- {from_text(value)}" for value in values.values())]
    return "\n\n".join(blocks)


def _asks(lines: list[str]) -> tuple[str, ...]:
    """Only about the details that the site gives."""
    asks = list(_ASKS_FOR_ANY)
    for line in lines:
        asks += next((questions for form, questions in _ASKS_BY_FORM if form.search(line)), _ASKS_FOR_ADDRESS)
    return tuple(dict.fromkeys(asks))
