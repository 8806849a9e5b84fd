"""The shared merging form, in the site's words."""

from django.utils.translation import gettext_lazy as _

from sandy_forms import admin, tracking


class MergingForm(tracking.MergingForm):
    clash_message = _("Someone else changed this field while you were editing. Saving again replaces what they wrote.")


class MergingAdmin(admin.MergingAdmin):
    merging_form = MergingForm

    class Media:
        js = ["sitecontent/shown.js"]
