"""A stored number as Excel shows it, or near to that: an answer of 17% is stored as 0.17."""

import re
from datetime import datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal

from openpyxl.styles.numbers import is_date_format, is_timedelta_format
from openpyxl.utils.datetime import from_excel

_PIECE = re.compile(r'"(?P<quoted>[^"]*)"|\\(?P<escaped>.)|\[\$(?P<currency>[^]-]*)[^]]*]|\[[^]]*]|[_*].|(?P<code>.)')
_SCALED_OR_CONDITIONAL = re.compile(r"[0#],(?![0#])|\[[<>=]")
_ROUNDING = Context(prec=500, rounding=ROUND_HALF_UP)


def shown_number(stored: str, pattern: str, epoch: datetime) -> str:
    """Raises ValueError or ArithmeticError where Excel shows ####."""
    value = float(stored)
    if is_date_format(pattern):
        return shown_time(from_excel(value, epoch, timedelta=is_timedelta_format(pattern)))
    if _SCALED_OR_CONDITIONAL.search(pattern):  # its unit would be wrong for the number as it is stored
        return f"{value:.15g}"
    sections = pattern.replace("General", "@").split(";")  # for a positive number, a negative one and zero
    own = 0 if value > 0 else 1 if value < 0 else 2
    words, code, _after = _split(sections[own if own < len(sections) else 0])
    if not code and any(map(str.isalpha, words)):  # such as "חינם" for zero
        return words
    before, code, after = _split(sections[0])
    if not code:
        return f"{value:.15g}"
    digits = _digits(value * 100 if "%" in code else value, code)
    if "%" in code:
        digits += "%"
    if before in ("₪", "$", "€", "£"):
        before, after = "", f"{before} {after}"
    return " ".join(filter(None, [before, digits, after.strip()]))


def shown_time(value: datetime | time | timedelta) -> str:
    if isinstance(value, timedelta):
        hours, minutes = divmod(round(value.total_seconds() / 60), 60)
        return f"{hours}:{minutes:02}"
    if isinstance(value, time):
        return f"{value:%H:%M}"
    has_hour = isinstance(value, datetime) and value.time() != time.min
    return f"{value:%d/%m/%Y %H:%M}" if has_hour else f"{value:%d/%m/%Y}"


def _split(pattern: str) -> tuple[str, str, str]:
    """The words before the number, such as a unit, the code for its digits, and the words after it."""
    before = code = after = ""
    for piece in _PIECE.finditer(pattern):
        text = piece["quoted"] or piece["escaped"] or piece["currency"] or piece["code"] or ""
        if (piece["code"] and text in "0#?@.,%/E+") or (text == "-" and code):
            code += text
        elif code:
            after += text
        else:
            before += text
    return before.strip(), code, after.strip()


def _digits(value: float, code: str) -> str:
    exact = f"{value:.15g}"
    if re.fullmatch("0[0-]+0|00", code) and value >= 0:  # a telephone number, with its leading zero and its dash
        digits = f"{value:0{code.count('0')}.0f}"
        if len(digits) != code.count("0"):
            return digits
        remaining = iter(digits)
        return "".join(next(remaining) if each == "0" else each for each in code)
    places = re.fullmatch(r"[#,]*0+(?:\.(0+))?%?", code)
    if not places:
        return exact
    return f"{Decimal(exact).quantize(Decimal(10) ** -len(places[1] or ''), context=_ROUNDING):f}"
