"""The warning about synonym lines that do not do what their writer meant. They are saved all the same."""

from collections.abc import Iterable

from django.utils.html import format_html
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from sandy.core.retrieval.synonyms import is_malformed

from .config_form import StaffConfigForm

NAMED_LINES = 5


def warning(lines: Iterable[str]) -> str:
    named = [f"“{Truncator(line).chars(60)}”" for line in lines if is_malformed(line)][:NAMED_LINES]
    text = _("A line of synonyms needs two or more words or phrases, with commas between them. Check: %(lines)s")
    return text % {"lines": " · ".join(named)} if named else ""


def add_note(form: StaffConfigForm) -> None:
    if text := warning(form.live.synonyms):
        field = form["synonyms"]
        field.help_text = format_html('{}<p class="sandy-notice">{}</p>', field.help_text, text)
