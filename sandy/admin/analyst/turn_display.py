"""A turn as HTML: each number of the answer is a link to the cell of the result that it came from."""

import re
from collections.abc import Sequence

from django.template.defaultfilters import yesno
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _
from markdown_it import MarkdownIt

from sandy.admin.common.cells import dollars
from sandy.admin.common.screens import Context
from sandy.analyst.questions import Figure, Reply, ToolStep
from sandy.models import AnalystTurn
from sandy.templatetags.sandy_staff import direction

from .tool_names import FIELDS, FOR_THE_MODEL, TOOL_LABELS, VALUES

# No links: a planted title could have the model write one that carries the data away.
_markdown = MarkdownIt("zero", {"breaks": True}).enable(["list", "table", "heading", "emphasis", "newline", "escape"])
_SLOT = re.compile("\ue000(\\d+)\ue001")
_NO_SLOTS = str.maketrans("\ue000\ue001", "  ")


def stored_turn(turn: AnalystTurn) -> Context:
    reply = Reply.from_json(turn.reply) if turn.reply else None
    return shown_turn(f"t{turn.pk}", turn.question, reply) | {"erased": turn.erased}


def shown_turn(anchor: str, question: str, reply: Reply | None, steps: Sequence[ToolStep] = ()) -> Context:
    shown = [
        {
            "step": step,
            "label": TOOL_LABELS.get(step.tool, step.tool),
            "result": _value(step.result, f"{anchor}-{at}") if step.result else "",
        }
        for at, step in enumerate(reply.steps if reply else steps)
    ]
    answered = {"answer": _answer(reply, anchor), "cost": dollars(reply.cost)} if reply else {}
    return {"anchor": anchor, "question": question, "reply": reply, "steps": shown, **answered}


def _answer(reply: Reply, anchor: str) -> SafeString:
    text = reply.text.translate(_NO_SLOTS)
    for at, figure in reversed(list(enumerate(reply.figures))):
        text = f"{text[: figure.start]}\ue000{at}\ue001{text[figure.end :]}"
    return mark_safe(
        _SLOT.sub(lambda slot: _figure(reply, reply.figures[int(slot[1])], anchor), _markdown.render(text))
    )


def _figure(reply: Reply, figure: Figure, anchor: str) -> SafeString:
    written = reply.text[figure.start : figure.end]
    isolated = format_html('<bdi dir="{}">{}</bdi>', direction(written), written)
    if not figure.verified:
        return format_html('<mark class="analyst-unverified">{} <small>({})</small></mark>', isolated, _("unverified"))
    if figure.step is None:
        return format_html('<a class="analyst-figure" href="#{}-question">{}</a>', anchor, isolated)
    tool = reply.steps[figure.step].tool
    target = f"{anchor}-{figure.step}.{figure.path}"
    label = TOOL_LABELS.get(tool, tool)
    return format_html('<a class="analyst-figure" href="#{}" title="{}">{}</a>', target, label, isolated)


def _value(value: object, path: str) -> SafeString:
    if isinstance(value, dict):
        shown = {name: part for name, part in value.items() if name not in FOR_THE_MODEL}
        rows = ((FIELDS.get(name, name), _value(part, f"{path}.{name}")) for name, part in shown.items())
        listed = format_html("<dl>{}</dl>", format_html_join("", "<dt>{}</dt><dd>{}</dd>", rows))
        if path.endswith(".definitions"):  # in English, for the model; a number in an answer may still lead here
            return format_html("<details><summary>{}</summary>{}</details>", _("Technical details"), listed)
        return listed
    if isinstance(value, list) and value:
        if all(isinstance(row, dict) and row.keys() == value[0].keys() for row in value):
            return _table(value, path)
        parts = ([_value(part, f"{path}.{at}")] for at, part in enumerate(value))
        return format_html("<ul>{}</ul>", format_html_join("", "<li>{}</li>", parts))
    *_owners, field = (name for name in path.split(".") if not name.isdecimal())
    value = VALUES.get(field, {}).get(str(value), value)
    text = _as_text(value)
    return format_html('<bdi id="{}" dir="{}" tabindex="-1">{}</bdi>', path, direction(text), text)


def _as_text(value: object) -> str:
    if isinstance(value, bool):
        return str(yesno(value))
    return "—" if value in (None, [], "") else str(value)


def _table(rows: list[dict[str, object]], path: str) -> SafeString:
    head = format_html_join("", '<th scope="col">{}</th>', ([FIELDS.get(name, name)] for name in rows[0]))
    body = (
        [format_html_join("", "<td>{}</td>", ([_value(row[name], f"{path}.{at}.{name}")] for name in rows[0]))]
        for at, row in enumerate(rows)
    )
    lines = format_html_join("", "<tr>{}</tr>", body)
    return format_html("<table><thead><tr>{}</tr></thead><tbody>{}</tbody></table>", head, lines)
