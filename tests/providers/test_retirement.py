"""Models that their vendors shut down."""

from datetime import UTC, date, datetime, time, timedelta

import pytest
from django.contrib.auth.models import User
from django.core.checks import run_checks
from django.core.management import CommandError, call_command
from lxml import html

from sandy.admin.common.roles import EDITORS
from sandy.alerts import deliver_due
from sandy.llm.availability import known_models
from sandy.llm.retiring import WITHOUT_IT, retirement_of
from sandy.models import AddedModel, Alert, Config, LedgerEntry
from sandy.providers import retirement
from sandy.scheduling import jobs
from sandy.tuning import versions
from sandy.voice import setup
from tests.support.clock import Clock
from tests.support.editing import SETTINGS_PAGE, roll_back, save, signed_in
from tests.support.vendors import ask, only

MODEL, DAY = "gemini-3.1-flash-lite", date(2027, 5, 7)
REAL_TODAY = retirement.today


@pytest.fixture
def go_to(monkeypatch, db):
    monkeypatch.setattr(retirement, "today", REAL_TODAY)
    return lambda day: Clock(monkeypatch, datetime.combine(day, time(1), UTC))


@pytest.fixture
def speech_server(monkeypatch, sandy_settings):
    monkeypatch.setattr(setup, "has_extra", lambda: True)
    sandy_settings(LISTENING_BASE_URL="http://127.0.0.1:1/v1", SPEAKING_BASE_URL="http://127.0.0.1:1/v1")


def notices(page):
    return [each.text_content() for each in html.fromstring(page.text).find_class("sandy-notice")]


def checked():
    return [each.msg for each in run_checks(databases=["default"], tags=["database"]) if each.id == "sandy.W016"]


def test_no_default_model_has_a_retirement_date(db):
    assert [setting for setting in WITHOUT_IT if retirement_of(Config(), setting)] == []


def test_staff_are_alerted_two_months_a_month_and_a_week_ahead_and_on_the_day(go_to):
    versions.change({"model": MODEL}, None)

    for days_left in (63, 62, 61, 31, 30, 8, 7, 1, 0, -1):
        go_to(DAY - timedelta(days_left))
        jobs()["warn_of_retirements"].function()

    alerts = Alert.objects.order_by("pk")
    assert [(each.kind, (DAY - each.first_at.date()).days, each.count) for each in alerts] == [
        *(("model_retiring", days_left, 1) for days_left in (62, 30, 7)),
        ("model_retired", 0, 1),
    ]
    assert all(each.subject == MODEL and "7 במאי 2027" in each.detail and "ציטוטים" in each.detail for each in alerts)


def test_the_settings_the_command_and_a_check_warn_from_two_months_ahead(go_to, capsys):
    go_to(DAY - timedelta(63))
    editor = signed_in("editor", EDITORS)
    assert (notices(save(editor, model=MODEL)), checked()) == ([], [])

    go_to(DAY - timedelta(62))
    call_command("sandy_config")

    (notice,), (warning,) = notices(editor.get(SETTINGS_PAGE)), checked()
    assert MODEL in notice and "7 במאי 2027" in notice
    assert "May 7, 2027" in warning and warning in capsys.readouterr().err


def test_a_retired_model_cannot_be_chosen_in_any_way(go_to):
    go_to(DAY)
    editor = signed_in("editor", EDITORS)
    versions.change({"model": MODEL}, None)
    versions.change({"model": "demo"}, None)

    page = save(editor, model=MODEL)
    assert f"הוציא משימוש את המודל {MODEL}" in roll_back(editor, 1, live=2).text
    with pytest.raises(CommandError, match=f"has shut {MODEL} down"):
        call_command("sandy_config", f"model={MODEL}")

    assert "הוציא משימוש" in page.context["form"].errors["model"][0]
    assert html.fromstring(page.text).xpath(f'//input[@value="{MODEL}"][@disabled]')
    assert (Config.load().model, Config.load().version) == ("demo", 2)


def test_a_site_that_has_one_saves_its_other_settings_and_is_told_what_visitors_get(go_to):
    go_to(DAY)
    versions.change({"model": MODEL}, None)

    page = save(signed_in("editor", EDITORS), name="Dana")
    call_command("sandy_config", "daily_cap_usd=7")

    assert (Config.load().model, Config.load().name, Config.load().daily_cap_usd) == (MODEL, "Dana", 7)
    assert "המבקרים מקבלים ציטוטים" in notices(page)[0]


def test_an_alert_gives_the_date_and_says_once_what_visitors_will_get(go_to, admin_client, mailoutbox):
    go_to(DAY - timedelta(5))
    admin_client.force_login(User.objects.get())  # the earlier session has expired by then
    versions.change({"model": MODEL, "alert_email": "ops@site.example"}, None)
    jobs()["warn_of_retirements"].function()
    deliver_due()
    pages = ["/admin/sandy/alert/", f"/admin/sandy/alert/{Alert.objects.get().pk}/change/"]

    for text in (mailoutbox[0].body, *(admin_client.get(page).text for page in pages)):
        assert "7 במאי 2027" in text and text.count("ציטוטים") == 1 and "יקבלו ציטוטים" in text

    go_to(DAY)
    assert "המבקרים מקבלים ציטוטים" in admin_client.get(pages[0]).text
    versions.change({"model": "demo"}, None)
    assert "ציטוטים" not in admin_client.get(pages[0]).text


def add_model(client, day):
    typed = {"name": "local", "vendor": "compatible", "input_price": 1, "output_price": 2, "thinking_tokens": 0}
    return client.post("/admin/sandy/addedmodel/add/", typed | {"retires_on": day}, follow=True)


def test_a_past_date_for_the_model_in_use_is_told_everywhere_at_once(admin_client):
    Config(pk=1, model="local").save()

    assert "המבקרים מקבלים ציטוטים" in add_model(admin_client, "2026-05-01").text
    dashboard = admin_client.get("/admin/sandy/dashboard/").text
    assert "בציטוטים בלבד" in dashboard and "הוציא משימוש את המודל local" in dashboard
    assert Alert.objects.get().kind == "model_retired"


@pytest.mark.parametrize("typed", ["07/05/2027", "20/01/2027"])
def test_a_date_is_picked_and_never_guessed(admin_client, typed):
    assert "2027-01-20" in add_model(admin_client, typed).context["adminform"].errors["retires_on"][0]
    assert "since" in admin_client.get("/admin/sandy/dashboard/", {"since": typed}).context["form"].errors

    add_model(admin_client, "2027-05-07")
    page = admin_client.get(f"/admin/sandy/addedmodel/{AddedModel.objects.get(retires_on=DAY).pk}/change/")
    assert html.fromstring(page.text).xpath('//input[@type="date"]/@value') == ["2027-05-07"]


@only("gemini")
def test_it_is_called_until_its_day_and_not_from_then(vendor, configure, go_to, client, monkeypatch):
    monkeypatch.setattr("sandy.scheduling.dispatch._tick", lambda: None)
    configure(model=MODEL)
    go_to(DAY - timedelta(1))
    assert ask()[0].outcome == "answered"

    go_to(DAY)
    result, _ = ask()

    assert (result.outcome, result.reason) == ("quoted", "retired")
    assert len(vendor.requests) == LedgerEntry.objects.count() == 2
    assert client.get("/sandy/health").json()["provider"] is None


@pytest.mark.parametrize(
    ("name", "vendor", "typed", "expected"),
    [
        ("gpt-4o", "openai", None, date(2027, 1, 14)),
        ("gpt-4o", "compatible", None, None),
        (MODEL, "gemini", None, DAY),
        (MODEL, "gemini", date(2028, 1, 1), date(2028, 1, 1)),
    ],
)
def test_an_added_model_has_its_vendors_date_unless_the_operator_gives_one(db, name, vendor, typed, expected):
    AddedModel.objects.create(name=name, vendor=vendor, input_price=1, output_price=2, retires_on=typed)

    assert known_models()[name].retires_on == expected


def test_an_added_model_behind_another_base_url_has_no_date_of_its_vendors(db, sandy_settings):
    sandy_settings(OPENAI_API_KEY="dummy", OPENAI_BASE_URL="http://127.0.0.1:1/v1")
    AddedModel.objects.create(name="gpt-4o", vendor="openai", input_price=1, output_price=2)

    assert known_models()["gpt-4o"].retires_on is None


@pytest.mark.parametrize("choice", ["listening_model=whisper-1", "speaking_model=tts-1"])
def test_a_retired_speech_model_cannot_be_chosen_unless_the_name_is_a_server_of_ones_own(go_to, speech_server, choice):
    go_to(date(2027, 2, 26))

    with pytest.raises(CommandError, match="The vendor shut"):
        call_command("sandy_config", choice)
    call_command("sandy_config", "voice=true", choice, f"{choice.partition('_')[0]}_price=0")

    assert Config.load().voice and checked() == []


def test_as_its_models_retire_voice_gives_way_to_the_browser_and_then_to_typing(go_to, speech_server):
    go_to(date(2027, 1, 5))
    call_command("sandy_config", "voice=true", "listening_model=whisper-1", "speaking_model=tts-1")
    assert setup.speaking_model(Config.load()) and len(checked()) == 2

    go_to(date(2027, 1, 6))
    assert setup.can_listen(Config.load()) and setup.speaking_model(Config.load()) is None

    go_to(date(2027, 2, 26))
    call_command("sandy_config", "name=Dana", "speaking_model=")
    assert not setup.can_listen(Config.load()) and "can only type" in checked()[0]

    call_command("sandy_config", "voice=false")
    assert checked() == []
    with pytest.raises(CommandError, match="voice: The vendor shut whisper-1"):
        call_command("sandy_config", "voice=true")
