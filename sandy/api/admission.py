"""Deciding whether a question is taken, before any work is done for it."""

from contextlib import nullcontext
from dataclasses import dataclass
from uuid import UUID

from django.db import IntegrityError, transaction

from sandy.chat import exchanges
from sandy.chat.values import Question
from sandy.inbox import visitor_actions
from sandy.limits import rate_limits
from sandy.models import Conversation, Exchange, InboxMessage

from .fields import MAX_MESSAGE_CHARS, request_id_in, string_in
from .gate import BROWSING_RATES, Gate
from .refusals import Refusal

MAX_EXCHANGES = 100
MAX_PAGE_URL_CHARS = 4000
# Messages to a person cost nothing, and come faster than questions do.
FORWARDING_RATES = ("visitor:30/m", "conversation:120/h")


@dataclass(frozen=True, kw_only=True)
class Admitted:
    token: str
    exchange_id: int
    question: Question | None  # None: this request was taken before, and its answer is replayed


@dataclass(frozen=True, kw_only=True)
class Forwarded:
    """A person has the conversation, and the message went to them."""

    token: str
    message_id: int


def admit(gate: Gate) -> Admitted | Forwarded:
    gate.require_enabled()
    try:
        message, token, page_url, request_id = _fields(gate.body())
        replay = _taken_before(request_id, token)
        conversation = gate.conversation(token) if token and not replay else None
    except Refusal:
        gate.count(BROWSING_RATES, "browsing")
        raise
    if replay:
        gate.count(BROWSING_RATES, "browsing")
        return replay
    try:
        if conversation and (forwarded := _forward(gate, conversation, message, request_id)):
            return forwarded
        return _ask(gate, conversation, message, page_url, request_id)
    except Conversation.DoesNotExist:
        raise Refusal("no_conversation") from None
    except visitor_actions.ThreadFull:
        raise Refusal("conversation_full") from None
    except IntegrityError:
        if request_id is None:
            raise
        if replay := _taken_before(request_id, token):  # its twin arrived at the same moment
            return replay
        raise Refusal("malformed") from None  # the id is another conversation's


def _forward(gate: Gate, conversation: Conversation, message: str, request_id: UUID | None) -> Forwarded | None:
    if conversation.state != Conversation.State.WITH_PERSON:
        return None
    gate.count(FORWARDING_RATES, "forwarding", conversation.token)
    stored = visitor_actions.forward(conversation, message, request_id)
    return Forwarded(token=conversation.token, message_id=stored.pk) if stored else None


def _ask(
    gate: Gate, conversation: Conversation | None, message: str, page_url: str, request_id: UUID | None
) -> Admitted:
    gate.count(gate.config.rate_limits, "chat", conversation.token if conversation else "")
    if conversation is None:
        conversation = Conversation(visitor=rate_limits.visitor_hash(gate.request))
    elif conversation.exchanges.count() >= MAX_EXCHANGES:
        raise Refusal("conversation_full")
    page_url = page_url if len(page_url) <= MAX_PAGE_URL_CHARS else ""
    is_waiting = conversation.state == Conversation.State.WAITING
    with transaction.atomic() if is_waiting else nullcontext():
        question = exchanges.open_exchange(message, conversation, gate.config, page_url=page_url, request_id=request_id)
        assert question.exchange_id is not None
        if is_waiting:
            visitor_actions.note_question(conversation, question.exchange_id)
    return Admitted(token=conversation.token, exchange_id=question.exchange_id, question=question)


def _fields(body: dict[str, object]) -> tuple[str, str, str, UUID | None]:
    message, token, page_url = (string_in(body, name) for name in ("message", "conversation", "page_url"))
    if len(message) > MAX_MESSAGE_CHARS:
        raise Refusal("too_long")
    if not message:
        raise Refusal("malformed")
    return message, token, page_url, request_id_in(body)


def _taken_before(request_id: UUID | None, token: str) -> Admitted | Forwarded | None:
    if request_id is None:
        return None
    row = Exchange.objects.filter(request_id=request_id).values_list("pk", "conversation__token", "erased_at").first()
    if row is None:
        return _forwarded_before(request_id, token) if token else None
    exchange_id, token, erased_at = row
    if erased_at:
        raise Refusal("no_conversation")
    return Admitted(token=token, exchange_id=exchange_id, question=None)


def _forwarded_before(request_id: UUID, token: str) -> Forwarded | None:
    messages = InboxMessage.objects.filter(request_id=request_id, thread__conversation__token=token, erased_at=None)
    message_id = messages.values_list("pk", flat=True).first()
    return Forwarded(token=token, message_id=message_id) if message_id else None
