"""One of the host's own users, in the support group, replies from the host's admin."""

from django.contrib.auth.models import Group
from django.test import Client
from people.models import Person

from sandy.inbox.visitor_actions import request_person
from sandy.models import Conversation

conversation = Conversation.objects.create()
request_person(conversation, {"phone": "052-2345678"})
supporter = Person.objects.create(badge="supporter", is_staff=True)
supporter.groups.add(Group.objects.get(name="Sandy support"))
client = Client(headers={"host": "127.0.0.1"})
client.force_login(supporter)

print(client.get("/staff/password_change/").text)
client.post(f"/staff/sandy/inboxthread/{conversation.pk}/change/", {"do": "reply", "reply": "hello"})
print(client.get("/staff/sandy/inboxthread/?show=mine").text)
