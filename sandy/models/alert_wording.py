"""What each alert means for visitors, and what to do about it. The admin, the e-mail and the webhook all say this."""

from dataclasses import dataclass

from django.utils.translation import gettext_lazy as _

from sandy.type_aliases import LazyText


@dataclass(frozen=True, kw_only=True)
class Explanation:
    effect: LazyText
    remedy: LazyText
    title: LazyText | None = None  # in place of the kind and the subject


# By name. The scheduler fills it, since jobs are defined far above the models.
JOB_LABELS: dict[str, LazyText] = {}

SPENT = _("Spent so far: %(spent)s of %(cap)s.")

_CHECK_TRAFFIC = _("Check that the traffic is real. If it is, consider raising the ceiling in the settings.")
_RAISE = _("To resume now, raise this ceiling in the settings. First check that the traffic is real.")
_QUOTES_OR_TYPING = _(
    "Questions that go to this vendor get quotes from the site in place of an answer. "
    "If it is the speech service, visitors can still type and read."
)

BY_KIND = {
    "near_ceiling": Explanation(effect=_("Visitors still get answers."), remedy=_CHECK_TRAFFIC),
    "ceiling": Explanation(effect=_("Visitors get quotes from the site in place of answers."), remedy=_RAISE),
    "key_rejected": Explanation(
        effect=_QUOTES_OR_TYPING,
        remedy=_(
            "Check the key, and the account's balance with the vendor. After replacing a key, restart the server."
        ),
    ),
    "outage": Explanation(
        effect=_QUOTES_OR_TYPING,
        remedy=_(
            "Sandy tries again by herself. If it goes on, check the vendor's status page or choose another model."
        ),
    ),
    "request_refused": Explanation(
        effect=_(
            "A question whose request is refused gets quotes from the site in place of an answer. "
            "If it is the speech service, visitors can still type and read."
        ),
        remedy=_("Check the model's name in the settings, and the spending limit set at the vendor."),
    ),
    "no_price": Explanation(
        effect=_("A model with no price is never called, so questions that go to it get quotes from the site."),
        remedy=_("Choose another model, or add this one's prices."),
    ),
    "model_retiring": Explanation(
        effect=_("Until then it works as usual. Afterwards, if it is the model that answers, visitors get quotes."),
        remedy=_("Choose another model in the settings before that day, and try it out first."),
    ),
    "model_retired": Explanation(
        effect=_("Sandy no longer calls it. If it is the model that answers, visitors get quotes from the site."),
        remedy=_("Choose another model in the settings."),
    ),
    "redis_away": Explanation(
        effect=_("Spending cannot be counted, so no paid call is made and visitors get quotes from the site."),
        remedy=_("Ask whoever runs the server to start Redis. Answers then resume by themselves."),
    ),
    "index_stale": Explanation(
        effect=_("Visitors get answers, but search may miss new and edited articles."),
        remedy=_("Check that the data folder has room and can be written. The index then catches up by itself."),
    ),
    "disk_full": Explanation(
        effect=_("Once it is full, new content and visitors' conversations may not be saved."),
        remedy=_("Make room on the disk."),
    ),
    "job_failed": Explanation(
        effect=_("Visitors get answers as usual, but this job's work was not done."),
        remedy=_("A scheduled job is tried again by itself. If it keeps failing, have the server's log read."),
    ),
    "finding": Explanation(
        effect=_("Visitors get answers as usual. The finding is about particular answers."),
        remedy=_("Open the latest question, and check its answer and the articles that were read."),
    ),
}

BY_KIND_AND_SUBJECT = {
    ("near_ceiling", "hourly"): Explanation(
        title=_("Spending has passed 80 percent of the hourly ceiling"),
        effect=_("Visitors still get answers. At the ceiling, they get quotes from the site until the hour ends."),
        remedy=_CHECK_TRAFFIC,
    ),
    ("near_ceiling", "daily"): Explanation(
        title=_("Spending has passed 80 percent of the daily ceiling"),
        effect=_("Visitors still get answers. At the ceiling, they get quotes from the site until midnight."),
        remedy=_CHECK_TRAFFIC,
    ),
    ("near_ceiling", "staff"): Explanation(
        title=_("Spending has passed 80 percent of the staff's daily ceiling"),
        effect=_("Visitors are not affected. At the ceiling, the staff's own use of the model stops until midnight."),
        remedy=_("If more is planned for today, such as a test run, raise the staff's ceiling in the settings."),
    ),
    ("ceiling", "hourly"): Explanation(
        title=_("The hourly ceiling was reached"),
        effect=_("Until the hour ends, visitors get quotes from the site in place of answers."),
        remedy=_RAISE,
    ),
    ("ceiling", "daily"): Explanation(
        title=_("The daily ceiling was reached"),
        effect=_("Until midnight, visitors get quotes from the site in place of answers."),
        remedy=_RAISE,
    ),
    ("ceiling", "staff"): Explanation(
        title=_("The staff's daily ceiling was reached"),
        effect=_(
            "Visitors are not affected. Until midnight, the playground, test runs, the analyst and the writing of "
            "search aids cannot use the model."
        ),
        remedy=_("To resume now, raise the staff's ceiling in the settings."),
    ),
    ("job_failed", "celery"): Explanation(
        title=_("The service that runs background jobs is not working"),
        effect=_("Visitors get answers as usual. Mail, alerts and other background work may be ten minutes late."),
        remedy=_("Ask whoever runs the server to start Celery's worker and beat."),
    ),
}
