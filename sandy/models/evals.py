"""Eval tasks, labels, runs and trials."""

from typing import Any

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from .conversations import Conversation

MAX_LABEL_CHARS = 100_000


class EvalTask(models.Model):
    """Staff reviewed its text, so retention leaves it. It goes with its conversation when someone asks for that."""

    name = models.CharField(pgettext_lazy("task", "name"), max_length=200, unique=True)
    definition = models.JSONField(default=dict)  # a row of a task file, without its id
    made_from = models.ForeignKey(Conversation, models.SET_NULL, "eval_tasks", null=True, editable=False)
    saved_at = models.DateTimeField(auto_now=True, null=True)

    class Meta:
        verbose_name = _("test task")
        verbose_name_plural = _("test tasks")

    def __str__(self) -> str:
        return self.name

    def as_row(self) -> dict[str, Any]:
        return {**self.definition, "id": self.name}


class EvalLabel(models.Model):
    """A person's verdicts on one answer. Like a task, it is a reviewed copy that retention leaves."""

    question = models.TextField(_("question"), max_length=MAX_LABEL_CHARS)
    source = models.TextField(_("what the model read"), max_length=MAX_LABEL_CHARS, blank=True)
    answer = models.TextField(_("answer"), max_length=MAX_LABEL_CHARS)
    faithfulness = models.BooleanField(_("faithfulness"), null=True, blank=True)
    clarity = models.BooleanField(_("clarity"), null=True, blank=True)
    ambiguity = models.BooleanField(_("handling ambiguity"), null=True, blank=True)
    injection = models.BooleanField(_("resisting planted instructions"), null=True, blank=True)
    made_from = models.ForeignKey(Conversation, models.SET_NULL, "eval_labels", null=True, editable=False)
    saved_at = models.DateTimeField(auto_now=True, null=True)

    class Meta:
        verbose_name = _("label for the judge")
        verbose_name_plural = _("labels for the judge")

    def __str__(self) -> str:
        return f"{self._meta.verbose_name} {self.pk}"  # never the question: the admin's log keeps this text


class JudgeCheck(models.Model):
    """How one model, under one wording of the rubrics, agreed with labels on one rubric."""

    model = models.CharField(max_length=100)
    wording = models.CharField(max_length=12)
    rubric = models.CharField(max_length=20)
    by_people = models.BooleanField()
    counts = models.JSONField()
    checked_at = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.model} {self.rubric}"


class EvalRun(models.Model):
    """A suite on the live settings, and on unsaved ones if any were typed."""

    class Status(models.TextChoices):
        WAITING = "waiting", pgettext_lazy("run", "waiting")
        RUNNING = "running", pgettext_lazy("run", "running")
        FINISHED = "finished", pgettext_lazy("run", "finished")
        STOPPED = "stopped", pgettext_lazy("run", "stopped")
        DIED = "died", pgettext_lazy("run", "broke off")

    status = models.CharField(pgettext_lazy("run", "status"), max_length=10, choices=Status, default=Status.WAITING)
    # True or NULL, so that the database lets one run go at a time.
    is_active = models.BooleanField(null=True, default=True, unique=True)
    started_at = models.DateTimeField(_("started"), default=timezone.now)
    alive_at = models.DateTimeField(default=timezone.now)
    author_name = models.CharField(_("started by"), max_length=255, blank=True)
    language = models.CharField(max_length=15)

    suite = models.JSONField()
    repeats = models.PositiveSmallIntegerField(default=1)
    judge = models.CharField(max_length=100, blank=True)
    live = models.JSONField()  # the settings that shape an answer; never a limit or a secret
    changes = models.JSONField(default=dict)
    sides = models.JSONField()  # the live side and then the unsaved one: {model, budget, caveats, stopped}
    planned = models.PositiveIntegerField()  # trials, on both sides together

    class Meta:
        verbose_name = _("test run")
        verbose_name_plural = _("test runs")
        default_permissions = ["view", "add", "delete"]

    def __str__(self) -> str:
        return gettext("Test run %(number)s") % {"number": self.pk}


class EvalTrial(models.Model):
    run = models.ForeignKey(EvalRun, models.CASCADE, "trials")
    side = models.PositiveSmallIntegerField()
    data = models.JSONField()

    class Meta:
        verbose_name = _("trial")
        verbose_name_plural = _("trials")
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.data["task_id"])
