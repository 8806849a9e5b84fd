"""What every change to a thread goes through, whoever makes it."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.utils import timezone

from sandy.models import Conversation, InboxThread


def locked_conversation(pk: int) -> Conversation:
    """Changes and erasure take turns on this row. Raises `Conversation.DoesNotExist` once it is erased."""
    return Conversation.objects.select_for_update().get(pk=pk, erased_at=None)


@contextmanager
def locked_thread(pk: int) -> Iterator[InboxThread]:
    with transaction.atomic():
        conversation = locked_conversation(pk)
        yield conversation.thread


def save_thread(thread: InboxThread, state: str = "", *, is_private: bool = False) -> None:
    """A private change, such as a note, wakes no visitor's widget."""
    if state:
        thread.conversation.state = state
        thread.conversation.save(update_fields=["state"])
    if state == Conversation.State.CLOSED:
        thread.waiting_since = None
    thread.changed_at = timezone.now()
    thread.revision += not is_private
    thread.save()
