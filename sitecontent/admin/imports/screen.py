"""The list of imports, and the pages of one."""

from typing import TYPE_CHECKING

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import F, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from sitecontent.history.recording import written_via
from sitecontent.importing import import_jobs
from sitecontent.models import ImportJob, Revision

from .form import ImportForm
from .report_page import OUTCOMES, report_context, stamp_of, unpublish

if TYPE_CHECKING:
    ModelAdmin = admin.ModelAdmin[ImportJob]
else:
    ModelAdmin = admin.ModelAdmin


@admin.register(ImportJob)
class ImportAdmin(ModelAdmin):
    list_display = ("shown_source", "shown_state", "outcome", "created_at")
    ordering = ("-pk",)
    actions = None

    def get_queryset(self, request: HttpRequest) -> QuerySet[ImportJob]:
        """A dry run's report holds the articles' text, and the list needs only its counts."""
        return super().get_queryset(request).defer("report").annotate(counts=F("report__counts"))

    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perms(["sitecontent.add_article", "sitecontent.change_article"])

    def has_view_permission(self, request: HttpRequest, obj: ImportJob | None = None) -> bool:
        return self.has_add_permission(request)

    def has_change_permission(self, request: HttpRequest, obj: ImportJob | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: ImportJob | None = None) -> bool:
        return False

    @admin.display(description=_("source"))
    def shown_source(self, job: ImportJob) -> str:
        return format_html("<bdi>{}</bdi>", job.source)

    @admin.display(description=_("state"))
    def shown_state(self, job: ImportJob) -> str:
        if job.is_stalled:
            return str(_("Import stopped"))
        return str(_("Dry run finished")) if job.dry_run and job.state == job.State.DONE else job.get_state_display()

    @admin.display(description=_("Report"))
    def outcome(self, job: ImportJob) -> str:
        counts = vars(job)["counts"] or {}  # annotated in get_queryset
        return " · ".join(f"{label}: {counts[name]:,}" for name, label in OUTCOMES.items() if counts.get(name))

    def changelist_view(self, request: HttpRequest, extra_context: dict[str, object] | None = None) -> HttpResponse:
        return super().changelist_view(request, {"title": _("imports")})

    def add_view(
        self, request: HttpRequest, form_url: str = "", extra_context: dict[str, object] | None = None
    ) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        form = ImportForm(request.POST, request.FILES) if request.method == "POST" else ImportForm()
        if form.is_valid():
            job = form.start()
            self.log_addition(request, job, [{"added": {}}])
            return redirect(f"{self.admin_site.name}:sitecontent_importjob_change", job.pk)
        return self._page(request, "start", title=_("Import articles"), form=form)

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: dict[str, object] | None = None
    ) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        if not (listed := self.get_object(request, object_id)):
            raise Http404
        job = ImportJob.objects.get(pk=listed.pk)  # its state and its report, as of one moment
        if request.method == "POST":
            if "_unpublish" in request.POST:
                self._unpublish(request, job)
            elif import_jobs.can_restart(job) and request.POST.get("shown", stamp_of(job)) == stamp_of(job):
                is_outdated = import_jobs.is_outdated(job)
                import_jobs.restart(job)
                self.log_change(request, job, [{"changed": {"fields": ["state"]}}])
                if is_outdated:  # not a message, which the page's own refresh would wipe
                    return redirect(f"{request.path}?redone")
            return redirect(request.path)
        response = self._page(request, "report", title=self.shown_state(job), job=job, **report_context(job))
        if job.is_active:
            response["Refresh"] = "2"
        return response

    def _unpublish(self, request: HttpRequest, job: ImportJob) -> None:
        with written_via(Revision.Via.EDITOR, request.user.pk):
            count = 0 if job.dry_run else unpublish(job, set(request.POST.getlist("outdated")))
        if count:
            self.log_change(request, job, [{"changed": {"fields": ["published"]}}])
            message = ngettext("%(count)d article was unpublished.", "%(count)d articles were unpublished.", count)
            self.message_user(request, message % {"count": count})
        else:
            self.message_user(request, _("None of the selected articles is published now."), messages.INFO)

    def _page(self, request: HttpRequest, name: str, **context: object) -> HttpResponse:
        request.current_app = self.admin_site.name
        context = self.admin_site.each_context(request) | {"opts": self.opts} | context
        return TemplateResponse(request, f"admin/sitecontent/importjob/{name}.html", context)
