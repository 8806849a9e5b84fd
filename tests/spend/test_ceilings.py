"""The contract of the ceilings, on the embedded store and on a real Redis."""

from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import pytest
from django.db import OperationalError, connections
from django.db.models import QuerySet
from django.utils import timezone

from sandy import spend
from sandy.models import Alert, LedgerEntry, Purpose
from sandy.providers.base import Fault, ProviderError
from sandy.spend.ceilings.counters import counters
from sandy.spend.sweeping import sweep_ledger

from .helpers import CENT, capped, close, fits, hold, israel, pay, room_is

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("store")]


def alerts():
    return list(Alert.objects.order_by("pk").values_list("kind", "subject", "count"))


def test_an_open_reservation_counts_in_full():
    hold(60)
    assert room_is(40)


def test_settling_gives_back_what_was_not_spent():
    close(hold(60), 10)
    assert room_is(90)


def test_a_cost_above_its_reservation_counts_in_full():
    close(hold(10), 30)
    assert room_is(70)


def test_the_last_nanodollar_fits_and_the_next_does_not():
    config = capped(hourly=99_999_999, daily=99_999_999)
    spend.reserve(99_999_999 * CENT - 1, config=config, purpose=Purpose.VISITOR, model="m")
    spend.reserve(1, config=config, purpose=Purpose.VISITOR, model="m")
    with pytest.raises(ProviderError):
        spend.reserve(1, config=config, purpose=Purpose.VISITOR, model="m")


def test_a_refusal_names_its_ceiling_and_leaves_nothing_behind():
    with pytest.raises(ProviderError) as refused:
        hold(101)
    assert (refused.value.fault, refused.value.detail) == (Fault.CEILING, "hourly")
    assert not LedgerEntry.objects.exists()
    assert room_is(100)


def test_reserving_and_settling_twice_count_once():
    reservation = hold(60)
    assert counters().reserve(reservation.charge, reservation.caps) is None
    assert room_is(40)
    close(reservation, 20)
    close(reservation, 20)
    counters().reserve(reservation.charge, reservation.caps)
    assert room_is(80)


def test_a_new_hour_opens_the_hourly_ceiling_but_not_the_daily(clock):
    config = capped(daily=130)
    pay(100, config)
    clock.advance(minutes=50)
    assert room_is(30, config)


def test_a_call_settles_in_the_window_that_it_was_reserved_in(clock):
    reservation = hold(90)
    clock.advance(hours=1)
    close(reservation, 80)
    assert room_is(100)


def test_staff_and_visitors_cannot_switch_each_other_off():
    pay(100)
    assert room_is(50, purpose=Purpose.TERMINAL)
    pay(50, purpose=Purpose.TERMINAL)
    assert room_is(100, capped(hourly=200))


def test_a_daily_cap_reached_at_ten_to_midnight_in_israel_is_open_at_five_past(clock):
    config = capped(daily=100)
    with timezone.override("America/New_York"):
        clock.set(israel("2026-06-10 23:50"))
        pay(100, config)
        assert not fits(1, config)
        clock.advance(minutes=15)
        assert room_is(100, config)


def test_the_hour_that_repeats_in_autumn_has_a_ceiling_of_its_own(clock):
    clock.set(israel("2026-10-25 01:30"))
    pay(100)
    clock.set(israel("2026-10-25 01:30", fold=1))
    assert room_is(100)
    assert spend.standing(capped())["hourly"].spent == 0


@pytest.mark.parametrize(("day", "hours"), [("2026-03-27", 23), ("2026-10-25", 25)])
def test_a_day_on_which_the_clocks_change_is_one_window_even_after_a_rebuild(clock, day, hours):
    config = capped(daily=100)
    clock.set(israel(f"{day} 00:00"))
    pay(40, config)
    clock.advance(hours=hours, seconds=-1)
    pay(30, config)
    counters().client.flushdb()
    assert room_is(30, config)
    clock.advance(seconds=1)
    assert room_is(100, config)


def test_evicted_counters_are_rebuilt_with_settled_and_open_calls():
    pay(30)
    in_flight = hold(50)
    counters().client.flushdb()
    assert room_is(20)
    close(in_flight, 5)
    assert room_is(65)


def test_settling_into_evicted_counters_does_not_pass_them_off_as_whole():
    pay(30)
    in_flight = hold(50)
    counters().client.flushdb()
    close(in_flight, 5)
    assert room_is(65)


def test_a_day_of_more_calls_than_one_batch_is_rebuilt(clock):
    row = {"created_at": clock.now, "purpose": Purpose.VISITOR, "reserved": CENT, "cost": CENT // 20}
    LedgerEntry.objects.bulk_create(LedgerEntry(**row) for _ in range(1200))
    spend.warm_up()
    assert room_is(40)


def test_simulated_rows_stay_outside_the_ceilings(clock):
    LedgerEntry.objects.create(created_at=clock.now, purpose=Purpose.VISITOR, reserved=90 * CENT, simulated=True)
    assert room_is(100)


def test_counters_expire():
    pay(1)
    assert [counters().client.ttl(key) > 25 * 3600 for key in counters().client.scan_iter()] == [True]


@pytest.mark.django_db(transaction=True)
def test_threads_fill_the_ceiling_and_never_pass_it():
    spend.warm_up()

    def try_to_hold(_):
        try:
            return bool(hold(3))
        except ProviderError:
            return False
        finally:
            connections.close_all()

    with ThreadPoolExecutor(6) as pool:
        admitted = sum(pool.map(try_to_hold, range(60)))
    sweep_ledger()
    assert 33 - 6 <= admitted <= 33
    assert room_is(100 - 3 * admitted)


def test_the_sweep_closes_an_orphan_at_its_reserved_amount_and_leaves_a_live_call(clock):
    hold(30)
    clock.advance(minutes=11)
    hold(20)
    sweep_ledger()
    rows = LedgerEntry.objects.order_by("pk").values_list("state", "cost")
    assert list(rows) == [("abandoned", 30 * CENT), ("reserved", None)]
    assert room_is(50)


def test_the_sweep_settles_counters_that_a_crash_left_behind_the_ledger():
    LedgerEntry.objects.filter(pk=hold(60).entry_id).update(state="settled", cost=10 * CENT)
    sweep_ledger()
    assert room_is(90)


def test_a_settlement_that_the_database_refuses_stays_reserved_and_is_written_later(monkeypatch):
    monkeypatch.setattr("sandy.outages.late_writes.RETRY_SECONDS", 3600)  # leaves it to the sweep
    reservation = hold(60)
    with mock.patch.object(QuerySet, "update", side_effect=OperationalError):
        close(reservation, 10)
    assert spend.usage().cost == 60 * CENT
    assert not fits(41)
    sweep_ledger()
    assert spend.usage().cost == 10 * CENT
    assert room_is(90)


def test_no_reservation_is_given_without_a_ledger_row():
    with mock.patch.object(LedgerEntry, "save", side_effect=OperationalError), pytest.raises(ProviderError) as refused:
        hold(1)
    assert refused.value.fault is Fault.NO_COUNTERS


def test_four_fifths_of_a_ceiling_alerts_once_and_by_settled_spend():
    close(hold(95), 79)
    assert alerts() == []
    pay(1)
    pay(1)
    assert alerts() == [("near_ceiling", "hourly", 1)]


def test_a_refusal_alerts_only_when_settled_spend_leaves_no_room():
    reservation = hold(70)
    assert not fits(40)
    assert alerts() == []
    close(reservation, 70)
    assert not fits(40)
    assert not fits(40)
    assert alerts() == [("ceiling", "hourly", 2)]


def test_a_ceiling_that_is_raised_and_reached_again_is_a_new_notice():
    for cents in (100, 200):
        config = capped(hourly=cents)
        pay(100, config)
        assert not fits(1, config) and not fits(1, config)
    notices = Alert.objects.order_by("pk").values_list("kind", "detail", "count")
    assert list(notices) == [
        ("near_ceiling", "$1.0000 / $1", 1),
        ("ceiling", "$1.0000 / $1", 2),
        ("near_ceiling", "$2.0000 / $2", 1),
        ("ceiling", "$2.0000 / $2", 2),
    ]


def test_health_names_the_store(store):
    assert spend.health() == {"embedded": "embedded", "redis": "ok"}[store]
