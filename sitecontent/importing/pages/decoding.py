"""A fetched document's bytes as text."""

from w3lib.encoding import html_to_unicode

# The library weighs its guess for an undeclared encoding by the country in the URL.
_AS_IF_FROM = "https://example.co.il/"


def text_of(data: bytes, content_type: str = "") -> str:
    return encoding_and_text(data, content_type)[1]


def encoding_and_text(data: bytes, content_type: str = "") -> tuple[str, str]:
    """Decodes as a browser does: by the byte-order mark, the header, then the document's own declaration."""
    return html_to_unicode(content_type, data, url=_AS_IF_FROM)
