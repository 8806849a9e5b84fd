"""The number of waiting visitors, beside the inbox's name in the admin's menu."""

from typing import Any

from django.contrib.admin import AdminSite
from django.http import HttpRequest

from sandy.models import InboxThread

from .thread_list import waiting_count


def show_in_menu(site: AdminSite) -> None:
    """Wraps the site's own method: a host has its own site class, and its templates come before Sandy's."""
    get_app_list = site.get_app_list

    def with_count(request: HttpRequest, *args: Any, **kwargs: Any) -> list[Any]:
        apps = get_app_list(request, *args, **kwargs)
        for screen in (screen for app in apps for screen in app["models"]):
            if screen.get("model") is InboxThread and (count := waiting_count()):
                screen["name"] = f"{screen['name']} ({count})"
        return apps

    site.get_app_list = with_count  # type: ignore[method-assign]
