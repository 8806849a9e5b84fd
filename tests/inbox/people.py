"""A visitor and a member of staff, each over HTTP."""

from django.contrib.auth.models import Permission, User
from django.test import Client
from rest_framework.authtoken.models import Token

from sandy.models import Conversation
from tests.support.web import Heard, events_of

PHONE, EMAIL, TEAM_EMAIL = "052-2345678", "dana@mail.example", "team@site.example"


class Visitor:
    def __init__(self, ip="192.0.2.1"):
        self.http, self.token = Client(REMOTE_ADDR=ip), None

    @property
    def path(self):
        return f"/sandy/api/conversations/{self.token}"

    @property
    def thread_id(self):
        return Conversation.objects.get(token=self.token).pk

    def post(self, path, **body):
        return self.http.post(path, body, content_type="application/json")

    def says(self, message, **more):
        response = self.post("/sandy/api/chat", message=message, conversation=self.token, **more)
        heard = Heard(response, list(events_of(response.content.decode().split("\n"))))
        self.token = heard.token if heard.events else self.token
        return heard

    def asks_for_a_person(self, **form):
        response = self.post(f"{self.path}/person" if self.token else "/sandy/api/person", **form)
        self.token = response.json().get("conversation", self.token)
        return response

    def sees(self):
        return self.http.get(self.path).json()


class Staff:
    def __init__(self, username, first_name="", may=("view", "change")):
        self.user = User.objects.create(username=username, first_name=first_name)
        self.user.user_permissions.set(Permission.objects.filter(codename__in=[f"{each}_inboxthread" for each in may]))
        self.http = Client(headers={"Authorization": f"Token {Token.objects.create(user=self.user).key}"})

    def lists(self, **filters):
        return self.http.get("/sandy/api/inbox", filters).json()

    def reads(self, visitor):
        return self.http.get(f"/sandy/api/inbox/{visitor.thread_id}").json()

    def does(self, action, visitor, **body):
        return self.http.post(f"/sandy/api/inbox/{visitor.thread_id}/{action}", body, content_type="application/json")

    def replies(self, visitor, text="בדקנו וזיכינו.", **more):
        return self.does("messages", visitor, text=text, **more)
