"""Figures for a period, and what she says when she has none."""

from datetime import date, datetime, time, timedelta

import pytest
from django.utils import timezone
from lxml import html

from sandy.admin.common.roles import CONTENT_TEAM, OPERATORS
from sandy.analyst.periods import named_period, today
from sandy.models import FeedItem, LedgerEntry
from tests.support.editing import member, signed_in
from tests.support.model_server import Reply

PAGE = "/admin/sandy/analystturn/"


def edges_of_last_week():
    """The moments just before it, at its start, at its end and just after it, and its name."""
    week, tick = named_period("last_week", today()), timedelta(seconds=1)
    start = timezone.make_aware(datetime.combine(week.since, time.min))
    end = timezone.make_aware(datetime.combine(week.until + timedelta(days=1), time.min))
    return (start - tick, start, end - tick, end), f"{week.since:%d/%m/%Y} עד {week.until:%d/%m/%Y}"


@pytest.mark.parametrize(
    ("name", "day", "since", "until"),
    [
        ("last_week", "2027-01-03", "2026-12-27", "2027-01-02"),
        ("last_week", "2027-01-02", "2026-12-20", "2026-12-26"),
        ("this_week", "2027-01-03", "2027-01-03", "2027-01-03"),
        ("last_month", "2027-01-31", "2026-12-01", "2026-12-31"),
        ("last_7_days", "2027-01-03", "2026-12-28", "2027-01-03"),
    ],
)
def test_a_period_is_calendar_days_and_a_week_starts_on_sunday(name, day, since, until):
    period = named_period(name, date.fromisoformat(day))
    assert (str(period.since), str(period.until)) == (since, until)


def test_last_weeks_cost_is_that_weeks_real_spending_and_names_its_days(consult, configure):
    configure(model="demo")
    moments, named = edges_of_last_week()
    for at, purpose in zip(moments, ("visitor", "visitor", "eval", "eval"), strict=True):
        LedgerEntry.objects.create(created_at=at, purpose=purpose, reserved=0, cost=10**9)
    LedgerEntry.objects.create(created_at=moments[1], purpose="sample", simulated=True, reserved=0, cost=7 * 10**9)

    reply = consult("כמה עלה השבוע שעבר?", member("operator", OPERATORS))

    amounts = [reply.steps[0].result[f"{name}_usd"] for name in ("total", "visitors", "staff", "simulated")]
    assert (amounts, named in reply.text, reply.unverified) == ([2, 1, 1, 7], True, [])
    assert [reply.text[each.start : each.end] for each in reply.figures[:2]] == named.split(" עד ")


def test_last_weeks_unanswered_topics_count_that_week_alone(consult, configure, ask):
    configure(model="demo")
    moments, named = edges_of_last_week()
    for at in moments:
        FeedItem.objects.filter(pk=ask("יש פקס").pk).update(asked_at=at)
    FeedItem.objects.filter(pk=ask("שעות פתיחה", "answered").pk).update(asked_at=moments[1])
    ask("תשלום במזומן")

    reply = consult("אילו נושאים נשארו בלי מענה בשבוע שעבר?", member("writer", CONTENT_TEAM))

    assert [(item["title"], item["handoffs"]) for item in reply.steps[0].result["items"]] == [("יש פקס", 2)]
    assert (reply.periods, reply.unverified) == ([named], [])


@pytest.mark.parametrize(
    "days", [{}, {"since": "0001-01-01"}, {"since": "9999-12-31"}, {"period": "today", "since": "2026-01-01"}]
)
def test_a_period_that_makes_no_sense_is_sent_back(model, consult, days):
    model.plays(Reply(tool="spending_in_period", arguments=days), Reply(tool="no_tool_fits"))
    assert "Give either" in consult("כמה?", member("operator", OPERATORS)).steps[0].error


def test_all_time_figures_are_marked_so_though_the_model_calls_them_last_weeks(model, configure):
    model.plays(Reply(tool="find_items", arguments={"kind": "topics"}), Reply(text="אלה נושאי השבוע שעבר"))
    page = signed_in("writer", CONTENT_TEAM).post(f"{PAGE}ask/", {"question": "מה היה בשבוע שעבר?"}, follow=True)
    assert html.fromstring(page.text).xpath('//*[@class="analyst-period"]/strong/text()') == ["כל התקופה"]


@pytest.mark.parametrize("says", [Reply(tool="no_tool_fits"), Reply(text="אין לי כלי כזה, אבל בערך 77")])
def test_having_no_tool_is_said_plainly(model, consult, says):
    model.plays(says)
    reply = consult("כמה נרשמו לניוזלטר?", member("writer", CONTENT_TEAM))
    assert (reply.outcome, "אין לי כלי" in reply.text, "77" in reply.text) == ("no_answer", True, False)


@pytest.mark.parametrize(("role", "offered"), [(CONTENT_TEAM, 5), (OPERATORS, 2)])
def test_a_role_is_offered_only_questions_that_it_gets_an_answer_to(configure, role, offered):
    configure(model="demo")
    client = signed_in("staff", role)
    examples = html.fromstring(client.get(PAGE).text).xpath('//*[@id="analyst-ready"]/button/@value')

    for example in examples:
        client.post(f"{PAGE}ask/", {"question": example})

    page = client.get(PAGE).text
    assert len(examples) == page.count('data-outcome="answered"') == offered
    assert "הרשאה" not in page
