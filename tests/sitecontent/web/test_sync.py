"""Staying in step with a site."""

import threading
from contextlib import closing
from datetime import timedelta

import pytest
from django.contrib.auth.models import Permission
from django.urls import reverse
from django.utils import timezone

import sandy_background
from sandy.models import Alert
from sandy.scheduling import jobs, run_now
from sitecontent.importing import SourceError
from sitecontent.importing.web import limits, syncing
from sitecontent.importing.web.site_reader import read_site
from sitecontent.models import Article, WebSource
from sitecontent.web.sync import sync_sources
from sitecontent.writing import write_articles

from .site import Site, html, published, sitemap

LIST = "admin:sitecontent_websource_changelist"


def finish_syncs():
    for thread in threading.enumerate():
        if thread.name == syncing.sync_source.name:
            thread.join()


@pytest.mark.parametrize("validator", [{}, {"Last_Modified": "Mon, 01 Jun 2026 10:00:00 GMT"}])
def test_an_unchanged_page_is_asked_for_conditionally_and_changes_nothing(site, crawl, validator):
    start = site.pages("a")
    site.serve("/a", html("a"), **validator)
    crawl(start)
    before = list(Article.objects.values())
    assert len(crawl(start).unchanged) == 1
    assert site.statuses("/a") == [200, 304]
    assert list(Article.objects.values()) == before


def test_the_nightly_job_brings_in_a_change_and_keeps_its_report(site, crawl):
    crawl(site.pages("a", "b"))
    site.serve("/a", html("new"))
    jobs()["sitecontent.web.sync.sync_sources"].function()
    assert published() == ["b", "new"]
    outcome = WebSource.objects.get().report["outcome"]
    assert (outcome["changed"], outcome["unchanged"]) == (1, 1)


def test_a_crawl_by_links_reaches_a_new_page_behind_a_304(site, crawl):
    site.serve("/", html("home", "/late"))
    site.serve("/late", status=500)
    crawl(site.url)
    site.serve("/late", html("late"))
    crawl(site.url)
    assert (site.statuses("/"), published()) == ([200, 304], ["home", "late"])


@pytest.mark.parametrize("by_links", [False, True])
def test_a_404_unpublishes_and_a_503_does_not(site, crawl, by_links):
    start = site.pages("a", "b")
    if by_links:
        start = site.url
        site.routes = {"/b": site.routes["/b"]}
        site.serve("/", html("a", "/b"))
    crawl(start)
    site.serve("/" if by_links else "/a", status=503)
    del site.routes["/b"]
    assert len(crawl(start).unpublished) == 1
    assert published() == ["a"]


@pytest.mark.parametrize(
    ("answer", "remaining"),
    [
        ({"status": 410}, ["a"]),
        ({"status": 301, "Location": "/a"}, ["a"]),
        ({"body": html("b"), "X_Robots_Tag": "noindex", "Last_Modified": "now"}, ["a"]),
        ({"status": 302, "Location": "/a"}, ["a", "b"]),
        ({"status": 302, "Location": "/missing"}, ["a", "b"]),
        ({"status": 403}, ["a", "b"]),
        ({"body": ""}, ["a", "b"]),
        ({"body": html("b")}, ["a", "b"]),
    ],
)
def test_a_page_that_left_the_sitemap_is_gone_only_if_it_says_so(site, crawl, answer, remaining):
    crawl(site.pages("a", "b"))
    site.serve("/b", **answer)
    crawl(site.pages("a"))
    assert published() == remaining


def test_a_page_that_returns_as_it_was_is_published_again(site, crawl):
    crawl(start := site.pages("a", "b"))
    del site.routes["/b"]
    crawl(start)
    assert published() == ["a"]
    crawl(site.pages("a", "b"))
    assert published() == ["a", "b"]


@pytest.mark.parametrize("left", [[], ["/sitemap.xml"], ["/sitemap.xml", "/"]])
def test_a_site_that_suddenly_answers_404_loses_nothing(site, crawl, left):
    site.pages(*"abcdef")
    site.serve("/", html("home"))
    crawl(site.url)
    site.routes = {path: site.routes[path] for path in left}
    crawl(site.url)
    assert len(published()) == 7
    assert "looks like a fault" in WebSource.objects.get().problem


def test_a_site_that_moved_all_its_pages_is_followed(site, crawl):
    crawl(site.pages("a", "b"))
    site.routes.clear()
    crawl(site.pages("c", "d"))
    assert published() == ["c", "d"]


@pytest.mark.parametrize("fault", ["sitemap", "limit"])
def test_a_partial_crawl_unpublishes_nothing(site, crawl, monkeypatch, fault):
    site.serve("/index.xml", sitemap(site.pages("a", "b", "c"), f"{site.url}/more.xml", index=True))
    site.serve("/more.xml", sitemap())
    crawl(f"{site.url}/index.xml")
    del site.routes["/a"]
    if fault == "sitemap":
        site.serve("/more.xml", status=500)
    else:
        monkeypatch.setattr(limits, "PAGES", 2)
    assert "seems gone" in crawl(f"{site.url}/index.xml").skipped[-1].reason
    assert published() == ["a", "b", "c"]


def test_a_site_that_is_down_is_noted_and_loses_nothing(site, crawl):
    crawl(start := site.pages("a"))
    site.serve("/sitemap.xml", status=502)
    with pytest.raises(SourceError):
        crawl(start)
    assert (published(), WebSource.objects.get().problem) == (["a"], "The server answered 502.")


@pytest.mark.parametrize("broken", ["/robots.txt", "/a"])
def test_a_site_that_is_down_at_night_raises_an_alert_and_the_others_sync_once(site, crawl, broken):
    with closing(Site()) as other:
        crawl(site.pages("a"))
        crawl(other.pages("b"))
        site.serve(broken, status=502)
        other.serve("/b", html("new"))
        job = jobs()["sitecontent.web.sync.sync_sources"]
        assert site.url in str(run_now(job))
        assert Alert.objects.get().kind == Alert.Kind.JOB_FAILED
        assert published() == ["a", "new"]
        site.pages("a")
        site.serve("/robots.txt")
        assert run_now(job) is None
        assert len(other.statuses("/b")) == 2


def test_a_change_that_was_read_but_never_written_does_not_hide_behind_a_304(site, crawl):
    crawl(start := site.pages("a"))
    site.serve("/a", html("new"))
    list(read_site(start, allow_private=True))
    crawl(start)
    assert published() == ["new"]


def test_an_editors_change_stays_until_it_is_overwritten_on_purpose(site, crawl):
    [key] = crawl(start := site.pages("a")).created
    write_articles([{"key": key, "title": "edited"}])
    sync_sources()
    assert published() == ["edited"]
    crawl(start, overwrite=True)
    assert published() == ["a"]


@pytest.mark.parametrize(
    ("state", "asked"),
    [({"nightly": False}, 1), ({"busy_until": timedelta(minutes=1)}, 1), ({"busy_until": timedelta(minutes=-1)}, 2)],
)
def test_a_paused_or_busy_source_is_left_alone_and_an_abandoned_one_is_taken_over(site, crawl, state, asked):
    crawl(site.pages("a"))
    WebSource.objects.update(**{name: value and timezone.now() + value for name, value in state.items()})
    sync_sources()
    assert len(site.statuses("/a")) == asked


@pytest.mark.django_db(transaction=True)
def test_sync_now_works_with_no_broker_and_admin_shows_the_report(site, crawl, admin_client, monkeypatch):
    monkeypatch.setitem(sandy_background.celery_app.conf, "CELERY_TASK_ALWAYS_EAGER", True)
    crawl(site.pages("a"))
    site.pages("a", "b", "%3Cscript%3E")
    page = reverse("admin:sitecontent_websource_change", args=[WebSource.objects.get().pk])
    admin_client.post(page, {"nightly": "on", "_sync": "1"})
    finish_syncs()
    assert published() == ["a", "b"]
    assert "/&lt;script&gt;" in admin_client.get(page).text
    assert "Created: 1" in admin_client.get(reverse(LIST)).text


def test_staff_who_may_not_change_articles_cannot_sync(site, crawl, client, django_user_model):
    crawl(site.pages("a"))
    user = django_user_model.objects.create(username="viewer", is_staff=True)
    user.user_permissions.add(Permission.objects.get(codename="change_websource"))
    client.force_login(user)
    assert "sync_now" not in client.get(reverse(LIST)).text


def test_forgetting_a_source_keeps_its_articles(site, crawl, admin_client):
    crawl(site.pages("a"))
    admin_client.post(reverse("admin:sitecontent_websource_delete", args=[WebSource.objects.get().pk]), {"post": "yes"})
    assert (WebSource.objects.count(), published()) == (0, ["a"])


@pytest.mark.parametrize(
    "answer",
    [
        {"status": 301, "Location": "/"},
        {"status": 302, "Location": "/"},
        {"status": 301, "Location": "/shop"},
        {"body": html("העמוד לא נמצא", text="מצטערים, העמוד שחיפשתם לא נמצא.")},
        {"body": html("מעבירים אתכם", text="רגע.", head='<meta http-equiv="refresh" content="0; url=/עזרה/a">')},
        {"body": "<?xml version='1.0'?><rss><channel><title>עדכונים</title></channel></rss>"},
    ],
    ids=["home", "home-for-now", "elsewhere", "not-found", "stub", "feed"],
)
@pytest.mark.parametrize("path", ["/עזרה/", "/"])
def test_a_page_that_is_gone_in_all_but_status_is_unpublished(site, crawl, answer, path):
    site.pages("עזרה/a", "עזרה/b")
    site.serve("/", html("home"))
    site.serve("/shop", html("home", head='<link rel="canonical" href="/">'))
    crawl(site.url + path)
    site.serve("/עזרה/b", **answer)
    crawl(site.url + path)
    assert [title for title in published() if title != "home"] == ["עזרה/a"]


@pytest.mark.parametrize("path", ["/עזרה/", "/"])
def test_a_site_that_sends_every_page_home_for_now_loses_nothing(site, crawl, path):
    site.pages("עזרה/a", "עזרה/b")
    site.serve("/", html("home"))
    before = len(crawl(site.url + path).created)
    for name in "ab":
        site.serve(f"/עזרה/{name}", status=302, Location="/")
    crawl(site.url + path)
    assert len(published()) == before
    assert "looks like a fault" in WebSource.objects.get().problem
