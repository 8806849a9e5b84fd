from datetime import UTC, datetime

import pytest
from django.utils import timezone

from sandy.admin.common.roles import EDITORS
from sandy.inbox.notifying.webhook import signing_secret
from sandy.models import Config
from tests.support.editing import SETTINGS_PAGE, save, signed_in
from tests.support.help_desk import shown

MEANING = '//*[@id="hours-meaning"]'


@pytest.fixture
def editor(db):
    client = signed_in("editor", EDITORS)
    client.cookies["admin_language"] = "en"
    return client


@pytest.mark.parametrize("hours", ["א-ה 09:00-17:00\n2026-01-04 סגור", "sun-thu 9:00-17:00\n2026-01-04 closed"])
def test_the_hours_say_what_they_mean_now(editor, monkeypatch, hours):
    monkeypatch.setattr(timezone, "now", lambda: datetime(2026, 1, 2, 10, tzinfo=UTC))  # a Friday
    assert "nothing about hours" in shown(editor.get(SETTINGS_PAGE), MEANING)[0]

    (meaning,) = shown(save(editor, opening_hours=hours), MEANING)

    assert "is back on Monday at 09:00" in meaning
    assert "Thursday 09:00–17:00 Friday closed Saturday closed 04/01/2026 closed" in meaning


def test_hours_are_explained_before_they_are_saved(editor):
    def explained(text):
        return editor.post("/admin/sandy/config/hours/", {"text": text}).text

    assert "22:00–02:00" in explained("שבת 22:00-02:00")
    assert "“&lt;b&gt;always” could not be read" in explained("<b>always")
    assert Config.load().opening_hours == ""


def test_only_those_who_see_the_webhook_see_its_secret(editor, operator):
    save(operator, handoff_webhook_url="http://127.0.0.1/hook")

    assert signing_secret(Config.load()) in operator.get(SETTINGS_PAGE).text
    assert "whsec_" not in editor.get(SETTINGS_PAGE).text


def test_it_warns_of_mail_that_cannot_be_sent(editor, request):
    page = save(editor, inbox="on", support_email="team@example.com").text
    assert "has no mail server" not in page and "Nobody is notified" not in page

    request.getfixturevalue("no_mail_server")

    page = editor.get(SETTINGS_PAGE).text
    assert "has no mail server" in page and "Nobody is notified" in page
