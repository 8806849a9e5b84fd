"""Takes personal details and secrets out of a visitor's text, and leaves the codes that a question is about."""

import re
from collections.abc import Container

from .bank_accounts import find_bank_accounts
from .card_codes import find_card_codes
from .details import CARD, CVV, EMAIL, PASSWORD, PHONE, PLACEHOLDERS, Detail, plain_form
from .digit_runs import find_personal_numbers
from .emails import find_emails
from .one_time_codes import find_one_time_codes
from .passwords import find_passwords, find_passwords_of_logins
from .spelled_digits import find_spelled_numbers

_SECRETS = (CARD, CVV, PASSWORD)
_FINDERS = (
    *(find_emails, find_passwords, find_passwords_of_logins, find_one_time_codes),
    *(find_bank_accounts, find_spelled_numbers, find_personal_numbers),
)
_ANY_PLACEHOLDER = re.compile("|".join(map(re.escape, PLACEHOLDERS)))


def mask(text: str) -> str:
    """The text with each personal detail replaced by a short Hebrew placeholder."""
    return _masked(text, PLACEHOLDERS)


def mask_secrets(text: str) -> str:
    """The text without what even staff should not read: card numbers, their security codes, and passwords."""
    return _masked(text, _SECRETS)


def holds_contact(masked_text: str) -> bool:
    """Whether a phone or an e-mail was masked in the text."""
    return PHONE in masked_text or EMAIL in masked_text


def without_masks(masked_text: str) -> str:
    """The text less its placeholders."""
    return re.sub(" {2,}", " ", _ANY_PLACEHOLDER.sub(" ", masked_text)).strip()


def _masked(text: str, hidden: Container[str]) -> str:
    plain, places = plain_form(text)
    pieces, position = [], 0
    for detail in sorted(_details(plain)):
        if detail.placeholder in hidden:
            pieces += [text[position : places[detail.start]], detail.placeholder]
            position = max(position, places[detail.end - 1] + 1)
    return "".join(pieces) + text[position:]


def _details(plain: str) -> list[Detail]:
    """Each finder sees the earlier ones' details blanked out."""
    found: list[Detail] = []
    plain = _ANY_PLACEHOLDER.sub(lambda placeholder: "\0" * len(placeholder[0]), plain)
    for find in _FINDERS:
        details = list(find(plain))
        found += details
        for detail in details:
            plain = plain[: detail.start] + "\0" * (detail.end - detail.start) + plain[detail.end :]
    return [*found, *find_card_codes(plain, [detail for detail in found if detail.placeholder == CARD])]
