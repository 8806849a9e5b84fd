"""A Zendesk help centre."""

import pytest

from sitecontent.importing.web.syncing import sync_sources
from sitecontent.models import Article, WebSource

from .apis import as_json
from .site import html, published


@pytest.fixture
def centre(site, zendesk):
    for number, title in enumerate("abcde", 1):
        zendesk.add(number, title)
    zendesk.add(9, "english", locale="en-us")
    site.serve("/hc/he", status=403)  # as its firewall answers a robot
    return f"{site.url}/hc/he"


def test_every_page_of_the_list_is_read_without_drafts_or_articles_for_a_segment(site, zendesk, centre, crawl):
    zendesk.add(6, "draft", draft=True)
    zendesk.add(7, "agents", user_segment_id=5)
    zendesk.add(8, "partners", user_segment_ids=[5])
    crawl(centre)
    assert published() == [*"abcde"]
    assert Article.objects.values_list("url", "body").get(title="a") == (f"{site.url}/hc/he/articles/1-a", "על a")
    assert WebSource.objects.values_list("method", "problem").get() == ("zendesk", "")


@pytest.mark.parametrize(
    ("path", "locales", "titles"),
    [
        ("/hc/en-us", ["en-us", "he"], ["english"]),
        ("/hc", ["en-us", "he"], [*"abcde"]),
        ("/", ["en-us", "he"], [*"abcde"]),
        ("/hc/", ["en-us", "fr"], ["english"]),
        ("/hc/he/sections/2-משלוחים", ["he"], ["f"]),
        ("/hc/he/articles/3", ["he"], ["c"]),
    ],
)
def test_the_address_chooses_the_locale_and_the_part(site, zendesk, centre, crawl, path, locales, titles):
    zendesk.locales = locales
    if "sections" in path:
        zendesk.add(6, "f", section_id=2)
    site.serve("/", status=302, Location="/hc/en-us")
    site.serve("/hc/en-us", html("home"))
    crawl(site.url + path)
    assert published() == titles


def test_a_sync_follows_a_new_title_a_deletion_and_a_new_segment(zendesk, centre, crawl):
    key = crawl(centre).created[0]
    zendesk.add(1, "renamed")
    del zendesk.articles[2]
    zendesk.add(3, "c", user_segment_id=5)
    sync_sources()
    assert (published(), Article.objects.get(key=key).title) == (["d", "e", "renamed"], "renamed")


def test_a_429_is_waited_out(zendesk, centre, crawl, waits):
    zendesk.faults[2] = [(429, {"Retry-After": "7"}, b"")]
    crawl(centre)
    assert (waits, published()) == ([7], [*"abcde"])


@pytest.mark.parametrize(
    ("cursor", "failure"),
    [
        (0, (500, {}, b"")),
        (2, (500, {}, b"")),
        (2, (404, {}, b"")),
        (2, (429, {"Retry-After": "9999"}, b"")),
        (2, as_json({"error": "?"})),
        (2, as_json({"articles": [], "meta": {"has_more": True}})),
        (0, as_json({"articles": []})),
    ],
)
def test_a_failure_in_mid_list_or_a_list_that_empties_unpublishes_nothing(zendesk, centre, crawl, cursor, failure):
    crawl(centre)
    del zendesk.articles[1]
    zendesk.faults[cursor] = [failure]
    crawl(centre)
    assert published() == [*"abcde"]
    assert WebSource.objects.get().problem


def test_a_site_with_no_such_api_is_crawled_and_its_articles_keep_their_keys_when_it_opens(site, zendesk, crawl):
    zendesk.add(1, "a")
    zendesk.faults[0] = [(401, {}, b"")]
    site.serve("/hc/he", html("home", "/hc/he/articles/1"))
    site.serve("/hc/he/articles/1", html("a"))
    assert len(crawl(f"{site.url}/hc/he").created) == 2
    assert not crawl(f"{site.url}/hc/he").created
    assert (published(), Article.objects.get(title="a").body) == (["a", "home"], "על a")
