"""The base class of the screens of tasks, runs and labels."""

from django.http import HttpRequest, HttpResponse
from django.utils.text import capfirst

from sandy.admin.common.screens import Context, SandyAdmin
from sandy.type_aliases import LazyText


class EvalsAdmin(SandyAdmin):
    change_form_template = "sandy/admin/evals/form.html"
    change_list_template = "sandy/admin/evals/list.html"
    ordering = ["-pk"]
    about: LazyText

    class Media:
        css = {"all": ["sandy/admin.css", "sandy/editors.css", "sandy/evals.css"]}

    def changelist_view(self, request: HttpRequest, extra_context: Context | None = None) -> HttpResponse:
        context = {"title": capfirst(self.opts.verbose_name_plural), "about": self.introduction(request)}
        return super().changelist_view(request, context)

    def introduction(self, request: HttpRequest) -> str:
        return str(self.about)
