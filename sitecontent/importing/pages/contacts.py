"""The contact details that a site repeats around each page."""

from django.utils.translation import gettext as _
from lxml import html


def contact_lines(tree: html.HtmlElement) -> list[str]:
    labels = {"tel": _("Phone"), "mailto": _("E-mail")}
    links = (each.partition(":") for each in tree.xpath("//a[ancestor::header or ancestor::footer]/@href"))
    return list(dict.fromkeys(f"{labels[scheme]}: {value}" for scheme, _colon, value in links if scheme in labels))
