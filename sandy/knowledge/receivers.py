"""Signal receivers that update `Entry` rows on commit. Nothing here may break an editor's save."""

import logging
import threading
from collections.abc import Iterable, Sequence

from django.db import models, transaction
from django.db.models.signals import post_delete, post_save

from sandy.models.knowledge import Entry, PendingChange, Phrasing

from . import entry_sync, pending_changes
from .index import search_index
from .sources import ContentSource, sources

logger = logging.getLogger(__name__)


class _Pending(threading.local):
    def __init__(self) -> None:
        self.objects: set[tuple[str, str]] = set()  # (source label, id)
        self.entries: set[int] = set()


_pending = _Pending()


def connect_signals() -> None:
    # Connected for each model, since a listener to every delete would turn off Django's fast deletes everywhere.
    for signal in (post_save, post_delete):
        signal.connect(_addition_changed, sender=Entry)
        signal.connect(_addition_changed, sender=Phrasing)
        for source in sources():
            for model in source.model._meta.apps.get_models():
                if source.holds(model):
                    signal.connect(_object_changed, sender=model)
    for source in sources():
        if source.batch_signal:
            source.batch_signal.connect(_batch_changed)
        if source.write_signal:
            source.write_signal.connect(_objects_written, sender=source.model)


def apply_pending() -> None:
    """Also called before each look-up, so that code inside a transaction sees its own changes."""
    objects, entry_ids = _pending.objects, _pending.entries
    if not (objects or entry_ids):
        return
    _pending.objects, _pending.entries = set(), set()
    try:
        if entry_ids:
            entry_sync.revise(sorted(entry_ids))
        for source in sources():
            entry_sync.sync(source, sorted(id_ for label, id_ in objects if label == source.label))
    except Exception:
        logger.exception("A change was not indexed, and will be tried again")


def _object_changed(instance: models.Model, using: str, **_: object) -> None:
    for source in sources():
        if source.holds(type(instance)):
            _note_object(source.label, source.id_of(instance.pk))
            transaction.on_commit(apply_pending, using)


def _addition_changed(instance: Entry | Phrasing, using: str, **_: object) -> None:
    entry_id = instance.entry_id if isinstance(instance, Phrasing) else instance.pk
    _pending.entries.add(entry_id)
    pending_changes.record(PendingChange.ADDITIONS, [str(entry_id)])
    # A form saves every column, including those that changed since it was loaded.
    if isinstance(instance, Entry) and instance.object_id:
        _note_object(instance.source, instance.object_id)
    transaction.on_commit(apply_pending, using)


def _note_object(label: str, id_: str) -> None:
    _pending.objects.add((label, id_))
    pending_changes.record(label, [id_])


def _objects_written(sender: type[models.Model], ids: Sequence[object], **_: object) -> None:
    """With no ids, it asks for earlier writes to be finished."""
    if not ids:
        transaction.on_commit(_finish_earlier_writes)
        return
    for source in sources():
        if source.model is sender:
            pending_changes.record(source.label, map(source.id_of, ids))


def _finish_earlier_writes() -> None:
    try:
        pending_changes.apply_recorded()
        search_index.snapshot(entry_sync.state().version, patient=True)
    except Exception:
        logger.exception("Earlier changes were not indexed, and will be tried again")


def _batch_changed(signal: object, sender: object, keys: Iterable[str] | None = None, **_: object) -> None:
    try:
        listeners = [source for source in sources() if source.batch_signal is signal]
        for source in [source for source in listeners if source.model is sender] or listeners:
            _sync_batch(source, None if keys is None else list(keys))
        # A large batch takes a while to index, which is better spent here than on the next visitor.
        search_index.snapshot(entry_sync.state().version, patient=True)
    except Exception:
        logger.exception("A batch of changes was not indexed")


def _sync_batch(source: ContentSource, keys: list[str] | None) -> None:
    ids = [id_ for batch in entry_sync.batches(keys or ()) for id_ in source.ids_of_keys(batch)]
    if keys is None or len(ids) < len(keys):  # some were deleted, or cannot be looked up
        entry_sync.sync_source(source)
    else:
        entry_sync.sync(source, ids)
