"""Whether Sandy's setting can be read at all, and the decorator of the checks that need it."""

from collections.abc import Callable, Iterator, Mapping

from django.conf import settings
from django.core.checks import CheckMessage, Error, register
from django.core.exceptions import ImproperlyConfigured

from sandy.conf import Deployment, deployment
from sandy.knowledge.sources import sources

Problems = Iterator[CheckMessage]
Check = Callable[[Deployment], Problems]

SOURCE_EXAMPLE = '[{"model": "blog.Post", "published": {"is_public": True}, "fields": {"body": "text"}}]'


@register("sandy")
def setting_errors(**_: object) -> list[CheckMessage]:
    """What keeps Sandy from reading her setting at all."""
    if error := _unreadable_setting():
        return [error]
    try:
        sources()
    except (ImproperlyConfigured, AttributeError, TypeError) as problem:
        return [wrong_source(str(problem))]
    return []


def _unreadable_setting() -> Error | None:
    hint = 'Make SANDY a dict such as {"SOURCES": [...]}, and SANDY_TRUSTED_PROXIES a whole number.'
    if not isinstance(getattr(settings, "SANDY", {}), Mapping):
        return Error("The SANDY setting is not a dict.", hint, id="sandy.E001")
    try:
        deployment()
    except ImproperlyConfigured as problem:
        return Error(str(problem), hint, id="sandy.E001")
    return None


def wrong_source(problem: str) -> Error:
    return Error(problem, f'SANDY["SOURCES"] is a list such as {SOURCE_EXAMPLE}.', id="sandy.E003")


def sandy_check(*, deploy: bool = False) -> Callable[[Check], Check]:
    def add(check: Check) -> Check:
        def run(**_: object) -> list[CheckMessage]:
            return [] if _unreadable_setting() else list(check(deployment()))

        register(run, "sandy", deploy=deploy)
        return check

    return add
