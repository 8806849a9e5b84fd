"""The phone, e-mail, address and hours that a site repeats around each page."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from django.utils.dates import WEEKDAYS
from django.utils.translation import gettext as _
from django.utils.translation import pgettext
from lxml.html import HtmlElement

from sandy_text.html.elements import BLOCKS, letters_of, names_of, with_descendants, words_of
from sandy_text.html.pruning import drop_trees
from sandy_text.markdown import from_text

from .structured_data import Thing, each_thing, line_of, texts_of, types_of

_MAX_LINES = 40
_LINE_CHARS = 160
_EDGE = re.compile(r"(?<!\S)(\S*-)?(header|footer|masthead|colophon|top-?bar|contentinfo|banner)(-\S*)?(?!\S)")
_CREDIT = re.compile(
    r"(בניית|עיצוב|קידום|פיתוח|הקמת) (ו\w+ )?ה?אתר|(נבנה|עוצב|פותח) (ו\w+ )?(ע[\"״]י|על ידי)"
    r"|(powered|designed|built|site) by",
    re.IGNORECASE,
)
_RIGHTS = re.compile(r"©|copyright|(כל )?הזכויות שמורות|all rights reserved", re.IGNORECASE)
_PHONE = re.compile(
    r"(?<![\w/.-])(?:\+\d[\d ()-]{7,16}\d|\(?0\d{1,2}\)?[ .-]?\d{3}[ .-]?\d{2}[ -]?\d{2}|1-?[5-9]\d\d(?:-?\d){6}"
    r"|\(?\d{3}\)?[ .-]\d{3}[ .-]\d{4}|1-\d{3}-\d{3}-\d{4}|\*\d{4}|\d{4}\*)(?![\w/-])"
)
_COMPANY_NUMBER = re.compile(r"ח\.?[\"״]?פ\b|ע\.מ\b|ע[\"״]ר|עוסק|\bvat\b", re.IGNORECASE)
_EMAIL = re.compile(r"(?<![\w.+-])[A-Za-z0-9][\w.+-]*@[\w-]+(?:\.[\w-]+)+")
_TIME = r"\d{1,2}(?:[:.]\d\d ?(?:[ap]m)?| ?[ap]m)"
_TIMES = re.compile(
    rf"(?:{_TIME}|\b\d{{1,2}}) ?(?:[-–—]|עד|ועד|to|until) ?{_TIME}(?![.\d])|עד {_TIME}|24/7", re.IGNORECASE
)
_DAY = re.compile(
    r"\b[ובמ]{0,2}(ראשון|שני|שלישי|רביעי|חמישי|שישי|שבת|חג|חגים|ימים|יום)\b|\b[א-ו]['׳]|\b[א-ו] ?[-–] ?[א-ו]\b"
    r"|\b(mon|tue|wed|thu|fri|sat|sun)(day|sday|nesday|rsday|urday)?s?\b|daily|weekdays",
    re.IGNORECASE,
)
_CLOSED = re.compile("סגור|closed", re.IGNORECASE)
_HOURS_WORD = re.compile(r"שעות|פתוח|hours|\bopen", re.IGNORECASE)
_ADDRESS_WORD = re.compile(r"\W*(ה?כתובת(נו| שלנו)?|(our )?address)\b", re.IGNORECASE)
_STREET = re.compile(
    r"\b(ב?רחוב|רח['׳]|ב?שדרות|שד['׳]|דרך|כיכר|סמטת) ?[^\d,]{2,30} \d{1,3}\b|\bת\.?[\"״]?ד\.? ?\d"
    r"|^\W*([א-ת][א-ת'\"׳״-]+ ){1,3}\d{1,3}[א-ת]?, ?[א-ת]{2}"
    r"|\b\d{1,5} ([A-Z][\w'.]* ){1,3}(St|Street|Ave|Avenue|Rd|Road|Blvd|Boulevard|Lane|Drive|Way)\b"
    r"|\b(St|Street|Blvd)\.? \d"
)
_KIND_WORD = re.compile(
    r"טלפון|\bטל\b|נייד|פקס|וו?א?טסאפ|מייל|דוא[\"״]?ל"
    r"|phone|\btel\b|fax|whatsapp|\be?-?mail\b(?![.@])",
    re.IGNORECASE,
)
_MAP_LINK = re.compile(r"waze\.com|^waze:|maps\.google|google\.[a-z.]+/maps|goo\.gl/maps|maps\.app")
_SEPARATOR = re.compile(r" [|•·] |\|")
_NOT_THE_SITE = {"Person", "Event", "Product", "Review", "JobPosting"}
_DAYS = ("mo", "tu", "we", "th", "fr", "sa", "su")


def contact_lines(tree: HtmlElement, things: list[Thing]) -> list[str]:
    """Takes a tree as it is seen, and changes it. Structured data adds only what the page does not show."""
    shown = _without_repeats([found for box in _edges(tree) for found in _details_in(box)])
    kinds = {kind for kind, _value, _line in shown} - {"phone", "email"}
    given = [found for thing in things for found in _details_of(thing) if found[0] not in kinds]
    lines = (line for _kind, _value, line in _without_repeats([*shown, *given]))
    return [from_text(line) for line in dict.fromkeys(lines)][:_MAX_LINES]


_Detail = tuple[str, str, str]  # its kind, the form in which it is compared, and its line


def _without_repeats(details: list[_Detail]) -> list[_Detail]:
    first: dict[tuple[str, str], _Detail] = {}
    for detail in details:
        first.setdefault(detail[:2], detail)
    return list(first.values())


def _edges(tree: HtmlElement) -> list[HtmlElement]:
    body = tree.find("body")
    content = with_descendants(body.xpath(".//*[self::main or self::article or @role='main']"))
    boxes = [
        each
        for each in body.iterdescendants()
        if each not in content
        and (each.tag == "address" or _EDGE.search(f"{each.tag} {each.get('role', '')} {names_of(each)}"))
        and each.find(".//main") is None
        and (each.tag == "header" or each.find(".//h1") is None)
    ]
    within = with_descendants(boxes)
    return [box for box in boxes if box.getparent() not in within]


def _details_in(box: HtmlElement) -> Iterator[_Detail]:
    drop_trees(box.iter("del", "label"))
    places = {words_of(each) for each in box.iter("a") if _MAP_LINK.search(each.get("href", ""))}
    places |= {words_of(each) for each in box.iter("address")}
    for link in box.iter("a"):
        _show_target(link)
    before = ""
    for whole in _lines(box):
        if credit := _CREDIT.search(whole):  # what follows is the phone of whoever built the site
            whole = whole[: credit.start()]
        for line in filter(None, (part.strip(" ,-–") for part in _SEPARATOR.split(whole))):
            details = list(_details_on(line, before, is_place=line in places))
            yield from details
            before = "" if details else line


def _show_target(link: HtmlElement) -> None:
    """An icon or "Call us" hides the number that it dials."""
    scheme, _colon, target = unquote(link.get("href", "")).strip().partition(":")
    target = target.partition("?")[0].strip("/ ")
    pattern = {"tel": _PHONE, "mailto": _EMAIL}.get(scheme.lower())
    if pattern and target.isprintable():
        is_shown = pattern.search(words_of(link)) or not pattern.search(target)
        link.text = f" {link.text or ''}" if is_shown else f"|{target}|"
        link.tail = f" {link.tail or ''}"
        if not is_shown:
            link[:] = []


def _lines(box: HtmlElement) -> list[str]:
    for each in box.iter():
        each.text, each.tail = (re.sub(r"\s+", " ", text or "") for text in (each.text, each.tail))
        if each.tag in ("td", "th", "dt"):
            each.tail = " "
        elif each.tag in BLOCKS or each.tag == "br":
            each.text, each.tail = each.text if each.tag == "dd" else f"\n{each.text}", f"\n{each.tail}"
    lines = (
        " ".join(re.sub("[\u200e\u200f\u202a-\u202e]", "", line).split()) for line in box.text_content().split("\n")
    )
    return [line for line in lines if 0 < len(line) < 1000]


def _details_on(line: str, before: str, *, is_place: bool) -> Iterator[_Detail]:
    """The line is kept as the site wrote it, since its words tell a fax from a phone and one branch from another."""
    phones = [] if _COMPANY_NUMBER.search(line) else _PHONE.findall(line)
    values = [*(("phone", phone) for phone in phones), *(("email", email) for email in _EMAIL.findall(line))]
    is_whole = len(line) <= _LINE_CHARS and not _RIGHTS.search(line)
    caption = before if len(before) < 30 and (before.endswith(":") or re.fullmatch("פקס|fax", before, re.I)) else ""
    for kind, value in values:
        if not is_whole or letters_of(line) == letters_of(value):
            yield _detail(kind, value, caption=caption)
        else:
            yield kind, _compared(kind, value), line if _KIND_WORD.search(line) else f"{_label(kind)}: {line}"
    if not is_whole:
        return
    has_day = _DAY.search(line) or _DAY.search(before)
    if (_TIMES.search(line) and (has_day or _HOURS_WORD.search(before + line))) or (has_day and _CLOSED.search(line)):
        days = f"{before} " if not _DAY.search(line) and _DAY.search(before) and len(before) < 40 else ""
        is_named = values or _HOURS_WORD.match(days + line)
        yield ("hours", letters_of(days + line), days + line) if is_named else _detail("hours", days + line)
    elif not values and (named := _ADDRESS_WORD.match(line)):
        if letters_of(line[named.end() :]) and ":" in line:
            yield "address", letters_of(line[named.end() :]), line
    elif not values and (
        _STREET.search(line) or _ADDRESS_WORD.fullmatch(before.rstrip(":")) or (is_place and re.search(r"\d", line))
    ):
        yield _detail("address", line)


def _detail(kind: str, value: str, caption: str = "") -> _Detail:
    return kind, _compared(kind, value), f"{caption.rstrip(': ') or _label(kind)}: {value}"


def _compared(kind: str, value: str) -> str:
    return letters_of(value)[-8:] if kind == "phone" else letters_of(value)  # +972-3-… is 03-…


def _label(kind: str) -> str:
    return {"phone": _("Phone"), "email": _("E-mail"), "address": _("Street address"), "hours": _("Opening hours")}[
        kind
    ]


def _details_of(thing: Thing) -> Iterator[_Detail]:
    for owner in (thing, *each_thing(thing.get("publisher"))):
        if types_of(owner) & _NOT_THE_SITE or any(name.endswith("Event") for name in types_of(owner)):
            continue
        for point in (owner, *each_thing(owner.get("contactPoint"))):
            if phone := line_of(point, "telephone"):
                yield _detail("phone", phone)
            if email := line_of(point, "email"):
                yield _detail("email", email.removeprefix("mailto:"))
        if address := line_of(owner, "address"):
            yield _detail("address", address)
        for place in each_thing(owner.get("address")):
            if line_of(place, "streetAddress"):
                parts = (line_of(place, name) for name in ("streetAddress", "addressLocality", "postalCode"))
                yield _detail("address", ", ".join(filter(None, parts)))
        for hours in texts_of(owner, "openingHours"):
            yield _detail("hours", re.sub(r"[A-Za-z]+", lambda found: _day_name(found[0]), " ".join(hours.split())))
        for hours_given in each_thing(owner.get("openingHoursSpecification")):
            yield from _specified_hours(hours_given)


def _specified_hours(hours: Thing) -> Iterator[_Detail]:
    days = ", ".join(_day_name(day.rpartition("/")[2]) for day in texts_of(hours, "dayOfWeek"))
    opens, closes = line_of(hours, "opens")[:5], line_of(hours, "closes")[:5]
    if days and opens and closes and "validThrough" not in hours:
        times = pgettext("opening hours", "closed") if opens == closes == "00:00" else f"{opens}–{closes}"
        yield _detail("hours", f"{days} {times}")


def _day_name(written: str) -> str:
    start = written[:2].lower()
    return str(WEEKDAYS[_DAYS.index(start)]) if start in _DAYS else written
