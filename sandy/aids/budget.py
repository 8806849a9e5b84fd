"""How much of the staff's ceiling the aids may use. The rest is left for the playground, tests and the analyst."""

from django.db.models import Q, Sum
from django.utils import timezone

from sandy.core.money import to_nanos, worst_case
from sandy.models import Config, LedgerEntry, Purpose
from sandy.providers.base import Request
from sandy.spend.ceilings.windows import Account

OWN_PERCENT = 50
ALL_STAFF_PERCENT = 75  # below the share at which operators are warned


def daily_share(config: Config) -> int:
    return to_nanos(config.staff_daily_cap_usd) * OWN_PERCENT // 100


def spent_today() -> tuple[int, int]:
    """Nanodollars: on aids, and by the staff in all."""
    sums = (
        Account.at(timezone.now(), staff=True)
        .entries()
        .aggregate(
            aids=Sum(LedgerEntry.CHARGED, filter=Q(purpose=Purpose.AIDS), default=0),
            staff=Sum(LedgerEntry.CHARGED, default=0),
        )
    )
    return int(sums["aids"]), int(sums["staff"])


def room(config: Config) -> int:
    """The job's lease makes it the only spender on aids, so reading the ledger is enough."""
    on_aids, by_staff = spent_today()
    staff_limit = to_nanos(config.staff_daily_cap_usd) * ALL_STAFF_PERCENT // 100
    return max(min(daily_share(config) - on_aids, staff_limit - by_staff), 0)


def worst_cost(request: Request) -> int:
    tokens = request.most_prompt_tokens()
    tiers = filter(None, (request.model.prices, request.model.prices_for(tokens)))
    return max(worst_case(tokens, request.most_output_tokens(), prices).total for prices in tiers)
