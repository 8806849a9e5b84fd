"""A site that turns out to have WordPress's API."""

import pytest

from sitecontent.importing.web.syncing import sync_sources
from sitecontent.models import Article, WebSource

from .site import html, published, sitemap

FAILURES = [(500, {}, b""), (403, {}, b""), (429, {}, b""), (200, {}, b"[{"), (200, {"Content-Length": "99"}, b"[")]


def body(title):
    return Article.objects.get(title=title).body


@pytest.mark.parametrize(
    "head",
    [
        None,
        "<link rel='https://api.w.org/' href='/wp-json/' />",
        '<link href="/index.php?rest_route=/" rel="https://api.w.org/">',
        '<link rel="stylesheet" href="/wp-content/themes/a/style.css">',
    ],
    ids=["header", "tag", "no-permalinks", "unannounced"],
)
def test_the_api_is_found_and_every_page_of_both_lists_is_read(site, wordpress, crawl, head):
    if head:
        site.serve("/", html("בית", head=head))
    for name in "abcde":
        wordpress.add(name)
    wordpress.add("אודות", route="pages")
    for _ in range(2):  # the second time, the start page answers 304
        assert not crawl(site.url).skipped
        assert published() == [*"abcde", "אודות", "בית"]
        assert (body("e"), WebSource.objects.get().method) == ("e בממשק", "wordpress")
    assert (site.statuses("/"), site.statuses("/a/")) == ([200, 304], [])


def test_the_address_of_the_api_stands_for_its_site(site, wordpress, crawl):
    wordpress.add("a")
    crawl(f"{site.url}/wp-json/wp/v2/posts")
    assert (published(), WebSource.objects.get().address) == (["a", "בית"], f"{site.url}/")


def test_what_is_protected_hidden_or_forbidden_is_left_out(site, wordpress, crawl):
    wordpress.add("locked", "", protected=True)
    wordpress.add("private", status="private")
    wordpress.add("thanks", yoast_head_json={"robots": {"index": "noindex"}})
    for name in ("open", "forbidden", "unmapped", "unmapped-noindex"):
        wordpress.add(name)
    site.serve("/unmapped-noindex/", html("x", head='<meta name="robots" content="noindex">'))
    site.serve("/sitemap.xml", sitemap(f"{site.url}/open/", f"{site.url}/locked/"))
    site.serve("/robots.txt", "User-agent: *\nDisallow: /forbidden")
    assert len(crawl(site.url).skipped) == 5
    assert published() == ["open", "unmapped", "בית"]


def test_a_page_builders_shortcodes_go_and_their_labels_stay(site, wordpress, crawl):
    content = "<p>[et_pb_toggle title=&#8221;מתי מגיע?&#8221; open=&#8221;off&#8221;]מחר [בערך][/et_pb_toggle]</p>"
    wordpress.add("a", content, title={"rendered": "שאלות &#8211; תשובות"})
    crawl(site.url)
    assert body("שאלות – תשובות").replace("\\", "") == "### מתי מגיע?\n\nמחר [בערך]"


def test_a_sync_follows_an_edit_a_deletion_and_a_new_password(site, wordpress, crawl):
    edited, _deleted, locked, *_ = (wordpress.add(name) for name in "abcde")
    crawl(site.url)
    edited["content"]["rendered"] = "<p>חדש</p>"
    wordpress.delete("b")
    locked["content"] = {"rendered": "", "protected": True}
    sync_sources()
    assert (published(), body("a")) == (["a", "d", "e", "בית"], "חדש")


@pytest.mark.parametrize(
    ("answer", "stays"),
    [
        ({"body": html("a")}, True),
        ({"status": 503}, True),
        ({"status": 403}, False),
        ({"status": 302, "Location": "/b/"}, False),
        ({"body": html("בית")}, False),
    ],
)
def test_a_post_that_left_the_list_stays_only_if_visitors_may_still_see_it(site, wordpress, crawl, answer, stays):
    for name in "abc":
        wordpress.add(name)
    crawl(site.url)
    wordpress.delete("a")
    site.serve("/a/", **answer)
    crawl(site.url)
    assert published() == ["a"] * stays + ["b", "c", "בית"]


def test_a_site_that_was_crawled_keeps_its_articles_and_what_the_api_does_not_give(site, wordpress, crawl):
    wordpress.add("post")
    wordpress.add("builder", "<div class='elementor'></div>", route="pages")
    site.serve("/product/", html("product"))
    site.serve("/sitemap.xml", sitemap(*(f"{site.url}/{name}/" for name in ("post", "builder", "product"))))
    site.serve("/", html("בית"))
    keys = crawl(site.url).created
    site.serve("/", html("בית", "/new"), Link=wordpress.link)
    report = crawl(site.url)
    assert (report.created, report.unpublished) == ([], [])
    assert sorted(Article.objects.published().values_list("key", flat=True)) == sorted(keys)
    assert (body("post"), body("builder")) == ("post בממשק", "builder בעמוד")


def test_products_are_found_through_a_listing_which_is_not_itself_imported(site, wordpress, crawl):
    wordpress.add("a", '<p>ראו <a href="/category/all/">הכול</a></p>')
    wordpress.add("builder", "")
    site.serve("/category/all/", html("all", "/product/").replace("<body>", '<body class="archive category">'))
    site.serve("/product/", html("product"))
    crawl(site.url)
    assert published() == ["a", "builder", "product", "בית"]


def test_the_path_and_the_patterns_are_honoured(site, wordpress, crawl):
    for name in ("עזרה", "עזרה/a", "עזרה/ישן", "blog/b"):
        wordpress.add(name)
    crawl(f"{site.url}/עזרה/", exclude=("ישן",))
    assert (published(), body("עזרה")) == (["עזרה", "עזרה/a"], "עזרה בממשק")


@pytest.mark.parametrize("answer", [(401, {}, b""), (500, {}, b""), (200, {}, b"<html>"), (200, {}, b"{}")])
def test_a_blocked_api_falls_back_to_the_crawl(site, wordpress, crawl, answer):
    wordpress.add("a")
    site.serve("/", html("בית", "/a/", "/locked/"), Link=wordpress.link)
    site.serve("/locked/", html("locked", text='מוגן <form action="/wp-login.php?action=postpass"></form>'))
    wordpress.faults = {(route, 1): [answer] for route in wordpress.lists}
    crawl(site.url)
    source = WebSource.objects.get()
    assert (published(), body("a"), source.method, source.problem) == (["a", "בית"], "a בעמוד", "crawl", "")


def test_a_firewall_that_blocks_the_api_and_some_pages_unpublishes_nothing(site, wordpress, crawl):
    for name in "abcde":
        wordpress.add(name)
    crawl(site.url)
    wordpress.faults["posts", 1] = [(403, {}, b"")]
    site.serve("/e/", status=403)
    crawl(site.url)
    assert published() == [*"abcde", "בית"]


def test_a_shops_cart_is_not_published(site, wordpress, crawl):
    wordpress.add("cart", '<div class="woocommerce">הסל ריק</div>', route="pages")
    site.serve("/cart/", html("cart", head='<meta name="robots" content="noindex">'))
    crawl(site.url)
    assert published() == ["בית"]


def test_a_429_is_waited_out(site, wordpress, crawl, waits):
    for name in "abc":
        wordpress.add(name)
    wordpress.faults["posts", 2] = [(429, {"Retry-After": "7"}, b"")]
    crawl(site.url)
    assert (waits, body("c")) == ([7], "c בממשק")


@pytest.mark.parametrize("failure", FAILURES)
def test_a_failure_in_mid_list_unpublishes_nothing(site, wordpress, crawl, failure):
    for name in "abcde":
        wordpress.add(name)
    crawl(site.url)
    wordpress.delete("a")
    wordpress.faults["posts", 2] = [failure] * 2
    crawl(site.url)
    assert (published(), body("e")) == ([*"abcde", "בית"], "e בממשק")
    assert "could not be read to its end" in WebSource.objects.get().problem
    wordpress.faults["posts", 2] = [failure] * 2
    crawl(site.url)
    assert (published(), body("e")) == ([*"abcde", "בית"], "e בעמוד")
    wordpress.faults.clear()
    crawl(site.url)
    assert published() == [*"bcde", "בית"]


def test_an_api_that_redirects_to_a_private_address_is_not_followed(site, wordpress, crawl, network):
    network.names |= {"shop.example": [[network.public]], "www.shop.example": [["127.0.0.1"]]}
    site.serve("/", html("בית"), Link='</wp-json/>; rel="https://api.w.org/"')
    inside = (302, {"Location": f"http://www.shop.example:{site.port}/secret"}, b"")
    wordpress.faults = {(route, 1): [inside] for route in wordpress.lists}
    crawl(f"http://shop.example:{site.port}", allow_private=False)
    assert "private address" in WebSource.objects.get().report["api_refusal"]
    assert set(network.dialled) == {network.public}
