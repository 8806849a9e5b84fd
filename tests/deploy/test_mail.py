"""EMAIL_URL, which becomes other settings from Django 6.1 on."""

import pytest
from aiosmtpd.smtp import AuthResult

from tests.support.receivers import smtp_server

from .running import ROOT, python

SEND = "from django.core.mail import send_mail; send_mail('Subject', 'the body', None, ['team@site.example'])"
SHOW = (
    "from django.core import mail\n"
    "smtp = mail.mailers.default if hasattr(mail, 'mailers') else mail.get_connection()\n"
    "print(smtp.host, smtp.port, smtp.use_tls, smtp.use_ssl, smtp.timeout)"
)


def shell(folder, code, email_url):
    """A deprecated setting is an error here."""
    warnings = "error::PendingDeprecationWarning"
    return python(folder, "-W", warnings, ROOT / "manage.py", "shell", "--no-imports", "-c", code, EMAIL_URL=email_url)


def test_mail_reaches_the_named_server_with_its_login(tmp_path):
    logins = []

    def log_in(server, session, envelope, mechanism, given):
        logins.append((given.login, given.password))
        return AuthResult(success=True)

    with smtp_server(authenticator=log_in, auth_require_tls=False) as mailbox:
        result = shell(tmp_path, SEND, f"smtp://me%40site.example:p%2Fss@127.0.0.1:{mailbox.port}")

    assert result.stderr == ""
    assert logins == [(b"me@site.example", b"p/ss")]
    assert len(mailbox.to("team@site.example")) == 1


@pytest.mark.parametrize(
    ("email_url", "expected"),
    [
        ("", "localhost 25 False False 10"),
        ("smtp+tls://mail.example:587", "mail.example 587 True False 10"),
        ("smtp+ssl://mail.example:465", "mail.example 465 False True 10"),
    ],
)
def test_the_scheme_sets_the_encryption_and_every_server_has_a_timeout(tmp_path, email_url, expected):
    assert shell(tmp_path, SHOW, email_url).stdout.strip() == expected


def test_mail_can_go_to_a_folder(tmp_path):
    shell(tmp_path, SEND, f"filemail:///{tmp_path}/mail")

    assert "the body" in next((tmp_path / "mail").iterdir()).read_text()


def test_a_wrong_url_is_named_without_its_password(tmp_path):
    result = shell(tmp_path, SHOW, "smtp://me:a-secret@mail.example:port")

    assert result.stderr == "EMAIL_URL must look like smtp+tls://user:password@host:587.\n"
