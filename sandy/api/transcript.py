"""A whole conversation as its visitor sees it. What staff wrote among themselves is not in it."""

from django.utils import translation
from django.utils.translation import gettext as _

from sandy.inbox import contact, records, team
from sandy.inbox.timeline import Step, name_for_visitor, timeline
from sandy.models import Config, Conversation, Exchange, InboxMessage, InboxThread
from sandy.providers.base import Json

from . import payloads

Kind = InboxMessage.Kind


def transcript(conversation: Conversation, config: Config) -> Json:
    # Read first, so that a change in between makes the revision stale and never the messages.
    thread = _thread_of(conversation)
    conversation = thread.conversation if thread else conversation
    steps = timeline(conversation)
    replies = [step for step in steps if isinstance(step, InboxMessage) and step.kind == Kind.STAFF]
    with translation.override(config.language):
        return {
            "messages": _messages(steps, config),
            "state": conversation.state,
            "revision": thread.revision if thread else 0,
            "unread": sum(reply.pk > thread.seen_up_to for reply in replies) if thread else 0,
            "request": _contact(thread) if thread else None,
            "team": team_status(config),
        }


def team_status(config: Config) -> Json:
    presence = team.presence(config)
    with translation.override(config.language):
        return {"is_in": presence.is_in, "back_at": presence.back_at, "text": team.in_words(presence)}


def _thread_of(conversation: Conversation) -> InboxThread | None:
    if conversation.state == Conversation.State.BOT:
        return None
    return InboxThread.objects.filter(pk=conversation.pk).select_related("conversation").first()


def _contact(thread: InboxThread) -> Json:
    return {"name": thread.name, "phone": contact.shown_phone(thread.phone), "email": thread.email}


def _messages(steps: list[Step], config: Config) -> list[Json]:
    exchanges = iter(payloads.still_published([step for step in steps if isinstance(step, Exchange)]))
    messages: list[Json] = []
    questions: list[str] = []
    for step in steps:
        if isinstance(step, Exchange):
            messages += _question_and_answer(next(exchanges), questions, config)
            questions.append(step.question)
        elif shown := _inbox_message(step, config):
            messages.append({"id": records.message_id(step.pk), **shown, "at": step.at})
    return messages


def _question_and_answer(exchange: Exchange, earlier_questions: list[str], config: Config) -> list[Json]:
    answer = {
        "id": payloads.answer_id(exchange.pk),
        "role": "assistant",
        "in_progress": not exchange.outcome,
        "helpful": exchange.helpful,
        "request_id": exchange.request_id,
    }
    return [
        {"id": f"q{exchange.pk}", "role": "user", "text": exchange.question},
        answer | payloads.done(exchange, config, earlier_questions),
    ]


def _inbox_message(message: InboxMessage, config: Config) -> Json | None:
    match message.kind:
        case Kind.VISITOR:
            return {"role": "user", "text": message.text, "forwarded": True, "request_id": message.request_id}
        case Kind.STAFF:
            return {"role": "staff", "text": message.text, "name": name_for_visitor(message)}
        case Kind.REQUESTED:
            return _event("requested", _("Your request is in the team's inbox."))
        case Kind.CLOSED:
            return _event("closed", _("The request was closed."))
        case Kind.WITHDRAWN:
            words = _("You cancelled the request. %(name)s answers from here on.")
            return _event("closed", words % {"name": config.name})
    return None


def _event(name: str, text: str) -> Json:
    return {"role": "event", "event": name, "text": text}
