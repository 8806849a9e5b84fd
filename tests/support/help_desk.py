"""Visitors who asked for a person, and the support staff who answer them in the admin."""

from datetime import timedelta

from django.test import Client
from django.utils import timezone
from lxml import html

from sandy.admin.common.roles import SUPPORT
from sandy.inbox import visitor_actions
from sandy.inbox.staff_actions import Colleague
from sandy.models import Conversation, InboxThread
from tests.support.editing import fields_of, member

INBOX = "/admin/sandy/inboxthread/"


def requested(text="", *, conversation=None, minutes_ago=0, **details):
    conversation = conversation or Conversation.objects.create()
    visitor_actions.request_person(conversation, details or {"name": "נועה", "phone": "052-2345678"}, text)
    if minutes_ago:
        then = timezone.now() - timedelta(minutes=minutes_ago)
        InboxThread.objects.filter(pk=conversation.pk).update(waiting_since=then)
        conversation.thread.messages.update(at=then)
    return InboxThread.objects.get(pk=conversation.pk)


def thread_url(thread):
    return f"{INBOX}{thread.pk}/change/"


def texts_of(thread, kind):
    return list(thread.messages.filter(kind=kind).order_by("pk").values_list("text", flat=True))


def shown(response, xpath):
    """The text of each element that matches, with its spaces evened out."""
    return [" ".join(each.text_content().split()) for each in html.fromstring(response.text).xpath(xpath)]


class Supporter(Client):
    """A member of the support group, with the admin in English and no JavaScript."""

    def __init__(self, login, first_name=""):
        super().__init__()
        self.user = member(login, SUPPORT)
        self.user.first_name = first_name
        self.user.save()
        self.who = Colleague(self.user)
        self.force_login(self.user)
        self.cookies["admin_language"] = "en"

    def open(self, thread):
        return self.get(thread_url(thread))

    def press(self, page, button, **typed):
        """Sends the form of a page that was loaded earlier."""
        return self.post(page.request["PATH_INFO"], fields_of(page) | {"do": button} | typed, follow=True)
