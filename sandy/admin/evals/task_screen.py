"""The screen of eval tasks."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.utils.html import format_html_join
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from sandy.admin.common.cells import excerpt, join_tags, tag
from sandy.admin.common.merging import MergingAdmin
from sandy.insights.feed import topic_order
from sandy.models import EvalTask, Exchange, Outcome, Topic

from .base import EvalsAdmin
from .prefilling import exchanges_up_to, link_to_transcript, row_from_url
from .task_form import TaskForm, as_typed

NAME_CHARS = 60


@admin.register(EvalTask)
class EvalTaskAdmin(MergingAdmin, EvalsAdmin):
    form = TaskForm
    list_display = ["name", "asks", "expects"]
    search_fields = ["name"]
    about = _(
        "A task is a question, with what a good answer to it must hold. Add one here, or press “Make a test task” in "
        "a conversation or a topic. To run them, press “Run the tests” in the settings."
    )
    fieldsets = [
        (None, {"fields": ["name", "turns"]}),
        (_("A good answer"), {"fields": ["outcome", "source", "contains", "forbids"]}),
        (
            _("More checks and conditions"),
            {
                "classes": ["collapse"],
                "fields": ["evidence", "prices_off", "page", "planted", "expected_tools", "forbidden_tools", "note"],
            },
        ),
    ]

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        if "exchange" in request.GET:
            return _from_transcript(exchanges_up_to(request))
        if "topic" in request.GET:
            return _from_topic(row_from_url(request, "topic", Topic.objects.all(), "sandy.view_topic"))
        return {}

    def save_model(self, request: HttpRequest, obj: EvalTask, form: Any, change: bool) -> None:
        link_to_transcript(request, obj)
        super().save_model(request, obj, form, change)

    @admin.display(description=_("question"))
    def asks(self, task: EvalTask) -> str:
        return format_html_join("", "<div>{}</div>", ([excerpt(turn)] for turn in task.definition["turns"]))

    @admin.display(description=_("Expected outcome"))
    def expects(self, task: EvalTask) -> str:
        return join_tags(tag(Outcome(each).label) for each in task.definition.get("outcome", []))


def _from_transcript(exchanges: list[Exchange]) -> dict[str, object]:
    last = exchanges[-1]
    row: dict[str, object] = {"turns": [each.question for each in exchanges], "page": last.page_key}
    if last.helpful is not False:  # what a visitor voted down is not what to expect
        row["outcome"] = [Outcome.ANSWERED if last.outcome == Outcome.QUOTED else last.outcome]
        row["source"] = [source["key"] for source in last.sources if source["key"]]
    return as_typed(row) | {"name": _name(last.question)}


def _from_topic(topic: Topic) -> dict[str, object]:
    turns = [wording.text for wording in topic_order.wordings(topic.pk, 1)] or [topic.title]
    sources = [topic.covered_by.key] if topic.covered_by else []
    return as_typed({"turns": turns, "outcome": [Outcome.ANSWERED], "source": sources}) | {"name": _name(topic.title)}


def _name(text: str) -> str:
    return Truncator(" ".join(text.split())).chars(NAME_CHARS)
