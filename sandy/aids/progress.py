"""Where the writing of search aids stands, for the knowledge page and the command."""

import math
from dataclasses import dataclass

from django.utils.translation import gettext_lazy as _

from sandy.knowledge.published import current_state
from sandy.llm.availability import known_models
from sandy.models import AidPause, Config, Entry
from sandy.providers.base import Fault
from sandy.providers.catalog import DEMO
from sandy.type_aliases import LazyText

from . import backlog, budget
from .backlog import NoWriter

_NO_ANSWER = _("The vendor is not answering properly.")
OBSTACLES: dict[str, LazyText] = {
    NoWriter.NO_KEY: _("There is no key for the chosen model, so no aids are written."),
    NoWriter.DEMO: _("The demo model cannot write aids. Choose a vendor's model."),
    NoWriter.NO_PRICE: _("The chosen model has no price, so it is never called."),
    NoWriter.RETIRED: _("The vendor has shut the chosen model down, so no aids are written."),
    Fault.CEILING: _("The aids' share of today's staff ceiling has no room for another article."),
    Fault.KEY: _("The vendor rejected the key."),
    Fault.REQUEST: _("The vendor refused the request."),
    Fault.NO_COUNTERS: _("Spending cannot be counted at the moment."),
    **dict.fromkeys((Fault.BUSY, Fault.UNREACHABLE, Fault.BROKEN, Fault.RESTING), _NO_ANSWER),
}


@dataclass(frozen=True, kw_only=True)
class Progress:
    """Of the articles that Sandy may use. Amounts are nanodollars."""

    articles: int
    aided: int
    waiting: int  # new or changed; a changed one may still be aided by what its earlier text had
    failed: int  # given up on, until their text changes
    model: str
    estimate: int | None  # for those waiting
    daily_share: int
    spent_today: int
    is_on: bool
    no_writer: NoWriter | None
    paused_by: str

    @property
    def days(self) -> int:
        """How many days' shares the estimate takes."""
        return math.ceil(self.estimate / self.daily_share) if self.estimate and self.daily_share else 0

    @property
    def obstacle(self) -> str:
        return str(OBSTACLES.get(self.no_writer or self.paused_by, ""))


def progress(config: Config) -> Progress:
    current_state()
    offered, writer, model = Entry.objects.offered(), backlog.writer(config), known_models().get(config.model)
    waiting = list(backlog.waiting().values_list("text_digest", "text_chars"))
    pause = AidPause.objects.first()
    return Progress(
        articles=offered.count(),
        aided=offered.filter(backlog.AIDED).count(),
        waiting=len(waiting),
        failed=offered.filter(backlog.FAILED).count(),
        model=config.model,
        estimate=backlog.likely_cost(model, dict(waiting).values()) if model and model.vendor != DEMO else None,
        daily_share=budget.daily_share(config),
        spent_today=budget.spent_today()[0],
        is_on=config.search_aids,
        no_writer=writer if isinstance(writer, NoWriter) else None,
        paused_by=pause.reason if pause and waiting and config.search_aids else "",
    )
