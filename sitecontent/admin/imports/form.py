"""What to import, and how."""

from dataclasses import asdict
from itertools import count
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile
from django.db.models import Count
from django.utils.translation import gettext_lazy as _

from sitecontent.importing import SourceError, import_jobs
from sitecontent.importing.files import MB, check_size
from sitecontent.importing.formats import SUFFIXES, format_of
from sitecontent.importing.reconciling.source_names import shown_name
from sitecontent.importing.web.options import CrawlOptions
from sitecontent.models import ArticleOrigin, ImportJob
from sitecontent.validators import validate_web_address

MAX_OFFERED_SOURCES = 200
_SEPARATE = "/"  # no file has this name
_PATTERN_FIELDS = ("include", "exclude")
_PATTERNS = forms.Textarea({"rows": 2, "dir": "ltr", "class": "vURLField"})


class ImportForm(forms.Form):
    upload = forms.FileField(
        label=_("File"),
        required=False,
        widget=forms.FileInput({"accept": ",".join(SUFFIXES)}),
        help_text=_("Word, PDF, Excel, CSV, HTML, Markdown, JSON Lines, WordPress export or ZIP. Up to %(limit)d MB."),
    )
    version_of = forms.ChoiceField(
        label=_("The file is a new version of"),
        required=False,
        help_text=_("Choose if its name has changed, or if another file had the same name."),
    )
    address = forms.CharField(
        label=_("Or an address"),
        required=False,
        max_length=2000,
        validators=[validate_web_address],
        widget=forms.TextInput({"dir": "ltr", "inputmode": "url", "placeholder": "https://", "class": "vURLField"}),
        help_text=_("A site, its sitemap or a Zendesk help centre. Answers will link to the original pages."),
    )
    include = forms.CharField(
        label=_("Read only addresses that contain"),
        required=False,
        widget=_PATTERNS,
        help_text=_("One pattern to a line, with * for any text. With none, every page is read."),
    )
    exclude = forms.CharField(label=_("Leave out addresses that contain"), required=False, widget=_PATTERNS)
    selector = forms.CharField(
        label=_("CSS selector of the main text"),
        required=False,
        widget=forms.TextInput({"dir": "ltr", "class": "vURLField"}),
        help_text=_("Only needed if a dry run shows menus, or misses text."),
    )
    dry_run = forms.BooleanField(
        label=_("Dry run: show the report, and save nothing yet"), required=False, initial=True
    )
    overwrite = forms.BooleanField(label=_("Replace the changes that editors made, too"), required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["upload"].help_text %= {"limit": import_jobs.MAX_UPLOAD_BYTES // MB}
        sources = ArticleOrigin.objects.values_list("source").annotate(size=Count("pk")).order_by("-size", "source")
        offered = [(source, f"{shown_name(source)} ({size})") for source, size in sources[:MAX_OFFERED_SOURCES]]
        choices = [("", _("Go by its name")), (_SEPARATE, _("None: it is a separate source")), *offered]
        self.fields["version_of"].choices = choices  # type: ignore[attr-defined]
        self.has_sources = bool(offered)

    def clean_upload(self) -> "UploadedFile[bytes] | None":
        upload: UploadedFile[bytes] | None = self.cleaned_data["upload"]
        if upload:
            try:
                check_size(upload.size or 0, _size_limit(upload.name or ""))
            except SourceError as error:
                raise ValidationError(str(error)) from error
        return upload

    def clean(self) -> None:
        if self.errors:
            return
        given, options = self.cleaned_data, self._crawl_options()
        if bool(given["upload"]) == bool(given["address"]):
            raise ValidationError(_("Choose a file or enter an address, one of the two."))
        if given["upload"] and options != CrawlOptions():
            raise ValidationError(_("Patterns and a selector apply only to an address. Clear them to import a file."))
        try:
            options.check()
        except SourceError as error:
            raise ValidationError(str(error)) from error

    def _crawl_options(self) -> CrawlOptions:
        given = self.cleaned_data
        include, exclude = (tuple(filter(None, map(str.strip, given[name].splitlines()))) for name in _PATTERN_FIELDS)
        return CrawlOptions(include, exclude, given["selector"])

    def start(self) -> ImportJob:
        given = self.cleaned_data
        upload = given["upload"]
        source = upload.name if upload else given["address"]
        job = ImportJob(source=source, is_upload=bool(upload), dry_run=given["dry_run"], overwrite=given["overwrite"])
        if upload:
            chosen = given["version_of"]
            job.options = {"version_of": _unused_name(source) if chosen == _SEPARATE else chosen}
        else:
            job.options = asdict(self._crawl_options())
        import_jobs.start(job, upload)
        return job


def _unused_name(name: str) -> str:
    stem, dot, suffix = name.rpartition(".")
    numbered = (f"{stem} #{number}{dot}{suffix}" for number in count(2))
    return next(each for each in numbered if not ArticleOrigin.objects.filter(source=each).exists())


def _size_limit(name: str) -> int:
    if name.lower().endswith(".zip"):
        return import_jobs.MAX_UPLOAD_BYTES
    return min(format_of(name).max_bytes, import_jobs.MAX_UPLOAD_BYTES)
