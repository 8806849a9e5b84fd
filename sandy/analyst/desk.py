"""What an analyst's tool works through: the asker's permissions, the data, and the ids already returned."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import connection
from django.utils import translation
from django.utils.translation import gettext as _
from pydantic import BaseModel, ConfigDict, ValidationError

from sandy.agent.tools import Tool, ToolError, ToolOutput
from sandy.core.scoring import BadInput
from sandy.insights.items import ARTICLES, TOPICS, Board, Item, Kind
from sandy.models import Topic
from sandy.providers.base import Json, ToolSpec
from sandy.threads import in_thread

from .questions import AnalystQuestion
from .site_data import SiteData


class Arguments(BaseModel):
    """A tool's input. Its docstring is what the model is told of the tool."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, str_max_length=300)


@dataclass(frozen=True)
class AnalystTool:
    """`run` is sync, and its name is the tool's. It returns components, never a bare number."""

    run: Callable[["Desk", Any], Json]
    arguments: type[Arguments]
    can_end: bool = False

    @property
    def spec(self) -> ToolSpec:
        schema = self.arguments.model_json_schema()
        description = " ".join(schema.pop("description").split())
        return ToolSpec(name=self.run.__name__, description=description, schema=schema)


class Desk:
    """The state that the tools share during one question."""

    def __init__(self, inquiry: AnalystQuestion, data: SiteData) -> None:
        self.inquiry, self.data = inquiry, data
        self.known_ids = {item_id for past in inquiry.history for item_id in past.reply.titles}
        self.titles: dict[str, str] = {}
        self.quotes: set[str] = set()
        self.permissions: set[str] = set()
        self.choices: list[Json] = []  # setting them ends the turn with "which one?"
        self.has_declined = False  # and this, with "no tool gives that"

    def require(self, permission: str) -> None:
        if not self.inquiry.may(permission):
            raise PermissionDenied(permission)
        self.permissions.add(permission)

    def board(self, kind: Kind) -> Board:
        self.require(kind.permission)
        return self.data.board(kind)

    def item(self, item_id: str) -> tuple[Kind, Item]:
        if item_id not in self.known_ids:
            raise ToolError("No tool returned that id. Get it from resolve_entity or find_items.")
        kind = TOPICS if item_id.startswith("topic:") else ARTICLES
        return kind, self.board(kind).item(item_id)

    def named(self, item: Item) -> Json:
        """The one way for an item to enter a result: its id becomes usable, and its title is tracked for erasure."""
        self.known_ids.add(item.id)
        self.titles[item.id] = item.title
        if item.id.startswith("topic:") and item.title != str(Topic(pk=item.pk)):  # else it has no title
            self.quotes.add(item.title)
        return {"id": item.id, "title": item.title}

    def bind(self, tool: AnalystTool) -> Tool:
        async def run(arguments: Json) -> ToolOutput:
            result = await in_thread(self.use, tool, arguments)
            ends = bool(self.choices) or self.has_declined
            return ToolOutput(text=json.dumps(result, ensure_ascii=False), grounds=True, ends=ends)

        return Tool(spec=tool.spec, run=run, can_end=tool.can_end)

    def use(self, tool: AnalystTool, arguments: Json) -> Json:
        arguments = {name: value for name, value in arguments.items() if value is not None}
        with translation.override(self.inquiry.language):
            try:
                given = tool.arguments.model_validate(arguments)
                with connection.execute_wrapper(_only_reading):
                    result: Json = _rounded(tool.run(self, given))
                    return {"sample_traffic": True} | result if result and self.data.has_sample() else result
            except PermissionDenied as error:  # a result, since there is nothing to mend and the asker should be told
                return {"problem": _("That takes a permission that this account does not have."), "needs": str(error)}
            except ValidationError as error:
                faults = (f"{'.'.join(map(str, each['loc']))}: {each['msg']}." for each in error.errors())
                raise ToolError(" ".join(faults)) from None
            except BadInput as error:
                raise ToolError(str(error)) from None


def _only_reading(execute: Callable[..., object], sql: str, *rest: object) -> object:
    if not sql.lstrip("( ").upper().startswith("SELECT"):
        raise ToolError("The analyst's tools only read.")
    return execute(sql, *rest)


def _rounded(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _rounded(part) for name, part in value.items()}
    if isinstance(value, list | tuple):
        return [_rounded(part) for part in value]
    if isinstance(value, float):
        short = round(value, 4 if abs(value) >= 0.01 else 6)
        return int(short) if short.is_integer() else short
    return value
