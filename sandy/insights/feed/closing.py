"""Closes a topic, with an article or by its status, and reopens it."""

from collections.abc import Iterable, Sequence

from django.db.models import F
from django.utils import timezone

from sandy import knowledge
from sandy.models import Entry, FeedItem, Phrasing, Topic
from sandy.models.topics import SAMPLE, Proposal
from sandy_text import hebrew

from . import curation
from .topic_state import feed_lock


def confirm(topic_id: int, entry: Entry, phrasings: Sequence[str], title: str) -> None:
    """The phrasings and the title are as staff reviewed them. Retention leaves them."""
    if not knowledge.articles([entry.key]):
        raise curation.StaleTopic
    with feed_lock():
        covered = {"covered_by": entry, "covered_at": timezone.now(), "reopened_at": None}
        if not Topic.objects.filter(pk=topic_id).update(status=Topic.Status.COVERED, dismissed=False, **covered):
            raise curation.StaleTopic
        curation.rename(topic_id, title)
        Proposal.objects.filter(topic=topic_id, rejected=False).delete()
        known = set(map(hebrew.normalize, entry.phrasings.values_list("text", flat=True)))
        for text in phrasings:
            if hebrew.normalize(text) not in known:
                known.add(hebrew.normalize(text))
                Phrasing.objects.create(entry=entry, text=text)  # one by one, since the index listens to saves


def set_status(topic_ids: Iterable[int], status: str) -> None:
    with feed_lock():
        changing = Topic.objects.filter(pk__in=topic_ids).exclude(status=status)
        if status == Topic.Status.COVERED:
            changing.update(status=status, covered_at=timezone.now(), reopened_at=None)
        else:
            changing.update(status=status)


def reopen(unanswered_ids: list[int]) -> None:
    """Reopens the covered topics on which one of these questions went unanswered afterwards."""
    again = FeedItem.objects.filter(pk__in=unanswered_ids, asked_at__gt=F("topic__covered_at")).exclude(SAMPLE)
    Topic.objects.filter(pk__in=again.values("topic"), status=Topic.Status.COVERED).update(
        status=Topic.Status.NEW, reopened_at=timezone.now()
    )
