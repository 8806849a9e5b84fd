"""A Word document. Its XML is rewritten to say plainly what a reader sees, and mammoth converts that."""

from .reader import read_docx

__all__ = ["read_docx"]
