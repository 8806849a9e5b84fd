import pytest
from django.template.loader import render_to_string
from django.utils import timezone

from sandy.models import Alert, JobRecord
from tests.support.waiting import wait_until


def test_an_alert_gives_advice_and_is_marked_handled_by_a_post(operator):
    alert = Alert.objects.create(kind="ceiling", subject="daily")
    page = f"/admin/sandy/alert/{alert.pk}/"
    assert alert.advice in operator.get(f"{page}change/").text
    assert operator.get(f"{page}handle/").status_code == 405
    operator.post(f"{page}handle/")
    assert not Alert.objects.unhandled()


@pytest.mark.parametrize(
    ("error", "will_retry", "words"),
    [
        ("e-mail: OSError", True, ["השליחה נכשלה", "לא נשלחה באימייל", "תנסה לשלוח שוב"]),
        ("e-mail: OSError; webhook: HTTP 500", False, ["השליחה נכשלה", "לא נשלחה באימייל", "לא הגיעה", "לא יהיו"]),
        ("", True, []),
    ],
)
def test_the_list_shows_a_failed_delivery_and_whether_it_is_tried_again(operator, error, will_retry, words):
    Alert.objects.create(kind="outage", delivery_error=error, deliver_at=timezone.now() if will_retry else None)
    page = operator.get("/admin/sandy/alert/").text
    possible = ["השליחה נכשלה", "לא נשלחה באימייל", "לא הגיעה", "תנסה לשלוח שוב", "לא יהיו"]
    assert [each for each in possible if each in page] == words


def test_an_alerts_page_explains_a_failed_delivery_and_keeps_its_name_small(operator):
    alert = Alert.objects.create(kind="outage", delivery_error="e-mail: ConnectionRefusedError")
    page = operator.get(f"/admin/sandy/alert/{alert.pk}/change/").text
    assert 'להתחבר לשרת. <small class="quiet"><bdi dir="ltr">ConnectionRefusedError' in page and "e-mail:" not in page


def test_the_list_and_the_page_tell_that_a_ceiling_was_raised_since(operator):
    alert = Alert.objects.create(kind="ceiling", subject="daily", detail="$0.0690 / $0.12")
    for path in ("", f"{alert.pk}/change/"):
        page = operator.get(f"/admin/sandy/alert/{path}").text
        assert "כבר לא בתוקף" in page and "הועלתה" in page and "ציטוטים" not in page


@pytest.mark.parametrize(
    ("fault", "detail", "words"),
    [("visitor_limit", "", "לא נשלחה"), ("resting", "", "לא נשלחה"), ("busy", "HTTP 529", "דיווח על עומס")],
)
def test_a_trace_says_in_words_why_a_call_gave_nothing(fault, detail, words):
    steps = [{"kind": "fault", "fault": fault, "detail": detail, "at_ms": 1}]
    page = render_to_string("sandy/admin/common/_trace.html", {"steps": steps})
    assert words in page and fault not in page and ("נכשלה" in page) == bool(detail)


def test_several_alerts_are_marked_at_once(operator):
    ids = [Alert.objects.create(kind="outage", subject=name).pk for name in "abc"]
    operator.post("/admin/sandy/alert/", {"action": "mark_handled", "_selected_action": ids[:2]})
    assert Alert.objects.unhandled().get().pk == ids[2]


@pytest.mark.django_db(transaction=True)
def test_run_now_runs_the_job_outside_the_request(operator):
    assert operator.post("/admin/sandy/jobrecord/run/", {"job": "nothing"}).status_code == 404
    operator.post("/admin/sandy/jobrecord/run/", {"job": "close_orphans"})
    wait_until(lambda: JobRecord.objects.filter(name="close_orphans", result="succeeded").exists())
    assert "sandy-tag good" in operator.get("/admin/sandy/jobrecord/").text
