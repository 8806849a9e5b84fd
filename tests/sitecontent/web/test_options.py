"""Patterns, the selector, and the page on which they are changed."""

import pytest
from django.core.management import call_command
from django.urls import reverse

from sandy.admin.common.roles import CONTENT_TEAM, SUPPORT
from sitecontent.admin import web_source_screen
from sitecontent.importing import SourceError, import_jobs
from sitecontent.importing.pages.page_urls import crawlable
from sitecontent.importing.web import memory
from sitecontent.importing.web.options import CrawlOptions
from sitecontent.importing.web.syncing import sync_sources
from sitecontent.models import Article, WebPage, WebSource
from tests.support.editing import signed_in

from .site import html, published


def source_page():
    return reverse("admin:sitecontent_websource_change", args=[WebSource.objects.get().pk])


@pytest.mark.parametrize(
    ("pattern", "matched", "others"),
    [
        ("/blog", ["/blog", "/Blog/", "/blog/a/b"], ["/blogger", "/a/blog"]),
        ("/blog/*", ["/blog", "/blog/a"], ["/blogger"]),
        ("\u200f/עזרה/", ["/עזרה", "/עזרה/משלוח"], ["/עזרה-ראשונה"]),
        ("https://shop.example/%D7%90/", ["/א/ב"], ["/ב/א"]),
        ("מבצע", ["/a/מבצעים/b"], ["/a"]),
        ("*/tag/*", ["/he/tag/a", "/tag"], ["/tags/a"]),
        ("*.pdf", ["/a/b.PDF"], ["/pdf"]),
        ("?print=", ["/a?print=1"], ["/aprint="]),
        ("shop", ["/shop"], ["/"]),
    ],
)
def test_a_pattern_matches_a_path_as_it_is_read(pattern, matched, others):
    options = CrawlOptions(include=(pattern,))
    options.check()
    assert [path for path in matched + others if options.allows(crawlable(path, "https://shop.example"))] == matched


@pytest.mark.parametrize("chosen", [{"include": ("^/a.*",)}, {"exclude": (" ",)}, {"selector": "div["}])
def test_a_bad_option_is_refused_before_any_request(site, crawl, chosen):
    with pytest.raises(SourceError, match="is not a"):
        crawl(site.url, **chosen)
    assert not site.answered


def test_an_included_page_is_reached_through_one_that_is_not_and_an_excluded_one_is_never_asked_for(site, crawl):
    site.serve("/", html("home", "/menu", "/faq/old"))
    site.serve("/menu", html("menu", "/faq/a"))
    site.serve("/faq/a", html("a"))
    assert not crawl(site.url, include=("/faq",), exclude=("old",)).skipped
    sync_sources()
    assert (published(), site.statuses("/faq/old")) == (["a"], [])


def test_excluding_most_of_a_site_unpublishes_it_until_it_is_let_in_again(site, crawl):
    crawl(start := site.pages("a", *(f"blog/{number}" for number in range(6))))
    assert len(crawl(start, exclude=("/blog",), dry_run=True).unpublished) == 6
    assert WebSource.objects.get().exclude == ""
    crawl(start, exclude=("/blog",))
    crawl(start)
    assert published() == ["a"]
    crawl(start, exclude=())
    assert len(published()) == 7


def stored_options():
    return WebSource.objects.values_list("include", "exclude", "selector").get()


def test_the_command_changes_only_the_options_that_it_is_given(site, crawl):
    crawl(start := site.pages("a", "b"), include=("/*",), exclude=("/b",))
    call_command("content_import", start, "--selector", "body")
    assert (stored_options(), published()) == (("/*", "/b", "body"), ["a"])
    call_command("content_import", start, "--exclude", "")
    assert (stored_options(), published()) == (("/*", "", "body"), ["a", "b"])
    call_command("content_import", start, "--selector", "")
    assert stored_options() == ("/*", "", "")


def test_an_empty_field_of_the_import_form_keeps_what_is_stored(site, crawl, admin_client, settings, monkeypatch):
    settings.IMPORT_PRIVATE_ADDRESSES = True
    monkeypatch.setattr(import_jobs, "start_task", lambda task, pk, is_long: task(pk))
    crawl(start := site.pages("a", "b"), exclude=("/b",))
    form = reverse("admin:sitecontent_importjob_add")
    admin_client.post(form, {"address": start, "selector": "body"})
    assert (stored_options(), published()) == (("", "/b", "body"), ["a"])
    admin_client.post(form, {"address": start, "exclude": "/a"})
    assert (stored_options(), published()) == (("", "/a", "body"), ["b"])


def test_patterns_that_leave_no_page_unpublish_nothing(site, crawl):
    crawl(start := site.pages("a"))
    WebSource.objects.update(include="/typo")
    assert "fits the patterns" in crawl(start).skipped[0].reason
    assert published() == ["a"]


def test_a_page_that_another_source_brings_in_stays(site, crawl):
    site.pages("a", "help/")
    crawl(f"{site.url}/help/")
    crawl(site.url)
    crawl(site.url, exclude=("/help",))
    assert published() == ["a", "help/"]


def test_pages_that_an_older_reader_stored_are_read_once_more(site, crawl, monkeypatch):
    crawl(start := site.pages("a"))
    WebPage.objects.update(reader="")
    crawl(start)
    crawl(start)
    monkeypatch.setattr(memory, "READER_VERSION", memory.READER_VERSION + 1)
    crawl(start)
    assert site.statuses("/a") == [200, 200, 304, 200]


def test_the_content_team_changes_the_options_and_the_next_sync_uses_them_despite_304s(site, crawl, monkeypatch):
    start = site.pages("a", "b")
    site.serve("/a", html("a", text='פתיח</p><p class="text">העיקר'))
    crawl(start)
    monkeypatch.setattr(web_source_screen, "start_task", lambda task, pk, is_long: task(pk))
    team = signed_in("dana", CONTENT_TEAM)
    team.post(source_page(), {"exclude": "\r\n/b \r\n/c", "selector": ".text", "_sync": "1"})
    assert list(Article.objects.published().values_list("body", flat=True)) == ["העיקר"]
    assert not WebSource.objects.get().nightly
    assert source_page() in team.get(reverse("admin:sitecontent_websource_changelist")).text
    assert signed_in("noa", SUPPORT).get(source_page()).status_code == 403


def test_a_bad_selector_is_refused_on_the_sources_page(site, crawl, admin_client):
    crawl(site.pages("a"))
    assert list(admin_client.post(source_page(), {"selector": "div["}).context["adminform"].errors) == ["selector"]
    assert WebSource.objects.get().selector == ""


def test_the_sources_page_says_how_it_is_read_and_what_was_not_kept(site, wordpress, crawl, admin_client):
    wordpress.add("a", "<p>טקסט [price_table id=3]</p>")
    crawl(site.url)
    page = admin_client.get(source_page(), headers={"Accept-Language": "en"}).text
    assert "WordPress API" in page
    assert "price_table" in page
