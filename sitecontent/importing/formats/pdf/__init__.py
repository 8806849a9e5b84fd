"""A PDF as one article."""

from .reader import read_pdf

__all__ = ["read_pdf"]
