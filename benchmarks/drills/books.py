"""After the drills: what the site has stored, against what visitors heard and what the model billed."""

import tomllib
from collections.abc import Iterator, Sequence
from decimal import Decimal

import httpx2
import redis

from benchmarks.harness.processes import ROOT, holds_within
from benchmarks.harness.report import Figure, at_most
from benchmarks.harness.visitors import Visit

from .deployment import MODEL, Deployment
from .faults import wait_for_jobs

PRICE_OF = {"input_tokens": "input", "cache_read_input_tokens": "cache_read", "output_tokens": "output"}
NANODOLLARS_AT_A_DOLLAR_A_MILLION = 1000


def check_books(site: Deployment, visits: Sequence[Visit]) -> Iterator[Figure]:
    holds_within(30, lambda: not any(site.folder.glob("late-writes/*")))
    wait_for_jobs(site)
    heard = {int(each.message_id[1:]): (each.outcome, each.text) for each in visits if each.message_id}
    stored = {pk: (outcome, text) for pk, outcome, text in site.sql("SELECT id, outcome, answer FROM sandy_exchange")}
    yield Figure("Questions asked, and taken", f"{len(visits)}, {len(heard)}")
    yield at_most("Replies other than 200 or 503", sum(each.status not in (0, 200, 503) for each in visits), 0)
    yield at_most("Taken, and not answered to the end", sum(not outcome for outcome, _ in heard.values()), 0)
    yield at_most("Not stored as the visitor heard it", sum(stored.get(pk) != heard[pk] for pk in heard), 0)
    yield at_most("Stored, though refused", len(stored.keys() - heard.keys()), 0)
    yield at_most(
        "Reads stored twice", len(site.sql("SELECT 1 FROM sandy_read GROUP BY exchange_id, key HAVING count(*) > 1")), 0
    )

    bill = httpx2.get(f"{site.model_url}/bill", trust_env=False).json()
    ((calls, cost),) = site.sql("SELECT count(*), sum(coalesce(cost, reserved)) FROM sandy_ledgerentry")
    ((answers_cost,),) = site.sql("SELECT sum(cost) FROM sandy_exchange")
    yield _equal("Calls in the ledger", calls, bill["calls"])
    yield _equal("Nanodollars in the ledger", cost, _price(bill))
    yield _equal("Nanodollars stored with the answers", answers_cost, _price(bill))
    holds_within(10, lambda: _counted(site) == _price(bill))
    yield _equal("Nanodollars against the ceilings", _counted(site), _price(bill))


def _price(bill: dict[str, int]) -> int:
    catalog = tomllib.loads((ROOT / "sandy/providers/catalog.toml").read_text(encoding="utf-8"), parse_float=Decimal)
    prices = catalog["models"][MODEL]["prices"]
    return int(
        sum(bill[tokens] * prices[price] for tokens, price in PRICE_OF.items()) * NANODOLLARS_AT_A_DOLLAR_A_MILLION
    )


def _counted(site: Deployment) -> int:
    with redis.Redis.from_url(site.redis_url) as client:
        return sum(int(client.hget(key, "held") or 0) for key in client.scan_iter("sandy:*:spend:visitors:*"))


def _equal(name: str, value: int, billed: int) -> Figure:
    return Figure(name, value, str(billed), value == billed)
