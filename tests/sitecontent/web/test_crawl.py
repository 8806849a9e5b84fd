"""Which pages a first import finds."""

import gzip
from io import StringIO
from threading import Event
from urllib.parse import quote

import pytest
from django.core.management import CommandError, call_command

from sandy.core.guards.links import guard_links
from sandy_text.urls import canonical
from sitecontent.importing import SourceError
from sitecontent.importing.web import limits
from sitecontent.models import Article, WebPage, WebSource

from .site import html, sitemap


def titles():
    return sorted(Article.objects.values_list("title", flat=True))


def reasons(report):
    return [each.reason for each in report.skipped]


def test_the_command_imports_the_sitemap_that_robots_names(site, db):
    site.pages("a", "b")
    site.routes["/map.xml"] = site.routes.pop("/sitemap.xml")
    site.serve("/robots.txt", f"Sitemap: {site.url}/map.xml")
    site.serve("/", html("home"))
    call_command("content_import", site.url, stdout=StringIO(), stderr=StringIO())
    assert titles() == ["a", "b", "home"]
    assert Article.objects.get(title="a").link == f"{site.url}/a"
    assert WebSource.objects.get().address == f"{site.url}/"


def test_an_address_with_nothing_behind_it_fails_and_is_not_saved(site, db):
    with pytest.raises(CommandError, match="Nothing could be imported"):
        call_command("content_import", f"{site.url}/typo", stderr=StringIO())
    assert not WebSource.objects.exists()


def test_a_dry_run_saves_nothing(site, crawl):
    assert len(crawl(site.pages("a"), dry_run=True).created) == 1
    assert not any(model.objects.exists() for model in (Article, WebSource, WebPage))


def test_links_are_followed_under_the_given_path_only(site, crawl, network):
    site.serve("/help", status=301, Location="/help/")
    site.serve("/help/", html("help", "a", "/helpers", "/shop", "http://other.example/help/", "logo.png"))
    site.serve("/help/a", html("a", "b", "a#top", "/help/"))
    site.serve("/help/b", html("b"))
    assert not crawl(f"{site.url}/help").skipped
    assert titles() == ["a", "b", "help"]
    assert not site.statuses("/shop") + site.statuses("/helpers")


def test_a_sitemap_is_cut_to_the_given_path(site, crawl):
    site.pages("help/", "help/a", "shop/b")
    crawl(f"{site.url}/help/")
    assert titles() == ["help/", "help/a"]


def test_a_long_hebrew_slug_in_three_spellings_is_one_article_whose_link_the_guard_accepts(site, crawl):
    slug = "-".join(["אבגדהוזחטי"] * 5 + ["אבגדהוזח"])
    spellings = [f"{site.url}/{each}" for each in (slug, quote(slug), quote(slug).lower())]
    site.serve(f"/{slug}", html("ארוך"))
    site.serve("/sitemap.xml", sitemap(*spellings))
    crawl(f"{site.url}/sitemap.xml")
    article = Article.objects.get()
    assert article.url == spellings[1]
    assert site.statuses(f"/{slug}") == [200]
    for spelling in spellings:
        assert "](http" in guard_links(f"[כאן]({spelling})", {canonical(article.url)}, site.url)


def test_a_malformed_link_is_skipped_and_the_rest_imports(site, crawl):
    text = 'כדאי לקרוא את <a href="http://מדריך למתחילים">המדריך</a> לפני שמתחילים.'
    site.serve("/", html("home", "http://[", "/a", text=text))
    site.serve("/a", html("a"))
    crawl(site.url)
    assert titles() == ["a", "home"]
    assert Article.objects.get(title="home").body == "כדאי לקרוא את המדריך לפני שמתחילים."


def test_an_index_that_lists_itself_a_gzipped_child_and_a_missing_one_warns_once(site, crawl):
    site.pages("a", "b")
    children = [f"{site.url}/{name}" for name in ("index.xml", "one.xml.gz", "two.xml")]
    site.serve("/index.xml", sitemap(*children, index=True))
    site.serve("/one.xml.gz", gzip.compress(sitemap(f"{site.url}/a", f"{site.url}/a").encode()))
    site.serve("/two.xml", sitemap(f"{site.url}/b"))
    crawl(children[0])
    del site.routes["/two.xml"]
    report = crawl(children[0])
    assert [(each.name, each.reason) for each in report.skipped] == [(children[2], "The server answered 404.")]
    assert site.statuses("/a") == [200, 304]
    assert Article.objects.published().count() == 2


def test_a_charset_that_is_only_in_a_meta_tag_is_honoured(site, crawl):
    site.serve("/", html("שלום", head='<meta charset="windows-1255">').encode("cp1255"))
    crawl(site.url)
    assert titles() == ["שלום"]


def test_robots_and_noindex_are_obeyed_after_a_redirect_too(site, crawl):
    start = site.pages("open", "closed", "meta", "header", "side-door")
    site.serve("/robots.txt", "User-agent: *\nDisallow: /clo*d$")
    site.serve("/meta", html("meta", head='<meta name="ROBOTS" content="noindex">'))
    site.serve("/header", html("header"), X_Robots_Tag="noindex")
    site.serve("/side-door", status=302, Location="/closed")
    assert len(crawl(start).skipped) == 4
    assert titles() == ["open"]
    assert not site.statuses("/closed")


def test_a_site_whose_robots_file_fails_is_not_crawled(site, crawl):
    site.serve("/robots.txt", status=500)
    with pytest.raises(SourceError, match=r"robots\.txt"):
        crawl(site.pages("a"))
    assert len(site.answered) == 1


def test_a_copy_yields_to_its_canonical_page_and_another_text_does_not(site, crawl):
    start = site.pages("print", "a", "b")
    head = '<link rel="canonical" href="/a">'
    site.serve("/print", html("a", head=head))
    site.serve("/b", html("b", head=head))
    for _ in range(2):
        crawl(start)
        assert sorted(Article.objects.values_list("url", flat=True)) == [f"{site.url}/a", f"{site.url}/b"]


def test_bad_pages_are_named_and_the_rest_imports(site, crawl, monkeypatch):
    monkeypatch.setattr(limits, "PAGE_BYTES", 2**20)
    start = site.pages("big", "bomb", "cut", "loop", "png", "away", "file", "good")
    site.serve("/big", b" " * 2**21)
    site.serve("/bomb", gzip.compress(b" " * 2**24), Content_Encoding="gzip")
    site.serve("/cut", html("cut"), Content_Length="9999")
    site.serve("/loop", status=302, Location="/loop")
    site.serve("/png", "PNG", Content_Type="image/png")
    site.serve("/away", status=301, Location="http://other.example/")
    site.serve("/file", status=301, Location="ftp://other.example/")
    expected = ["than 1 MB", "than 1 MB", "cut short", "more than 10 times", "not an HTML", "outside", "Only http"]
    for part, reason in zip(expected, reasons(crawl(start)), strict=True):
        assert part in reason
    assert titles() == ["good"]


def test_a_redirect_written_in_raw_hebrew_is_followed(site, crawl):
    site.serve("/", status=302, Location="/בית".encode().decode("latin-1"))
    site.serve("/בית", html("בית"))
    crawl(site.url)
    assert titles() == ["בית"]


@pytest.mark.parametrize("opening", [b"HTTP/1.0 200 OK\r\nX-Slow: ", b"HTTP/1.0 200 OK\r\n\r\n<p>"])
def test_a_server_that_drips_for_ever_is_cut_off(site, crawl, monkeypatch, opening):
    def drip(request):
        request.wfile.write(opening)
        while not Event().wait(0.05):
            request.wfile.write(b"a")

    monkeypatch.setattr(limits, "REQUEST_SECONDS", 1)
    site.routes["/"] = drip
    assert reasons(crawl(site.url)) == ["No full answer came within 1 seconds."]


def test_loopback_is_not_made_to_wait_but_a_public_site_is(site, crawl, network, waits):
    site.serve("/", html("home"))
    crawl(site.url)
    assert not waits
    network.names["shop.example"] = [[network.public]]
    crawl(f"http://shop.example:{site.port}")
    assert waits == [limits.PAUSE_SECONDS] * 2


def test_a_crawl_delay_is_kept_until_time_runs_out(site, crawl, waits, monkeypatch):
    monkeypatch.setattr(limits, "CRAWL_SECONDS", 25)
    site.serve("/robots.txt", "User-agent: *\nCrawl-delay: 10")
    report = crawl(site.pages("a", "b"))
    assert (waits, titles()) == ([10, 10], ["a"])
    assert "reached its limit" in reasons(report)[0]


def test_a_request_to_slow_down_is_obeyed(site, crawl, waits):
    start = site.pages("a")
    site.serve("/a", status=429, Retry_After="7")
    crawl(start)
    assert (waits, site.statuses("/a")) == ([7], [429, 429])


def test_a_crawl_stops_when_the_site_keeps_failing(site, crawl):
    names = [f"page{number}" for number in range(limits.FAILURES_IN_A_ROW + 5)]
    start = site.pages(*names)
    for name in names:
        site.serve(f"/{name}", status=500)
    assert "in a row" in reasons(crawl(start))[-1]
    assert not site.statuses(f"/{names[-1]}")


def test_a_date_in_retry_after_is_honoured(site, crawl, waits):
    def busy(request):
        site.serve("/a", html("a"))
        dates = "Date: Mon, 01 Jun 2026 10:00:00 GMT\r\nRetry-After: Mon, 01 Jun 2026 10:00:25 GMT"
        request.wfile.write(f"HTTP/1.0 503 Busy\r\n{dates}\r\n\r\n".encode())

    start = site.pages("a")
    site.routes["/a"] = busy
    crawl(start)
    assert (waits, titles()) == ([25], ["a"])


def test_robots_is_utf_8_whatever_the_header_says(site, crawl):
    site.serve("/robots.txt", "\ufeffUser-agent: *\nDisallow: /סודי", Content_Type="text/plain; charset=iso-8859-1")
    crawl(site.pages("a", "סודי"))
    assert titles() == ["a"]


def test_each_host_has_its_own_robots(site, crawl, network):
    def rules(request):
        path = "/a" if request.headers["Host"].startswith("www.") else "/b"
        request.wfile.write(f"HTTP/1.0 200 OK\r\n\r\nUser-agent: *\nDisallow: {path}".encode())

    network.names |= {"shop.example": [[network.public]], "www.shop.example": [[network.public]]}
    site.pages("a", "b")
    site.routes["/robots.txt"] = rules
    site.serve("/sitemap.xml", sitemap(*(f"http://www.shop.example:{site.port}/{name}" for name in "ab")))
    crawl(f"http://shop.example:{site.port}/sitemap.xml")
    assert titles() == ["b"]


@pytest.mark.parametrize("path", ["/feed/", "/news.xml", "/?feed=rss2"])
@pytest.mark.parametrize(
    "feed",
    [
        "<rss><channel><link>/b</link><item><link>/a</link></item></channel></rss>",
        '<feed xmlns="urn:atom"><link href="/b"/><entry><link href="/a"/><link rel="edit" href="/b"/></entry></feed>',
    ],
    ids=["rss", "atom"],
)
def test_a_feed_serves_as_a_sitemap(site, crawl, path, feed):
    site.pages("a", "b")
    site.serve(path, feed)
    crawl(site.url + path)
    assert titles() == ["a"]


def test_a_feed_that_robots_names_does_not_stop_the_search_by_links(site, crawl):
    site.serve("/robots.txt", f"Sitemap: {site.url}/feed")
    site.serve("/feed", "<rss><channel><item><link>/new</link></item></channel></rss>")
    for path, page in {"/": html("home", "/old", "/feed"), "/old": html("old"), "/new": html("new")}.items():
        site.serve(path, page)
    crawl(site.url)
    assert titles() == ["home", "new", "old"]
