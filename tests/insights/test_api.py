import os
import subprocess
import sys

import pytest
from drf_spectacular.generators import SchemaGenerator
from rest_framework.authtoken.models import Token
from rest_framework.test import APIClient

from sandy.api import staff
from sandy.models import Topic

from .examples import FAX, WHATSAPP, topic_of

TOPICS = "/sandy/api/topics"
HOST_WITHOUT_TOKENS = """
import django
from config import settings
settings.INSTALLED_APPS.remove("rest_framework.authtoken")
settings.REST_FRAMEWORK = {"DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.BrowsableAPIRenderer"]}
django.setup()
from django.test import Client
response = Client(HTTP_HOST="localhost").get("/sandy/api/topics", HTTP_AUTHORIZATION="Token abc")
print(response.status_code, "rest_framework.authtoken" in response.json()["detail"])
"""


@pytest.fixture
def tool(staff):
    def with_token(*codenames):
        return APIClient(HTTP_AUTHORIZATION=f"Token {Token.objects.create(user=staff(*codenames)).key}")

    return with_token


def test_topics_are_listed_in_rank_with_paging_and_filters(ask, tool):
    ask(FAX, "answered"), ask(FAX, "answered"), ask(WHATSAPP)
    reader = tool("view_topic")
    first = reader.get(TOPICS, {"page_size": 1}).json()
    assert (first["count"], first["results"][0]["title"], first["results"][0]["asked_this_week"]) == (2, WHATSAPP, 1)
    assert reader.get(first["next"]).json()["results"][0]["title"] == FAX
    filters = [{"min_gaps": 1}, {"search": "פקס"}, {"status": "planned"}, {"dismissed": "true"}]
    assert [reader.get(TOPICS, each).json()["count"] for each in filters] == [1, 1, 0, 0]


@pytest.mark.parametrize("query", ["status=done", "min_gaps=x", "asked_since=yesterday", "search=%00"])
def test_a_bad_filter_is_named(tool, query):
    response = tool("view_topic").get(f"{TOPICS}?{query}")
    assert (response.status_code, list(response.json())) == (400, [query.partition("=")[0]])


def test_a_tool_sets_the_status(ask, tool):
    url = f"{TOPICS}/{topic_of(ask(WHATSAPP)).pk}"
    body = tool("change_topic").patch(url, {"status": "covered"}, format="json").json()
    assert (body["status"], body["phrasings"]) == ("covered", [WHATSAPP])
    assert topic_of(ask(WHATSAPP)).status == "new"


@pytest.mark.parametrize(
    "body", ['{"status": "done"}', "{}", "[]", "{", '{"status": "planned", "title": "x"}', "[" * 4000]
)
def test_a_bad_change_is_refused_whole(ask, tool, body):
    url = f"{TOPICS}/{topic_of(ask(WHATSAPP)).pk}"
    assert tool("change_topic").patch(url, body, content_type="application/json").status_code == 400
    assert Topic.objects.get().status == "new"


def test_a_token_and_the_permission_are_both_needed(ask, tool, team):
    url = f"{TOPICS}/{topic_of(ask(WHATSAPP)).pk}"
    assert team.get(TOPICS).status_code == 401
    assert tool().get(TOPICS).status_code == tool().get(url).status_code == 403
    assert tool("view_topic").patch(url, {"status": "covered"}, format="json").status_code == 403


def test_wrong_tokens_are_rate_limited(client, db, monkeypatch):
    monkeypatch.setattr(staff, "RATES", ("visitor:2/d",))
    responses = [client.get(TOPICS, HTTP_AUTHORIZATION="Token wrong") for _ in range(3)]
    assert [response.status_code for response in responses] == [401, 401, 429]
    assert int(responses[-1]["Retry-After"]) > 0


def test_the_schema_describes_filters_and_the_token(db):
    paths = SchemaGenerator().get_schema(public=True)["paths"]
    assert {"status", "min_gaps", "page"} <= {each["name"] for each in paths[TOPICS]["get"]["parameters"]}
    assert paths[TOPICS + "/{id}"]["patch"]["security"] == [{"tokenAuth": []}]


def test_a_host_without_the_token_app_gets_a_clear_refusal(tmp_path, request):
    environment = {"PATH": os.environ["PATH"], "SANDY_DATA_DIR": tmp_path, "DJANGO_SETTINGS_MODULE": "config.settings"}
    command = [sys.executable, "-c", HOST_WITHOUT_TOKENS]
    run = subprocess.run(command, env=environment, cwd=request.config.rootpath, capture_output=True, text=True)
    assert run.stdout.split() == ["501", "True"], run.stderr
