"""The admin's header, menu and language. The language is the admin's alone: the site and the widget never follow it."""

from collections.abc import Awaitable, Callable
from typing import Any, cast

from asgiref.sync import iscoroutinefunction, markcoroutinefunction
from django.apps import apps
from django.conf import settings
from django.contrib import admin
from django.contrib.admin.apps import AdminConfig
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import redirect
from django.urls import URLPattern, URLResolver, path
from django.utils import translation
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

PREFIX = "/admin/"
COOKIE = "admin_language"
A_YEAR = 365 * 24 * 3600
HEADERS = {"he": "ניהול האתר", "en": "Back office"}
APPS = ["sandy", "sitecontent"]
# Replying, watching, closing gaps, tuning, and then the machinery. A screen that is not named here comes last.
SCREENS = [
    "InboxThread",
    *("Dashboard", "Conversation", "Exchange", "Alert"),
    *("Topic", "TopicRanking", "ArticleRanking", "AnalystTurn"),
    *("Config", "Playground", "Entry", "ConfigVersion"),
    *("EvalTask", "EvalRun", "EvalLabel"),
    *("AddedModel", "LedgerEntry", "JobRecord", "PrivacyRequest"),
]


class BackOfficeConfig(AdminConfig):
    default_site = f"{__name__}.BackOffice"

    def ready(self) -> None:
        super().ready()
        if apps.is_installed("sandy"):
            from .user_screens import replace_stock_screens  # it needs the models

            replace_stock_screens()


class BackOffice(admin.AdminSite):
    def each_context(self, request: HttpRequest) -> dict[str, Any]:
        language = translation.get_language() or settings.LANGUAGE_CODE
        header = " · ".join(filter(None, [settings.SITE_NAME, HEADERS.get(language, HEADERS["en"])]))
        others = [(code, name) for code, name in settings.LANGUAGES if code != language]
        return super().each_context(request) | {"site_header": header, "site_title": header, "other_languages": others}

    def get_app_list(self, request: HttpRequest, app_label: str | None = None) -> list[dict[str, Any]]:
        apps = super().get_app_list(request, app_label)
        for app in apps:
            app["models"].sort(key=lambda model: _place(model["object_name"], SCREENS))
        return sorted(apps, key=lambda app: _place(app["app_label"], APPS))

    def get_urls(self) -> list[URLPattern | URLResolver]:
        return [path("language/", choose_language, name="language"), *super().get_urls()]


def _place(name: str, order: list[str]) -> int:
    return order.index(name) if name in order else len(order)


@require_POST
def choose_language(request: HttpRequest) -> HttpResponse:
    """It needs no login, since the login page has the switch too."""
    language, back = request.POST.get("language", ""), request.POST.get("next", "")
    if language not in dict(settings.LANGUAGES):
        return HttpResponseBadRequest("There is no such language.")
    is_ours = back.startswith(PREFIX) and url_has_allowed_host_and_scheme(back, allowed_hosts=None)
    response = redirect(back if is_ours else PREFIX)
    response.set_cookie(
        COOKIE, language, A_YEAR, path=PREFIX, secure=request.is_secure(), httponly=True, samesite="Lax"
    )
    return response


class AdminLanguageMiddleware:
    """Django's own LocaleMiddleware would follow the browser's language, and on every page."""

    sync_capable = async_capable = True

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse | Awaitable[HttpResponse]]) -> None:
        self.get_response = get_response
        self.is_async = iscoroutinefunction(get_response)
        if self.is_async:
            markcoroutinefunction(self)

    def __call__(self, request: HttpRequest) -> HttpResponse | Awaitable[HttpResponse]:
        language = request.COOKIES.get(COOKIE, "") if request.path_info.startswith(PREFIX) else ""
        if language not in dict(settings.LANGUAGES):
            return self.get_response(request)
        if self.is_async:
            return self._respond_async(request, language)
        with translation.override(language):
            return self.get_response(request)

    async def _respond_async(self, request: HttpRequest, language: str) -> HttpResponse:
        with translation.override(language):
            return await cast(Awaitable[HttpResponse], self.get_response(request))
