"""A record of each write to the content, made in the write's own transaction and erased when the entry follows.

Entries are brought in step after the commit. If the process dies first, or fails, any other finishes from this record.
"""

import logging
from collections import defaultdict
from collections.abc import Iterable

from django.db import transaction

from sandy.models.knowledge import PendingChange

from . import entry_sync
from .sources import sources

logger = logging.getLogger(__name__)


def record(label: str, ids: Iterable[str]) -> None:
    """Never raises, since it runs inside an editor's save."""
    try:
        with transaction.atomic():
            PendingChange.objects.bulk_create([PendingChange(source=label, object_id=id_) for id_ in ids])
    except Exception:
        logger.exception("A change could not be recorded for the index")


def apply_recorded(at_most: int | None = None) -> None:
    """Brings the entries in step with every recorded write. Does nothing if they are more than `at_most`."""
    rows = PendingChange.objects.order_by("pk").values_list("source", "object_id")
    changes = list(rows if at_most is None else rows[: at_most + 1])
    if at_most is not None and len(changes) > at_most:
        return
    ids_by_label = defaultdict(list)
    for label, id_ in dict.fromkeys(changes):
        ids_by_label[label].append(id_)
    if entry_ids := ids_by_label.pop(PendingChange.ADDITIONS, None):
        entry_sync.revise([int(id_) for id_ in entry_ids])
    for source in sources():
        entry_sync.sync(source, ids_by_label.pop(source.label, ()))
    if ids_by_label:  # sources that have left the settings
        PendingChange.objects.filter(source__in=ids_by_label).delete()
