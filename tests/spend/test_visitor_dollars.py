"""One visitor's own dollars, in the counters. Every test runs on the embedded ones and on Redis."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connections

from sandy import spend
from sandy.conf import deployment
from sandy.conversations.erasure import erase_old_text
from sandy.models import Alert, LedgerEntry, Purpose
from sandy.providers.base import Fault, ProviderError
from sandy.spend.ceilings import counters as counters_module
from sandy.spend.ceilings.counters import Counters, counters
from sandy.spend.sweeping import sweep_ledger

from .helpers import CENT, capped, close, room_is

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("store")]


def hold(cents, payer="dana", limits="visitor:$0.25/d", question_cost=0):
    """None if the visitor's limit refuses it."""
    config = capped()
    config.rate_limits = limits.split()
    own = {"payer": payer, "question_cost": question_cost * CENT}
    try:
        return spend.reserve(cents * CENT, config=config, purpose=Purpose.VISITOR, model="model", **own)
    except ProviderError as error:
        assert error.fault is Fault.VISITOR_LIMIT
        return None


def has_dollars_left(**options):
    if reservation := hold(1, **options):
        close(reservation, 0)
    return bool(reservation)


def test_a_call_counts_at_its_bound_until_it_settles_and_then_at_its_cost():
    reservation = hold(60)
    assert not has_dollars_left() and has_dollars_left(payer="omer")
    close(reservation, 24)
    assert has_dollars_left()
    close(hold(5), 1)
    assert not has_dollars_left() and has_dollars_left(limits="visitor:8/m")


def test_a_refusal_holds_nothing_and_raises_no_alert_even_if_the_site_has_no_room_either():
    close(hold(25), 25)
    assert hold(10) is hold(90) is None
    assert LedgerEntry.objects.count() == 1 and not Alert.objects.exists()
    assert room_is(75)


def test_a_question_is_not_cut_off_by_its_own_cost_but_is_by_that_of_the_visitors_others():
    close(hold(40), 30)
    assert has_dollars_left(question_cost=30)
    assert not has_dollars_left(question_cost=5)


def test_the_hour_and_the_day_open_apart(clock):
    limits = "visitor:$0.10/h visitor:$0.20/d visitor:$5/d"
    left = []
    for _ in range(2):
        close(hold(10, limits=limits), 10)
        assert not has_dollars_left(limits=limits)
        clock.advance(minutes=60)
        left.append(has_dollars_left(limits=limits))
    clock.advance(minutes=12 * 60)
    assert [*left, has_dollars_left(limits=limits)] == [True, False, True]


def test_lost_counters_are_rebuilt_with_each_visitors_part():
    close(hold(20), 20)
    in_flight = hold(5)
    counters().client.flushdb()
    assert not has_dollars_left() and has_dollars_left(payer="omer")
    close(in_flight, 4)
    assert has_dollars_left()


def test_another_process_knows_what_a_visitor_has_spent(monkeypatch):
    other = Counters(deployment().redis_url)
    other.warm_up()
    close(hold(25), 25)
    monkeypatch.setattr(counters_module, "_current", other)
    assert not has_dollars_left()


def test_a_reservation_whose_row_is_gone_is_given_back_to_its_visitor():
    LedgerEntry.objects.filter(pk=hold(30).entry_id).delete()
    sweep_ledger()
    assert has_dollars_left()


@pytest.mark.django_db(transaction=True)
def test_calls_at_once_pass_the_limit_by_one_at_most():
    spend.warm_up()

    def try_to_hold(_):
        try:
            return bool(hold(2))
        finally:
            connections.close_all()

    with ThreadPoolExecutor(4) as pool:
        assert 13 - 4 <= sum(pool.map(try_to_hold, range(24))) <= 13


def test_the_ledger_forgets_who_paid_once_no_limit_needs_it(clock):
    close(hold(1), 1)
    clock.advance(minutes=49 * 60)
    close(hold(1), 1)
    erase_old_text()
    assert list(LedgerEntry.objects.order_by("pk").values_list("payer", flat=True)) == ["", "dana"]
