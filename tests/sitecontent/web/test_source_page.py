"""What the admin says of a source after it was read."""

import pytest
from django.urls import reverse
from lxml.html import fromstring

from sitecontent.admin import web_source_screen
from sitecontent.importing.items import Draft
from sitecontent.importing.web import syncing
from sitecontent.importing.web.crawl import documents
from sitecontent.models import Article, WebSource

from .site import html


@pytest.fixture
def shown(admin_client, settings):
    settings.LANGUAGE_CODE = "en"

    def field(name, *, in_list=False):
        page = reverse("admin:sitecontent_websource_change", args=[WebSource.objects.get().pk])
        url = reverse("admin:sitecontent_websource_changelist") if in_list else page
        return fromstring(admin_client.get(url, headers={"Accept-Language": "en"}).text).cssselect(f".field-{name}")[0]

    return field


@pytest.fixture
def serve_pdf(site, monkeypatch):
    """Reading a real one starts a process, and what it holds is no matter here."""
    monkeypatch.setattr(documents, "draft_of_pdf", lambda response, key: Draft(key, "מחירון", "מחירים"))
    return lambda path: site.serve(path, b"%PDF-1.4", Content_Type="application/pdf")


def test_a_sync_names_its_articles_and_why_each_was_unpublished(site, crawl, shown):
    crawl(site.pages("same", "edited", "deleted", "soft", "moved", "home", "excluded"))
    site.pages("same", "new")
    site.serve("/", html("front"))
    site.serve("/edited", html("edited", text="נוסח חדש"))
    site.serve("/deleted", status=404)
    site.serve("/soft", html("הדף לא נמצא", text="הדף שחיפשת לא נמצא."))
    site.serve("/moved", status=301, Location="/same")
    site.serve("/home", status=302, Location="/")
    WebSource.objects.update(exclude="/excluded")
    syncing.sync_sources()
    unpublished, created, changed = (
        {row[0].text_content(): row[1].text_content() for row in group.iter("tr")}
        for group in shown("synced_articles").iter("details")
    )
    assert "404" in unpublished.pop("deleted")
    assert unpublished == {
        "soft": "It only says that the page was not found.",
        "moved": f"It redirects to {site.url}/same.",
        "home": "It redirects to the home page.",
        "excluded": "The patterns leave it out.",
    }
    assert (sorted(created), list(changed)) == (["front", "new"], ["edited"])
    link = reverse("admin:sitecontent_article_change", args=[Article.objects.get(title="deleted").pk])
    assert shown("synced_articles").cssselect("a")[0].get("href") == link


def test_a_long_list_says_where_it_stops(site, crawl, shown, monkeypatch):
    for module in (syncing, web_source_screen):
        monkeypatch.setattr(module, "MAX_NAMED", 2)
    crawl(site.pages("a"))
    site.pages("a", "b", "c", "d")
    syncing.sync_sources()
    assert "Created: 3bcOnly the first 2 are listed." in shown("synced_articles").text_content()


@pytest.mark.parametrize("path", ["prices.pdf", "download"])
def test_a_selector_that_matches_no_page_warns_though_a_pdf_is_read(site, crawl, shown, serve_pdf, path):
    start = site.pages("a", path)
    serve_pdf(f"/{path}")
    crawl(start, selector=".typo")
    assert "no text in 1 of 1 pages" in shown("state").text_content()
    syncing.sync_sources()
    assert site.statuses(f"/{path}") == [200, 304]
    assert "no text in 1 of 1 pages" in shown("state").text_content()
    crawl(start, selector="main")
    assert "In step" in shown("state").text_content()


def test_a_selector_may_miss_a_few_pages_but_not_most(site, crawl, shown):
    start = site.pages("a", "b", "c")
    for name, state in (("a", "no text in 2 of 3 pages"), ("b", "In step")):
        site.serve(f"/{name}", html(name, text=f'</p><p class="text">העיקר של {name}'))
        crawl(start, selector=".text")
        assert state in shown("state").text_content()


def test_a_pdf_does_not_hide_that_every_page_failed(site, crawl, shown, serve_pdf):
    start = site.pages("a", "prices.pdf")
    serve_pdf("/prices.pdf")
    site.serve("/a", status=500)
    crawl(start)
    assert "Only PDFs were read" in shown("state").text_content()


def test_the_list_counts_what_the_report_counts(site, crawl, shown):
    start = site.pages("a", "b", "c")
    site.serve("/a", html("a", footer="<p>טלפון: 03-5551234</p>"))
    crawl(start)
    names = ("last_report", "article_count")
    assert [shown(name, in_list=True).text for name in names] == ["Articles read: 4", "4"]
    site.serve("/c", status=404)
    syncing.sync_sources()
    assert [shown(name, in_list=True).text for name in names] == ["Unchanged: 3 · Unpublished: 1", "3"]
