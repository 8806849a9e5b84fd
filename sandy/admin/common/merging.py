"""The shared merging form, in Sandy's words."""

from django.utils.translation import gettext_lazy as _

from sandy_forms import admin, tracking

from .screens import SandyAdmin


class MergingForm(tracking.MergingForm):
    clash_message = _("Someone else changed this field while you were editing. Saving again replaces what they wrote.")


class MergingAdmin(admin.MergingAdmin, SandyAdmin):
    merging_form = MergingForm
