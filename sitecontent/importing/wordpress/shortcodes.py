"""Takes shortcodes out of a post, and leaves the text that they wrap. Other text in brackets is not touched."""

import re
from collections import defaultdict
from html import escape, unescape
from urllib.parse import unquote

from .stripped import Stripped

_CODE_OR_TAG = re.compile(
    r"<(?P<verbatim>pre|code|kbd|script|style)\b.*?(?:</(?P=verbatim)>|\Z)"
    r"|\[(?P<escaped>\[[a-z][^\[\]]*\](?:[^\[\]]*\[/[\w-]+\])?)\]"
    r"|\[(?P<closes>/)?(?P<name>[a-z][a-z0-9_-]*)(?P<attributes>[\s/=][^\[\]]*)?\]",
    re.DOTALL | re.IGNORECASE,
)
# WordPress curls the quotes of a shortcode that it does not know, as if they were prose.
_ATTRIBUTE = re.compile(r"""(?<![\w-])([a-z][a-z0-9_-]*)=(?:["“”″]([^"“”″]*)|['‘’′]([^'‘’′]*)|(\S+))""", re.IGNORECASE)
_ENDS_A_LINE = re.compile(r"(?:\n|</?(?:p|div)>|-->|\])[ \t]*\Z")
_STARTS_A_LINE = re.compile(r"[ \t]*(?:\n|</?(?:p|div)>|<!--|\[|\Z)")
_BUILT_IN = {"audio", "caption", "embed", "gallery", "playlist", "video", "wp_caption"}
_LABELS = ("title", "heading", "question", "label", "tab_title")
_TEXTS = ("text", "button_text", "content", "subhead", "description")
_ADDRESSES = ("button_url", "button_link", "link", "url", "href", "link_url")
_LINKABLE = re.compile(r"https?://|mailto:|tel:|/", re.IGNORECASE)
_BUTTON = re.compile("button|btn|link")
_ONE_LINE = re.compile(r"\n?(?:[^\[\n<]|</?(?:b|i|em|strong|span)\b){1,500}\n?")
_BOX = re.compile(r"(?:^|[_-])(?:row|column|col|section|text|tabs?|toggle|accordion|item|box|caption|half|third)")
_CODE = {"code", "sourcecode"}
_NOT_TEXT = {"vc_raw_html", "vc_raw_js", "contact-form"}
# What membership plugins wrap around text that a visitor is not shown.
_RESTRICTED = re.compile(
    r"(?:(?:wcm|rcp|um|swpm|pms|wpmem|mycred|ihc)[_-])?"
    r"(?:restrict\w*|private|protect\w*|hide|hidden|members?(?:hip|[_-]?only|_access|_logged_in)?|(?:is_user_)?logged_?in)"
    r"(?:[_-]content)?|mepr-(?:active|show|rule)|s2if|passster|content_control|groups_member|vc_hidden"
)


def without_shortcodes(markup: str, *, is_rendered: bool) -> Stripped:
    """In a post that `is_rendered`, WordPress has already replaced the shortcodes that it knows."""
    tags = list(_CODE_OR_TAG.finditer(markup))
    closers = _closers(tags)
    closed_names = {tag["name"].lower() for tag in tags if tag["closes"]}
    result, pieces, position = Stripped(), [], 0
    for tag in tags:
        if tag.start() < position or tag["verbatim"]:
            continue
        pieces.append(markup[position : tag.start()])
        position = tag.end()
        name, closer = (tag["name"] or "").lower(), closers.get(tag.start())
        if tag["escaped"]:
            pieces.append(tag[0] if is_rendered else tag["escaped"])
        elif name not in closed_names and not _is_shortcode(tag, is_rendered):
            pieces.append(tag[0])
        elif closer and name in _CODE:
            pieces.append(f"<pre>{escape(unescape(markup[tag.end() : closer.start()]))}</pre>")
            position = closer.end()
        elif closer and (name in _NOT_TEXT or _is_hidden(tag)):
            if name in _NOT_TEXT:
                result.dropped.append(name)
            result.had_hidden_text |= name not in _NOT_TEXT
            position = closer.end()
        elif closer and (button := _wrapping_button(tag, closer)):
            pieces.append(button)
            position = closer.end()
        else:
            words = _own_words(tag, wraps=bool(closer))
            pieces.append(words or ("\n\n" if _BOX.search(name) else ""))
            if not (words or closer or tag["closes"]):
                result.dropped.append(name)
    result.markup = "".join(pieces) + markup[position:]
    return result


def _closers(tags: list[re.Match[str]]) -> dict[int, re.Match[str]]:
    """Each closing tag, by the position of the tag that it closes."""
    opened: defaultdict[str, list[int]] = defaultdict(list)
    closers = {}
    for tag in tags:
        name = (tag["name"] or "").lower()
        if not tag["closes"] and not tag[0].endswith("/]"):
            opened[name].append(tag.start())
        elif tag["closes"] and opened[name]:
            closers[opened[name].pop()] = tag
    return closers


def _is_shortcode(tag: re.Match[str], is_rendered: bool) -> bool:
    """For a tag that nothing closes. Only the site knows its shortcodes' names, so this goes by the form."""
    name, rest = tag["name"], (tag["attributes"] or "").strip()
    if not name.islower() or len(name) < 3:
        return False
    if rest == "/" or rest.startswith("=") or _ATTRIBUTE.search(rest):
        return True
    if (name in _BUILT_IN or "_" in name) and not is_rendered:
        return True
    is_link = re.fullmatch(r"https?://\S+", rest) is not None
    return is_link or (not rest and _stands_alone(tag))


def _stands_alone(tag: re.Match[str]) -> bool:
    before = "\n" + tag.string[: tag.start()] if tag.start() < 20 else tag.string[tag.start() - 20 : tag.start()]
    return bool(_ENDS_A_LINE.search(before) and _STARTS_A_LINE.match(tag.string, tag.end()))


def _attributes(tag: re.Match[str]) -> dict[str, str]:
    found = _ATTRIBUTE.findall(unescape(tag["attributes"] or ""))
    return {name.lower(): "".join(values).strip() for name, *values in found}


def _is_hidden(tag: re.Match[str]) -> bool:
    given = _attributes(tag)
    is_switched_off = given.get("disable_element") == "yes" or given.get("disabled") == "on"  # WPBakery, Divi
    return is_switched_off or given.get("disabled_on") == "on|on|on" or bool(_RESTRICTED.fullmatch(tag["name"].lower()))


def _own_words(tag: re.Match[str], *, wraps: bool) -> str:
    """Page builders keep a tab's label, a question or a short text in an attribute."""
    given = _attributes(tag)
    address = _address(given)
    on_button = ""
    if address:
        names = ("button_text",) if wraps else ("button_text", "text", *_LABELS)
        on_button = next((given.pop(name) for name in names if given.get(name)), "")
    texts = [given[name] for name in _TEXTS if given.get(name)]
    # On a lone tag, such as a form's, a title is often only its name in the dashboard.
    labels = [given[name] for name in _LABELS if given.get(name)] if wraps or texts or on_button else []
    blocks = [f"<h3>{escape(label)}</h3>" for label in labels[:1]] + [f"<p>{escape(text)}</p>" for text in texts]
    if address and (on_button or blocks or wraps):
        blocks.append(f'<p><a href="{escape(address)}">{escape(on_button or address)}</a></p>')
    return f"\n\n{''.join(blocks)}\n\n" if blocks else ""


def _wrapping_button(tag: re.Match[str], closer: re.Match[str]) -> str:
    """The link that `[button url="…"]words[/button]` draws, if it is one."""
    address = _address(_attributes(tag)) if _BUTTON.search(tag["name"].lower()) else ""
    words = _ONE_LINE.fullmatch(tag.string, tag.end(), closer.start()) if address else None
    return f'<a href="{escape(address)}">{words[0].strip()}</a>' if words and words[0].strip() else ""


def _address(given: dict[str, str]) -> str:
    for name in _ADDRESSES:
        address = given.get(name, "")
        if address.startswith("url:"):  # WPBakery packs it with the link's title and target
            address = unquote(address.removeprefix("url:").partition("|")[0])
        if _LINKABLE.match(address):
            return address
    return ""
