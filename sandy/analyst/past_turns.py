"""Each staff member's conversation with the analyst, and its erasure."""

from collections.abc import Collection
from datetime import timedelta

from django.db.models import QuerySet
from django.dispatch import receiver
from django.utils import timezone

from sandy.conversations.erasure import erasing
from sandy.insights.feed import placing  # noqa: F401  (its receiver retitles the topics, and must come before this one)
from sandy.insights.feed.topic_state import feed_lock
from sandy.models import AnalystQuote, AnalystTurn, Config, Topic
from sandy.type_aliases import RequestUser

from .questions import PastTurn, Reply

SHOWN_TURNS = 30


def turns_of(user: RequestUser) -> list[AnalystTurn]:
    """The latest, oldest first, without those whose results the user may no longer see."""
    _erase_stale(AnalystQuote.objects.filter(turn__user=user.pk))
    latest = AnalystTurn.objects.filter(user=user.pk).order_by("-pk")[:SHOWN_TURNS]
    return [turn for turn in reversed(latest) if user.has_perms(turn.reply.get("permissions", ()))]


def earlier(user: RequestUser) -> tuple[PastTurn, ...]:
    return tuple(PastTurn(question=t.question, reply=Reply.from_json(t.reply)) for t in turns_of(user) if t.reply)


def finish(turn_id: int, reply: Reply) -> None:
    """Under the lock that erasure takes, since a title may have been erased while she was answering."""
    with feed_lock():
        turn = AnalystTurn.objects.filter(pk=turn_id, erased=False)
        if turn.update(reply=reply.as_json()):  # else it was reset or erased meanwhile
            AnalystQuote.objects.bulk_create(AnalystQuote(turn_id=turn_id, title=title) for title in reply.quotes)
            _erase_stale(AnalystQuote.objects.filter(turn=turn_id))


def reset(user: RequestUser) -> None:
    AnalystTurn.objects.filter(user=user.pk).delete()


def erase_old_turns() -> None:
    AnalystTurn.objects.filter(asked_at__lt=timezone.now() - timedelta(days=Config.load().retention_days)).delete()
    erase_stale_turns()


@receiver(erasing)
def erase_stale_turns(**_: object) -> None:
    _erase_stale(AnalystQuote.objects.all())


def erase_turns(ids: Collection[int]) -> None:
    # The question goes too, since it may name the title.
    AnalystTurn.objects.filter(pk__in=ids).update(question="", reply={}, erased=True)
    AnalystQuote.objects.filter(turn__in=ids).delete()


def _erase_stale(quotes: QuerySet[AnalystQuote]) -> None:
    """Erases turns that quote a title which no topic has now. This survives merges, splits and renames."""
    stale = quotes.exclude(title__in=Topic.objects.values("title"))
    if ids := set(stale.values_list("turn", flat=True)):
        erase_turns(ids)
