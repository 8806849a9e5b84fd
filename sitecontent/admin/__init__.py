"""Importing a screen registers it with Django's admin."""

from . import article_screen, web_source_screen  # noqa: F401
from .imports import screen  # noqa: F401
