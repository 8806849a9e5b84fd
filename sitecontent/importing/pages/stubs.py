"""Pages that only stand in for another: a redirect, or word that the page is missing."""

import re

from lxml import html

_REFRESH = re.compile(r"\s*[\d.]+\s*[;,]\s*(?:url\s*=\s*)?['\"]?([^'\"]+)", re.IGNORECASE)
_MISSING = re.compile(r"\b404\b|page not found|(הדף|העמוד) לא נמצא", re.IGNORECASE)


def redirect_of(tree: html.HtmlElement) -> str | None:
    for each in tree.iter("meta"):
        if each.get("http-equiv", "").lower() == "refresh" and (found := _REFRESH.match(each.get("content", ""))):
            return found[1].strip()
    return None


def says_not_found(tree: html.HtmlElement) -> bool:
    return len(tree.text_content()) < 1000 and any(
        _MISSING.search(each.text_content()) for each in tree.iter("title", "h1")
    )
