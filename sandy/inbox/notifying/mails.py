"""The mail to staff, and the mail to a visitor who has left."""

from urllib.parse import urlsplit

from django.conf import settings
from django.core.mail import EmailMessage
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from sandy.conf import deployment
from sandy.inbox import way_back
from sandy.inbox.timeline import name_for_visitor
from sandy.models import Config, InboxDelivery, InboxMessage

from . import wording


def mail_staff(delivery: InboxDelivery, config: Config) -> None:
    thread = delivery.thread
    EmailMessage(
        subject=wording.headline(delivery),
        body=wording.notice_text(delivery, config),
        to=[config.support_email],
        reply_to=[thread.email] if thread.email else [],
        headers=_headers(delivery),
    ).send()


def mail_visitor(delivery: InboxDelivery, config: Config) -> None:
    """It holds staff's words alone. Whoever types a stranger's address can put nothing in it, not even a name."""
    site = {"site": getattr(settings, "SITE_NAME", "") or _host()}
    parts = [
        _("The team of %(site)s has replied to your request in the chat.") % site,
        *(f"{name_for_visitor(reply)}:\n{reply.text}" for reply in unseen_replies(delivery)),
        _("To answer, go back to the conversation. The link is yours alone, and works for a week:"),
        way_back.link_to(delivery.thread),
        _("If you did not write to us, you can ignore this message."),
    ]
    EmailMessage(
        subject=_("A reply to your request at %(site)s") % site,
        body="\n\n".join(parts),
        to=[delivery.thread.email],
        reply_to=[config.support_email] if config.support_email else [],
        headers=_headers(delivery),
    ).send()


def unseen_replies(delivery: InboxDelivery) -> QuerySet[InboxMessage]:
    thread = delivery.thread
    replies = thread.messages.filter(kind=InboxMessage.Kind.STAFF, erased_at=None, pk__lte=delivery.message_id)
    return replies.filter(pk__gt=max(thread.seen_up_to, thread.mailed_up_to)).order_by("pk")


def _headers(delivery: InboxDelivery) -> dict[str, str]:
    """A mail program stacks a thread's mails together, and sends no out-of-office reply to them."""
    domain = _host().encode("idna").decode()
    return {"References": f"<sandy-thread-{delivery.thread_id}@{domain}>", "Auto-Submitted": "auto-generated"}


def _host() -> str:
    return urlsplit(deployment().site_url).hostname or ""
