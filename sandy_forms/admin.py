"""A stock change form, made a merging one."""

from typing import TYPE_CHECKING, Any

from django.contrib import admin
from django.db import router, transaction
from django.http import HttpRequest, HttpResponse

from .tracking import SHOWN, MergingForm

if TYPE_CHECKING:
    ModelAdmin = admin.ModelAdmin[Any]
else:
    ModelAdmin = admin.ModelAdmin


class MergingAdmin(ModelAdmin):
    merging_form: type[MergingForm]

    def get_form(self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        form = super().get_form(request, obj, change, **kwargs)
        return type(form.__name__, (self.merging_form, form), {}) if change and form.base_fields else form

    def changeform_view(self, request: HttpRequest, object_id: str | None = None, *args: Any, **kwargs: Any) -> Any:
        """Two saves at one moment take turns, so that the second sees the first."""
        if request.method != "POST":
            return super().changeform_view(request, object_id, *args, **kwargs)
        with transaction.atomic(using=router.db_for_write(self.model)):
            self.wait_for_other_saves(object_id)
            return super().changeform_view(request, object_id, *args, **kwargs)

    def wait_for_other_saves(self, object_id: str | None) -> None:
        if object_id and object_id.isdecimal():
            self.model._default_manager.select_for_update().filter(pk=object_id).exists()

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        shown = context["adminform"]
        if SHOWN in shown.form.fields:
            shown.fieldsets = [*shown.fieldsets, (None, {"fields": [SHOWN], "classes": ["hidden"]})]
        return super().render_change_form(request, context, *args, **kwargs)
