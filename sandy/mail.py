"""What Sandy needs to know before she sends mail, or promises to."""

from django.conf import settings
from django.core.mail import EmailMessage
from django.core.validators import validate_email

MAX_EMAIL_CHARS = 254
_DELIVER_NOTHING = ("django.core.mail.backends.console.EmailBackend", "django.core.mail.backends.dummy.EmailBackend")
_SMTP = "django.core.mail.backends.smtp.EmailBackend"


def has_mail_server() -> bool:
    """Django's own default, localhost:25, is what a site has when nobody set a server up."""
    if (mailers := getattr(settings, "MAILERS", None)) is not None:  # from Django 6.1
        mailer = mailers.get("default", {})
        options = mailer.get("OPTIONS", {})
        backend, server = mailer.get("BACKEND", _SMTP), (options.get("host", "localhost"), options.get("port") or 25)
    else:
        backend, server = settings.EMAIL_BACKEND, (settings.EMAIL_HOST, settings.EMAIL_PORT or 25)
    return backend not in _DELIVER_NOTHING and (backend, server) != (_SMTP, ("localhost", 25))


def can_write_to(email: str) -> bool:
    if len(email) > MAX_EMAIL_CHARS:
        return False
    try:
        validate_email(email)
        EmailMessage(reply_to=[email]).message().as_bytes()  # some valid addresses cannot be written in a header
    except Exception:  # Python's header parser raises errors of many kinds
        return False
    return True


def quoted(text: str) -> str:
    """Marks every line as someone's words, so that none can pass for a line of the mail's own."""
    return "\n".join(f"> {line}".rstrip() for line in text.splitlines())
