"""Sites that were imported, and what is remembered of their pages."""

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class WebSource(models.Model):
    class Method(models.TextChoices):
        CRAWL = "crawl", _("Page by page")
        WORDPRESS = "wordpress", _("Through the WordPress API, and other pages one by one")
        ZENDESK = "zendesk", _("Through the Zendesk API")

    address = models.CharField(_("address"), max_length=2000, unique=True, editable=False)
    nightly = models.BooleanField(_("sync every night"), default=True)
    include = models.TextField(
        _("only these pages"),
        blank=True,
        help_text=_("One pattern on each line. Leave it empty for every page under the address."),
    )
    exclude = models.TextField(
        _("not these pages"),
        blank=True,
        help_text=_("One pattern on each line. The next sync unpublishes the pages that are left out."),
    )
    selector = models.CharField(
        _("selector of the main text"),
        max_length=500,
        blank=True,
        help_text=_("A CSS selector, for a site whose text is not found correctly. With one, no API is used."),
    )
    method = models.CharField(_("how it is read"), max_length=20, choices=Method, default=Method.CRAWL, editable=False)
    # Kept, since a start page that answers 304 or fails does not name its WordPress API again.
    api_url = models.CharField(max_length=2000, blank=True, editable=False)
    has_contact_article = models.BooleanField(default=False, editable=False)
    # Only the command line can set it, by importing a URL whose IP is private.
    allow_private = models.BooleanField(default=False, editable=False)
    busy_until = models.DateTimeField(null=True, editable=False)
    crawled_at = models.DateTimeField(_("last read"), null=True, editable=False)
    problem = models.TextField(blank=True, editable=False)
    # What the crawl met, and under "outcome" and "keys" what a sync then wrote.
    report = models.JSONField(default=dict, editable=False)

    class Meta:
        verbose_name = _("web source")
        verbose_name_plural = _("web sources")

    def __str__(self) -> str:
        return self.address

    @property
    def is_busy(self) -> bool:
        return self.busy_until is not None and self.busy_until > timezone.now()


class WebPage(models.Model):
    """A page that gave an article."""

    source = models.ForeignKey(WebSource, models.CASCADE, related_name="pages")
    key = models.CharField(max_length=255)
    address = models.CharField(max_length=2000)
    # The validators belong to the text with this digest, and count only while the article holds that text.
    digest = models.CharField(max_length=64)
    etag = models.TextField(blank=True)
    last_modified = models.TextField(blank=True)
    # Kept on a site with no sitemap, where the crawl must go on past a page that answers 304.
    links = models.JSONField(null=True)
    pdfs = models.JSONField(default=list)
    contacts = models.JSONField(default=list)
    notes = models.JSONField(default=list)  # what the reader could not keep
    # The API that gave it, or the version of the page reader with the selector. The validators count only for that.
    reader = models.TextField(blank=True)

    class Meta:
        verbose_name = _("web page")
        verbose_name_plural = _("web pages")
        constraints = [models.UniqueConstraint(fields=["source", "key"], name="sitecontent_page_once")]

    def __str__(self) -> str:
        return self.address
