"""The stock screens of users and groups, with Sandy's groups named in the admin's language."""

from typing import Any

from django.contrib import admin
from django.contrib.auth import admin as stock
from django.contrib.auth.models import Group, User
from django.forms import CheckboxSelectMultiple
from django.http import HttpRequest

from sandy.admin.common.roles import LABELS


def shown_name(name: object) -> str:
    return str(LABELS.get(str(name), name))


class GroupFilter(admin.RelatedFieldListFilter):
    def field_choices(self, *args: Any, **kwargs: Any) -> list[tuple[Any, Any]]:
        return [(pk, shown_name(name)) for pk, name in super().field_choices(*args, **kwargs)]


class UserAdmin(stock.UserAdmin):  # type: ignore[type-arg]
    list_filter = ["is_staff", "is_superuser", "is_active", ("groups", GroupFilter)]
    filter_horizontal = ["user_permissions"]  # Django has no Hebrew for that widget, and the groups are few

    def formfield_for_manytomany(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.name != "groups":
            return super().formfield_for_manytomany(db_field, request, **kwargs)
        field: Any = super().formfield_for_manytomany(db_field, request, widget=CheckboxSelectMultiple, **kwargs)
        field.label_from_instance = shown_name
        return field


class GroupAdmin(stock.GroupAdmin):
    list_display = ["title"]

    @admin.display(description=Group._meta.verbose_name, ordering="name")
    def title(self, group: Group) -> str:
        return shown_name(group)


def replace_stock_screens() -> None:
    admin.site.unregister([User, Group])
    admin.site.register(User, UserAdmin)
    admin.site.register(Group, GroupAdmin)
