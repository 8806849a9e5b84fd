"""Takes phones, e-mails, ID numbers and card numbers out of a visitor's text."""

import re

PHONE = "[טלפון]"
EMAIL = "[אימייל]"
ID_NUMBER = "[תעודת זהות]"
CARD = "[כרטיס אשראי]"
CVV = "[קוד אבטחה]"
PASSWORD = "[סיסמה]"
PLACEHOLDERS = (PHONE, EMAIL, ID_NUMBER, CARD, CVV, PASSWORD)
_ANY_PLACEHOLDER = re.compile("|".join(map(re.escape, PLACEHOLDERS)))
_CVV = re.compile(r"(\bcv[vc]2?\W{0,4})\d{3,4}\b", re.I)
_PASSWORD = re.compile(r"((?:סיסמ[הא]|password)(?: (?:שלי|היא|is)){0,2}[ :=]{1,3})(?=[!-~]{0,63}\d)[!-~]{4,64}", re.I)

_MARKS = r"\u00ad\u061c\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff"
_DASHES = r"\-־‐-―−﹣－"
_MARK = re.compile(f"[{_MARKS}]")
_DASH = re.compile(f"[{_DASHES}]")
_LABEL = rf"[\w{_MARKS}-]{{1,63}}+"
_EMAIL = re.compile(
    rf"(?:(?<![a-z0-9])[a-z0-9][a-z0-9._%+'{_MARKS}-]{{0,63}}+|(?<!\w)[א-ת]{{2,30}}+)[@＠]"
    rf"(?:{_LABEL}\.){{1,8}}[{_MARKS}]*+(?:[a-z]{{2,24}}|[א-ת]{{2,10}})",
    re.I,
)
_AREA_CODE_SLASH = r"(?:(?<=\b0[57]\d)|(?<=\b0\d))/(?=\d{7})"
_GAP = rf"[{_MARKS}]*+(?:(?:[ \t\u00a0\u2009\u202f.(){_DASHES}]|{_AREA_CODE_SLASH})[{_MARKS}]*+){{0,3}}"
_RUN = re.compile(rf"(?:\(?\+{_GAP}|\((?=\d{{2,3}}\)))?\d(?:{_GAP}\d)*+")
_CHUNK = re.compile(r"[(+\d](?:\S*[\d)+])?")
_GLUED = re.compile(rf"(?:0[57]\d[{_DASHES}]?\d{{3}}[{_DASHES}]?\d{{4}}|[2-6]\d{{14,15}})[.{_DASHES}](?=\d)")
_MOST_DIGITS = 19

_ISRAELI_PHONE = re.compile(r"(?:0|(?:00)?9720?)(?:[57]\d{8}|[23489]\d{7})")
_MOBILE_WITHOUT_ZERO = re.compile(r"5\d-\d{3}-?\d{4}")
_AMERICAN_PHONE = re.compile(r"(?:1[ -])?(?:\([2-9]\d\d\) ?|[2-9]\d\d[-.])\d{3}[-.]\d{4}")
_DATE = re.compile(r"\d\d?([.-])\d\d?\1(?:\d\d|(?:19|20)\d\d)(?![\d.-])")
_ID_SHAPE = re.compile(r"\d{9}|\d{8}[ -]\d|\d-\d{7}-\d|\d{3}([ -])\d{3}\1\d{3}")
_CARD_SHAPE = re.compile(r"[2-6]\d{12,18}|[2-6]\d{3}(?:[ .-]{1,3}\d{4,6}){2,3}(?:[ .-]{1,3}\d{1,3})?")
_FILLER = r"(?:\W{1,4}(?:מספר|מס|שלי|היא|הוא|number|no|is)){0,3}\W{0,4}$"
_NAMES_ID = re.compile(rf"(?:זהות|(?<![א-ת])[והבל]{{0,2}}ת\W?ז|\bid){_FILLER}", re.I)
_NAMES_OTHER = re.compile(
    r"(?:הזמנה|חשבונית|קבלה|אסמכת[אה]|משלוח|מעקב|פני?יה|עסקה|מספר ה?לקוח"
    r"|מק\W?ט|ח\W?פ|order(?: id)?|invoice|ticket|tracking|ref)"
    rf"{_FILLER}|(?:[#₪$€] ?|(?-i:[A-Z]{{2}})-)$",
    re.I,
)
_NAMES_ERROR = re.compile(rf"(?:שגיאה|קוד ה?תקלה|תקלה מספר|error(?: code)?){_FILLER}", re.I)
_CURRENCY_AFTER = re.compile(r" ?(?:[₪$€]|ש\W{0,2}ח\b|שקל|nis\b)", re.I)


def mask(text: str) -> str:
    """The text with each personal detail replaced by a short Hebrew placeholder."""
    if "@" in text or "＠" in text:
        text = _EMAIL.sub(EMAIL, text)
    return _RUN.sub(lambda run: _mask_run(run, PLACEHOLDERS), mask_secrets(text))


def mask_secrets(text: str) -> str:
    """The text without what even staff should not read: card numbers, their security codes, and passwords."""
    text = _PASSWORD.sub(rf"\1{PASSWORD}", _CVV.sub(rf"\1{CVV}", text))
    return _RUN.sub(lambda run: _mask_run(run, (CARD,)), text)


def holds_contact(masked_text: str) -> bool:
    """Whether a phone or an e-mail was masked in the text."""
    return PHONE in masked_text or EMAIL in masked_text


def without_masks(masked_text: str) -> str:
    """The text less its placeholders."""
    return re.sub(" {2,}", " ", _ANY_PLACEHOLDER.sub(" ", masked_text)).strip()


def _mask_run(run: re.Match[str], hidden: tuple[str, ...]) -> str:
    """A run of digits and spaces may be several numbers, so try each stretch of its chunks, longest first."""
    text = run.string
    chunks = [span for chunk in _CHUNK.finditer(text, *run.span()) for span in _unglued(chunk)]
    pieces, position, first = [], run.start(), 0
    while first < len(chunks):
        start = chunks[first][0]
        for last in reversed(range(first, min(first + 7, len(chunks)))):
            end = chunks[last][1]
            if placeholder := _placeholder(text[start:end], text[max(start - 40, 0) : start], text[end : end + 8]):
                pieces += [text[position:start], placeholder if placeholder in hidden else text[start:end]]
                position, first = end, last
                break
        first += 1
    return "".join(pieces) + text[position : run.end()]


def _unglued(chunk: re.Match[str]) -> list[tuple[int, int]]:
    """A whole phone or card with something joined on, such as a second phone or an expiry date, is a chunk apart."""
    start, end = chunk.span()
    spans = []
    while glued := _GLUED.match(chunk.string, start, end):
        spans.append((start, glued.end() - 1))
        start = glued.end()
    return [*spans, (start, end)]


def _placeholder(written: str, before: str, after: str) -> str:
    digits = "".join(filter(str.isdecimal, written))
    if not 7 <= len(digits) <= _MOST_DIGITS:
        return ""
    shape = re.sub(r"\s", " ", _DASH.sub("-", _MARK.sub("", written)))
    shape, digits = (re.sub(r"[^\D0-9]", lambda digit: str(int(digit[0])), part) for part in (shape, digits))
    if _DATE.match(shape):
        return ""
    before = _MARK.sub("", before)
    if len(digits) <= 9 and _NAMES_ID.search(before) and not _NAMES_OTHER.search(before):
        return ID_NUMBER  # named as one, so a slip in the check digit or a dropped zero does not expose it
    is_phone = _is_phone(shape, digits)
    if is_phone and (len(digits) > 9 or not shape.isdigit()):
        return PHONE
    is_card = _CARD_SHAPE.fullmatch(shape) and len(digits) >= 13 and _passes_luhn(digits)
    if is_card and not shape.isdigit():
        return CARD  # grouped as a card is, whatever it is called
    if _NAMES_OTHER.search(before) or _CURRENCY_AFTER.match(after):
        return ""
    if _ID_SHAPE.fullmatch(shape) and _passes_luhn(digits) and not _NAMES_ERROR.search(before):
        return ID_NUMBER
    if is_card:
        return CARD
    return PHONE if is_phone else ""


def _is_phone(shape: str, digits: str) -> bool:
    if _ISRAELI_PHONE.fullmatch(digits) or _MOBILE_WITHOUT_ZERO.fullmatch(shape) or _AMERICAN_PHONE.fullmatch(shape):
        return True
    if digits.startswith(("972", "00972")) and " " in shape:
        return False  # the length is known, so the next number is not swallowed
    if shape.lstrip("(").startswith("+"):
        return 8 <= len(digits) <= 15
    return bool(re.fullmatch(r"00[1-9]\d{9,13}", digits))


def _passes_luhn(digits: str) -> bool:
    """The check digit of both card numbers and Israeli ID numbers."""
    weighted = (int(digit) * (1 + place % 2) for place, digit in enumerate(reversed(digits)))
    return sum(value // 10 + value % 10 for value in weighted) % 10 == 0
