import pytest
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
