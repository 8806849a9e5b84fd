"""Extends to a whole site what Sandy's own routes do while the database is away."""

from contextlib import ExitStack
from weakref import WeakKeyDictionary

from django.db import DatabaseError, InterfaceError
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin
from django.views.defaults import server_error

from .database_watch import is_away, watched

RETRY_AFTER_SECONDS = 10

_watching: WeakKeyDictionary[HttpRequest, ExitStack] = WeakKeyDictionary()


class DatabaseOutageMiddleware(MiddlewareMixin):
    """A page gets an error page, as a 503, and does not hold a thread until the database is back."""

    def process_request(self, request: HttpRequest) -> None:
        _watching[request] = ExitStack()
        _watching[request].enter_context(watched())

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not (isinstance(error, DatabaseError | InterfaceError) and is_away()):
            return None
        headers = {"Retry-After": str(RETRY_AFTER_SECONDS), "Cache-Control": "no-store"}
        return HttpResponse(_error_page(request), status=503, headers=headers)

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        _watching.pop(request).close()
        return response


def _error_page(request: HttpRequest) -> str | bytes:
    route = request.resolver_match
    if not route or "admin" not in route.app_names:
        return server_error(request).content
    was_a_change = request.method == "POST" and route.url_name not in ("login", "logout")
    # With no request, since context processors may read the database.
    return render_to_string("sandy/admin/database_away.html", {"was_a_change": was_a_change})
