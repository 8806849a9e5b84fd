"""A date that is typed in the browser's own date input."""

from django import forms
from django.utils.translation import gettext_lazy as _

ISO_DATE = "%Y-%m-%d"  # what such an input sends, however it shows the date


class DayInput(forms.DateInput):
    input_type = "date"

    def __init__(self) -> None:
        super().__init__(format=ISO_DATE)


class DayField(forms.DateField):
    """Django has no Hebrew input formats, and would read 07/05/2027 as a day in July."""

    widget = DayInput
    input_formats = [ISO_DATE]
    default_error_messages = {"invalid": _("Pick a date from the calendar, or write it year first: 2027-01-20.")}
