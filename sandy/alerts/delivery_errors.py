"""Why a mail or a webhook was not delivered, in plain words."""

import re

from django.utils.translation import gettext_lazy as _

# By what `outbound.error_of` stores. The first that fits is taken.
MEANINGS = {
    "SMTPAuthenticationError": _("The mail server rejected the user name or the password."),
    "SMTPRecipientsRefused": _("The mail server rejected the recipient's address."),
    "SMTPSenderRefused": _("The mail server rejected the sender's address."),
    "SMTPDataError": _("The mail server refused to take the message."),
    ".*Timeout.*": _("The server did not answer in time."),
    "SSL.*": _("A secure connection to the server could not be made."),
    "gaierror": _("The server's name was not found."),
    "SMTPServerDisconnected|Connection(Reset|Aborted)Error|BrokenPipeError|(Read|Write|RemoteProtocol)Error": _(
        "The connection to the server was cut."
    ),
    ".*Connect.*|OSError": _("The server could not be reached."),
    "SMTP.*": _("The mail server reported an error."),
    "HTTP (3..|404|410)": _("Nothing takes messages at this URL. It may have changed."),
    "HTTP 5..": _("The receiving server reported an error of its own."),
    "HTTP ...": _("The receiving server refused the message."),
}
UNKNOWN = _("An unexpected error. The server's log shows more.")


def error_in_words(error: str) -> str:
    return str(next((meaning for names, meaning in MEANINGS.items() if re.fullmatch(names, error)), UNKNOWN))
