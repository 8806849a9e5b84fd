"""The admin's log, which names each task, label and phrasing that staff saved or deleted."""

import json
from collections.abc import Sequence
from datetime import datetime

from django.apps import apps
from django.db.models import Model, Q
from django.utils.translation import gettext as _

from sandy.evals.judge.grading_prompt import turns_in
from sandy.models import Entry, EvalLabel, EvalTask

from .visitor_words import VisitorWords


def erase_words(words: VisitorWords, deleted: Sequence[Model]) -> None:
    """Who did what, and when, stays. `deleted` are the rows that the erasure is about to delete."""
    if not apps.is_installed("django.contrib.admin"):
        return
    log = apps.get_model("admin", "LogEntry").objects
    erased = _("(erased)")
    for row in deleted:
        log.filter(_about(type(row)), object_id=str(row.pk)).update(object_repr=erased)

    recent = log.filter(words.saved_since("action_time"))
    named = recent.filter(_about(EvalTask) | _about(EvalLabel))
    for pk, name, at in named.values_list("pk", "object_repr", "action_time"):
        if words.are_in(turns_in(name), at):
            log.filter(pk=pk).update(object_repr=erased)

    # An article's phrasings are edited on its page, so they are named inside the message.
    inline = recent.filter(_about(Entry), change_message__startswith="[")
    for pk, message, at in inline.values_list("pk", "change_message", "action_time"):
        if (cleaned := _without_words(message, words, at, erased)) != message:
            log.filter(pk=pk).update(change_message=cleaned)


def _about(model: type[Model]) -> Q:
    return Q(content_type__app_label=model._meta.app_label, content_type__model=model._meta.model_name)


def _without_words(message: str, words: VisitorWords, at: datetime, erased: str) -> str:
    changes = json.loads(message)
    for change in changes:
        for details in change.values():
            if words.are_in([details.get("object", "")], at):
                details["object"] = erased
    return json.dumps(changes)
