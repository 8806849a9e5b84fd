"""Links from one imported file to another, pointed at the other's article."""

import posixpath
import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import replace
from urllib.parse import unquote

from django.utils.translation import gettext as _

from sitecontent.importing.items import Draft
from sitecontent.text import slug_of

_TARGET = r"(?:<[^<>\n]{1,1000}>|(?:[^\s()<>]|\([^\s()]{0,100}\)){1,1000})"
_CODE_OR_LINK = re.compile(
    r"^ {0,3}(?P<fence>```|~~~)(?s:.*?)(?:^ {0,3}(?P=fence)|\Z)|`[^`\n]{1,1000}`"
    rf"|(?P<image>!?)\[(?P<text>(?:\\.|[^\[\]\\\n]){{0,500}})\]\((?P<inline>{_TARGET})(?: \"[^\"\n]{{0,300}}\")?\)"
    rf"|^ {{0,3}}\[(?!\^)[^\[\]\n]{{1,200}}\]: *(?P<defined>{_TARGET})$",
    re.MULTILINE,
)
_ELSEWHERE = re.compile(r"[a-z][a-z0-9+.-]*:|//|#|\?|www\.", re.IGNORECASE)
_PAGE_ENDING = re.compile(r"(?:(?:^|/)(?:index|readme))?\.(?:md|markdown|html?)$", re.IGNORECASE)
_MAX_NAMED = 5


def names_of(path: str) -> tuple[str, str]:
    """A link may name the file, or the page that a site generator makes of it."""
    exact = unicodedata.normalize("NFC", path).casefold()
    return exact, _PAGE_ENDING.sub("", exact) or "."


def links_to_files(draft: Draft) -> bool:
    return bool(draft.source and draft.part) and any(_relative_targets(draft.body))


def with_links_resolved(draft: Draft, url_of: Callable[[str], str | None]) -> Draft:
    """A link to a file that gave no article would lead nowhere, so only its text stays."""
    lost: dict[str, None] = {}

    def resolved(found: re.Match[str]) -> str:
        if not (target := _relative_target(found)):
            return found[0]
        path, _hash, fragment = target.partition("#")
        path = unquote(path.partition("?")[0]).replace("\\", "/")
        whole = posixpath.normpath(posixpath.join(posixpath.dirname(draft.part), path)).lstrip("/") or "."
        if url := next(filter(None, map(url_of, names_of(whole))), None):
            url += f"#{slug_of(unquote(fragment))}" if fragment and url.startswith("/") else ""
            return f"[{found['text']}]({url})" if found["inline"] else found[0].removesuffix(found["defined"]) + url
        if draft.url or path.startswith("/") or not found["inline"]:  # it may be a page of the original site
            return found[0]
        lost[path] = None
        return found["text"]

    body = _CODE_OR_LINK.sub(resolved, draft.body)
    note = _("Links to files that were not imported became plain text: %(files)s.")
    notes = (note % {"files": ", ".join(list(lost)[:_MAX_NAMED])},) if lost else ()
    return replace(draft, body=body, notes=draft.notes + notes)


def _relative_targets(body: str) -> Iterator[str]:
    return map(_relative_target, _CODE_OR_LINK.finditer(body) if "](" in body or "]:" in body else ())


def _relative_target(found: re.Match[str]) -> str:
    target = (found["inline"] or found["defined"] or "").strip("<>")
    return "" if found["image"] or _ELSEWHERE.match(target) else target
