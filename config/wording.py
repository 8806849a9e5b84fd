"""The few words of the project itself, which has no catalog."""

from django.utils.functional import lazy
from django.utils.translation import get_language


def _in_active_language(**by_language: str) -> str:
    return by_language.get(get_language() or "en", by_language["en"])


worded = lazy(_in_active_language, str)
