"""Everything that is held about one visitor."""

from dataclasses import dataclass

from sandy.models import Conversation, InboxMessage

from .identifiers import Identifier
from .staff_copies import StaffCopies, find_copies
from .visitor_words import VisitorWords


@dataclass(frozen=True, kw_only=True)
class Holdings:
    conversations: list[Conversation]
    copies: StaffCopies
    # Messages that hold the contact, in conversations that may be someone else's.
    mentions: list[InboxMessage]

    def __bool__(self) -> bool:
        return bool(self.conversations or self.copies or self.mentions)

    @property
    def conversation_ids(self) -> list[int]:
        return [conversation.pk for conversation in self.conversations]

    @property
    def mentioned_in(self) -> list[int]:
        return sorted({message.thread_id for message in self.mentions})


def held_about(identifier: Identifier) -> Holdings:
    """A second contact in these conversations is not followed: nothing shows that it is the same person's."""
    conversations = list(Conversation.objects.filter(identifier.left_with).select_related("thread").order_by("pk"))
    ids = [conversation.pk for conversation in conversations]
    elsewhere = InboxMessage.objects.exclude(text="").exclude(thread__in=ids).only("thread", "text")
    return Holdings(
        conversations=conversations,
        copies=find_copies(VisitorWords(ids, identifier)),
        mentions=[message for message in elsewhere.iterator() if identifier.pattern.search(message.text)],
    )


def held_in(conversation: Conversation) -> Holdings:
    """Once retention has erased a conversation, staff's copies may be all that is left of it."""
    conversations = [] if conversation.erased_at else [conversation]
    return Holdings(conversations=conversations, copies=find_copies(VisitorWords([conversation.pk])), mentions=[])
