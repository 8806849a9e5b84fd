"""Whether a number is a phone's. A mistyped one is as personal, so no rule here only asks if it can be dialled."""

import re

import phonenumbers

_ISRAELI = re.compile(r"(?:0|(?:\+|00)?9720?)(?:[57]\d{8}|[23489]\d{7})")
_MOBILE_WITHOUT_ZERO = re.compile(r"5\d-\d{3}-?\d{4}")
_AMERICAN = re.compile(r"(?:1[ -])?(?:\([2-9]\d\d\) ?|[2-9]\d\d[-.])\d{3}[-.]\d{4}")
_ONE_DIGIT_OFF = re.compile(r"(?:0|9720?)5\d{7,9}|07[2-9]\d{6,8}")
_LANDLINE_ONE_DIGIT_OFF = re.compile(r"0[23489]-\d{3}-?\d{3,5}")
_INTERNATIONAL = re.compile(r"\+\d{8,15}|00[1-9]\d{9,13}")
_SERVICE_LINE = re.compile(r"1(?:[5-9]\d\d\d{6}|2\d\d\d{4})")  # 1-800, 1-700 and the like belong to businesses
# Where visitors' numbers with no country code mostly come from, by the digit that they are dialled with at home.
_HOME_REGIONS = {"0": ("GB", "FR", "UA"), "8": ("RU",)}


def is_phone(written: str, digits: str) -> bool:
    dialled = _dialled(written, digits)
    if _ISRAELI.fullmatch(dialled) or _MOBILE_WITHOUT_ZERO.fullmatch(written) or _AMERICAN.fullmatch(written):
        return True
    return dialled.startswith("+") and _valid(dialled) is not None


def is_nearly_a_phone(written: str, digits: str) -> bool:
    if _INTERNATIONAL.fullmatch(_dialled(written, digits)):
        return True
    return bool(_ONE_DIGIT_OFF.fullmatch(digits) or _LANDLINE_ONE_DIGIT_OFF.fullmatch(written))


def is_foreign_phone(written: str, digits: str) -> bool:
    """One with no plus sign. This is slow, and many numbers are a phone somewhere, so ask only of a whole number."""
    is_grouped = not written.isdigit() and 10 <= len(digits) <= 11
    if is_grouped and any(_valid(digits, region) for region in _HOME_REGIONS.get(digits[0], ())):
        return True
    number = _valid(f"+{digits}") if 11 <= len(digits) <= 13 else None
    return number is not None and phonenumbers.number_type(number) == phonenumbers.PhoneNumberType.MOBILE


def may_be_a_private_phone(digits: str) -> bool:
    return len(digits) <= 15 and not _SERVICE_LINE.fullmatch(digits)


def _dialled(written: str, digits: str) -> str:
    return f"+{digits}" if written.lstrip("(").startswith("+") else digits


def _valid(dialled: str, region: str | None = None) -> phonenumbers.PhoneNumber | None:
    try:
        number = phonenumbers.parse(dialled, region)
    except phonenumbers.NumberParseException:
        return None
    return number if phonenumbers.is_valid_number(number) else None
