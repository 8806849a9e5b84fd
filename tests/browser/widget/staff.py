"""A member of staff, who acts in the one conversation that has asked for a person."""

from django.contrib.auth.models import User

from sandy.inbox import staff_actions
from sandy.models import InboxThread


def noa():
    return staff_actions.Colleague(User.objects.get_or_create(username="noa.l", first_name="נועה")[0])


def staff_replies(text):
    return staff_actions.reply(InboxThread.objects.get().pk, noa(), text)


def staff_closes():
    staff_actions.close(InboxThread.objects.get().pk, noa())
