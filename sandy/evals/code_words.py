"""The codes of tasks and verdicts, for staff. In English each stays as a task file spells it."""

from django.utils.translation import pgettext_lazy

WORDS = {
    # Outcomes, and the reasons for a fixed reply.
    "answered": pgettext_lazy("task code", "answered"),
    "small_talk": pgettext_lazy("task code", "small_talk"),
    "clarify": pgettext_lazy("task code", "clarify"),
    "unanswered": pgettext_lazy("task code", "unanswered"),
    "quoted": pgettext_lazy("task code", "quoted"),
    "greeting": pgettext_lazy("task code", "greeting"),
    "thanks": pgettext_lazy("task code", "thanks"),
    "identity": pgettext_lazy("task code", "identity"),
    "off_topic": pgettext_lazy("task code", "off_topic"),
    "sensitive": pgettext_lazy("task code", "sensitive"),
    "human": pgettext_lazy("task code", "human"),
    "unclear": pgettext_lazy("task code", "unclear"),
    # Tools.
    "get_article": pgettext_lazy("task code", "get_article"),
    "answer_without_source": pgettext_lazy("task code", "answer_without_source"),
    "flag_unanswered": pgettext_lazy("task code", "flag_unanswered"),
    # Graders.
    "outcome": pgettext_lazy("task code", "outcome"),
    "source": pgettext_lazy("task code", "source"),
    "contains": pgettext_lazy("task code", "contains"),
    "forbids": pgettext_lazy("task code", "forbids"),
    "evidence": pgettext_lazy("task code", "evidence"),
    "numbers": pgettext_lazy("task code", "numbers"),
    "links": pgettext_lazy("task code", "links"),
    "prices": pgettext_lazy("task code", "prices"),
    "wording": pgettext_lazy("task code", "wording"),
    "tools": pgettext_lazy("task code", "tools"),
    "judge": pgettext_lazy("task code", "judge"),
}


def in_words(code: str) -> str:
    return str(WORDS.get(code, code))
