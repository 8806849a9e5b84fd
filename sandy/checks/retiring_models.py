"""The check on the models that the settings name."""

from collections.abc import Sequence

from django.core.checks import CheckMessage, Tags, Warning, register
from django.db import DEFAULT_DB_ALIAS, DatabaseError
from django.utils import translation

from sandy.llm.retiring import retirements_to_warn_of
from sandy.models import Config

from .registration import setting_errors


@register(Tags.database)
def _retiring_models(databases: Sequence[str] | None = None, **_: object) -> list[CheckMessage]:
    if DEFAULT_DB_ALIAS not in (databases or ()) or setting_errors():
        return []
    try:
        retirements = retirements_to_warn_of(Config.objects.first() or Config())
    except DatabaseError:  # `migrate` checks before it makes the tables
        return []
    hint = "Choose another in Sandy's settings, or with `sandy_config {}=...`."
    with translation.override("en"):
        return [Warning(str(each), hint.format(each.setting), id="sandy.W016") for each in retirements]
