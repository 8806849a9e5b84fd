from datetime import datetime

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone, translation

from sandy.admin.common.code_names import REASONS
from sandy.admin.operations.transcript_screen import exchange_url
from sandy.chat import tools
from sandy.conversations.erasure import erase_old_text
from sandy.core.reasons import Reason
from sandy.models import Conversation, Exchange, Finding
from sandy.providers.base import Fault
from tests.support.traffic import add_rows, asked, changelists

LISTS = ["/admin/sandy/exchange/", "/admin/sandy/conversation/"]
HOSTILE = "<img src=x onerror=alert(1)> ![a](https://elsewhere.example/a.png) [b](javascript:alert(1)) **bold**"


@pytest.mark.parametrize("page", LISTS)
def test_each_filter_and_the_search_find_their_rows(operator, page):
    late = datetime(2026, 3, 1, 23, 50, tzinfo=timezone.get_default_timezone())
    wanted = asked("מבוקש", answer="חשבונית", outcome="unanswered", helpful=False, asked_at=late, total_ms=900)
    Finding.objects.create(exchange=wanted, kind="number")
    asked("אחר", purpose="terminal", total_ms=5)
    for query in [
        *("q=חשבונית", "outcome=unanswered", "vote=down", "alert=any", "alert=number", "by=traffic", "slower=900"),
        "since=2026-03-01&until=2026-03-01",
    ]:
        response = operator.get(f"{page}?{query}")
        assert response.context["cl"].result_count == 1 and "מבוקש" in response.text, query


@pytest.mark.parametrize("query", ["since=soon", "until=9999-12-31", "outcome=%00", "q=%00", "read=%00", "slower=²"])
def test_a_bad_filter_is_no_server_error(operator, query):
    assert operator.get(f"{LISTS[0]}?{query}").status_code in (200, 302)


def test_text_is_inert_and_the_token_is_on_no_page(operator):
    step = {"kind": "tool", "name": HOSTILE, "arguments": {"items": HOSTILE}, "result": HOSTILE, "at_ms": 1}
    source = {"key": "a", "title": HOSTILE, "url": "javascript:alert(1)"}
    row = asked(HOSTILE, answer=HOSTILE, comment=HOSTILE, model="demo", sources=[source], trace={"steps": [step]})
    for url in [*LISTS, exchange_url(row, trace=True), f"{LISTS[1]}trace/{row.pk}/"]:
        html = operator.get(url).text
        assert "&lt;img" in html and "<img src=x" not in html and 'src="http' not in html
        assert 'href="javascript' not in html and row.conversation.token not in html
    assert "<strong>bold</strong>" in operator.get(exchange_url(row)).text


def test_a_token_cannot_be_spelled_out_through_filters(operator):
    assert operator.get(f"{LISTS[1]}?token__startswith=a").status_code == 400
    assert operator.get(f"{LISTS[1]}export/?token__startswith=a").status_code == 400


def test_every_reason_has_words():
    assert {*tools.REASONS, *Reason, *Fault} <= REASONS.keys()


def test_no_page_makes_more_queries_for_more_rows(admin_client):
    def counts():
        Exchange.objects.filter(pk__in=list(Exchange.objects.values_list("pk", flat=True))[::2]).update(
            conversation=longest
        )
        found = {}
        for name, url in (changelists() | {"one": f"{LISTS[1]}{longest.pk}/change/"}).items():
            admin_client.get(url, follow=True)
            with CaptureQueriesContext(connection) as queries:
                assert admin_client.get(url, follow=True).status_code == 200
            found[name] = len(queries)
        return found

    longest = Conversation.objects.create()
    add_rows(4, 2)
    few = counts()
    add_rows(30, 15)
    assert counts() == few


def test_a_trace_that_went_with_an_earlier_question_says_that_it_was_erased(operator):
    operator.cookies["admin_language"] = "en"
    old = asked("סוד", asked_at=datetime(2001, 1, 1, tzinfo=timezone.get_default_timezone()))
    later = asked(conversation=old.conversation, model="demo", trace={"prompt": [{"part": "user", "text": "סוד"}]})
    erase_old_text()
    for url in (exchange_url(later, trace=True), f"{LISTS[1]}trace/{later.pk}/"):
        html = operator.get(url).text
        assert "was shown was erased" in html and "No model was called" not in html and "סוד" not in html


def test_a_call_that_failed_is_not_told_as_one_that_was_never_made():
    with translation.override("he"):
        for fault in (Fault.KEY, Fault.REQUEST, Fault.BUSY, Fault.UNREACHABLE):
            assert str(REASONS[fault]).startswith("הפנייה למודל נכשלה")
        for fault in (Fault.RESTING, Fault.CEILING, Fault.VISITOR_LIMIT, Fault.NO_COUNTERS):
            assert str(REASONS[fault]).startswith("פנייה למודל לא נשלחה")
