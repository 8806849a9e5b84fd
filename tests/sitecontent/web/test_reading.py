"""Pages, sitemaps and addresses, with no server."""

import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitecontent.importing.pages.page import article_from_html, robot_rules
from sitecontent.importing.pages.page_urls import crawlable, crawlable_or_none, key_of
from sitecontent.importing.web import limits
from sitecontent.importing.web.sitemap_parser import parse_sitemap

from .site import html, sitemap

URL = "https://shop.example/help/delivery"
RICH = """ראו <a href="returns#days">החזרות</a>, <a href="javascript:alert(1)">כאן</a> או <a
href="mailto:a@shop.example">כתבו לנו</a>.<script>alert(2)</script></p><h2>מחירים</h2>
<ol><li>בוחרים אזור</li><li>משלמים</li></ol>
<table><tr><th>אזור</th><th>מחיר</th></tr><tr><td>צפון</td><td>30</td></tr></table><p>"""


def test_a_page_gives_its_main_text_as_markdown_and_what_it_says_about_itself():
    head = '<meta name="Description" content="זמני  משלוח"><link rel="canonical" href="/help/משלוח">'
    draft = article_from_html(html("משלוחים", "/", text=RICH, head=head).encode(), URL)
    assert (draft.title, draft.summary) == ("משלוחים", "זמני משלוח")
    assert draft.url == "https://shop.example/help/%D7%9E%D7%A9%D7%9C%D7%95%D7%97"
    assert [line.strip() for line in draft.body.splitlines() if line] == [
        "ראו [החזרות](https://shop.example/help/returns#days), כאן או [כתבו לנו](mailto:a@shop.example).",
        "## מחירים",
        "1. בוחרים אזור",
        "2. משלמים",
        "| אזור | מחיר |",
        "| --- | --- |",
        "| צפון | 30 |",
    ]


@pytest.mark.parametrize(
    ("head", "encoding"),
    [
        ('<meta charset="windows-1255">', "cp1255"),
        ('<meta http-equiv="Content-Type" content="text/html; charset=windows-1255">', "cp1255"),
        ('<meta charset="iso-8859-8-i">', "cp1255"),
        ("", "cp1255"),
        ("", "utf-8-sig"),
        ("", "utf-16"),
    ],
)
def test_hebrew_is_read_in_any_encoding(head, encoding):
    draft = article_from_html(html("שעות", text="פתוח עד חמש.", head=head).encode(encoding))
    assert (draft.title, draft.body) == ("שעות", "פתוח עד חמש.")


@pytest.mark.parametrize("shown", ["", "טוען…", "<noscript>Please enable JavaScript.</noscript>"])
def test_a_page_that_needs_javascript_says_so(shown):
    page = f'<html><title>החנות</title><body><div id="root">{shown}</div><script src="/a.js"></script></body></html>'
    with pytest.raises(ValueError, match="needs JavaScript"):
        article_from_html(page.encode())


@pytest.mark.parametrize(
    ("page", "reason"),
    [("", "no main text"), ("<nav>תפריט</nav>", "no main text"), ("<div>" * 5000 + "עמוק", "nested too deeply")],
    ids=["empty", "only a menu", "deep"],
)
def test_a_page_with_no_article_gives_the_reason(page, reason):
    with pytest.raises(ValueError, match=reason):
        article_from_html(page.encode())


def test_a_page_inside_one_form_keeps_its_text_and_its_folded_questions():
    page = """<body><form><h1>שאלות</h1><div><button aria-expanded="false">כמה זה עולה?</button>
    <p>המשלוח עולה שלושים שקלים.</p></div></form></body>"""
    body = article_from_html(page.encode()).body
    assert "כמה זה עולה?" in body
    assert "המשלוח עולה שלושים שקלים." in body


@pytest.mark.parametrize("holder", ["main", "article", "div"])
@pytest.mark.parametrize("sentences", [1, 60])
def test_menus_and_banners_are_left_out_whether_or_not_the_content_is_marked(holder, sentences):
    text = " ".join(f"משלוח מספר {number} מגיע תוך יומיים." for number in range(sentences))
    page = f"""<body><div id="header"><a href="/">תפריט</a></div><{holder}><h1>משלוחים</h1><p>{text}</p>
    <h2>מחיר</h2><p>שלושים שקלים.</p></{holder}><div class="cookie-notice">עוגיות</div><div id="footer">זכויות</div>"""
    assert article_from_html(page.encode()).body == f"{text}\n\n## מחיר\n\nשלושים שקלים."


def test_a_heading_that_is_only_the_sites_name_is_not_the_title():
    page = "<title>משלוחים | החנות</title><h1>החנות</h1><main><p>המשלוח מגיע תוך יומיים.</p></main>"
    assert article_from_html(page.encode()).title == "משלוחים"


def test_a_canonical_that_names_the_home_page_is_not_believed():
    assert article_from_html(html("א", head='<link rel="canonical" href="/">').encode(), URL).url == URL


@pytest.mark.parametrize(
    ("directive", "refused"),
    [
        ("NOINDEX,follow", True),
        ("none", True),
        ("sandybot: noindex", True),
        ("max-snippet: 20, noindex", True),
        ("googlebot: nofollow, noindex", False),
        ("max-image-preview: none", False),
    ],
)
def test_noindex_counts_when_it_is_meant_for_us(directive, refused):
    assert ("noindex" in robot_rules([directive])) == refused


@pytest.mark.parametrize(
    "saved",
    [
        sitemap(URL).encode(),
        b"\n\n" + sitemap(f"\n  <![CDATA[{URL}]]>\n").encode(),
        sitemap(URL).encode("utf-8-sig"),
        sitemap(URL).encode("utf-16"),
        gzip.compress(sitemap(URL).encode()),
        f"{URL}\r\n\r\n".encode(),
        f'<urlset xmlns:i="i"><url><loc>{URL}</loc><i:image><i:loc>x</i:loc></i:image></url></urlset>'.encode(),
    ],
    ids=["plain", "padded", "bom", "utf-16", "gzip", "text", "images"],
)
def test_a_sitemap_reads_the_same_however_it_was_saved(saved):
    assert parse_sitemap(saved).pages == [URL]


def test_a_sitemap_cannot_read_a_file_through_an_entity(tmp_path):
    (secret := tmp_path / "secret").write_text("secret")
    hostile = f'<!DOCTYPE u [<!ENTITY e SYSTEM "{secret.as_uri()}">]><urlset><url><loc>a&e;</loc></url></urlset>'
    assert parse_sitemap(hostile.encode()).pages == ["a"]


def test_a_bad_sitemap_gives_the_reason(monkeypatch):
    monkeypatch.setattr(limits, "SITEMAP_BYTES", 2**20)
    for data, reason in [
        (sitemap(URL).encode()[:-5], "broken at line 2"),
        (html("בית").encode(), "not a sitemap"),
        (gzip.compress(b" " * 2**21), "larger than 1 MB"),
        (gzip.compress(sitemap(URL).encode())[:-9], "damaged"),
    ]:
        with pytest.raises(ValueError, match=reason):
            parse_sitemap(data)


def test_spellings_of_one_page_share_a_key_and_other_pages_do_not():
    same = [URL, "HTTP://www.Shop.example:80/help/./delivery/?utm_source=x#top", f"{URL}/index.html"]
    others = [f"{URL}?id=1", f"{URL}?id=2", f"{URL}/{'א' * 300}1", f"{URL}/{'א' * 300}2", f"{URL}/%E0", f"{URL}/%E1"]
    assert len({key_of(crawlable(each)) for each in same}) == 1
    assert len({key_of(crawlable(each)) for each in [URL, *others]}) == 7


@given(st.text() | st.text("/.%dD7aA?&#=א :[]@\\"))
def test_any_link_is_refused_or_has_one_spelling_and_a_short_key(link):
    if address := crawlable_or_none(link, URL):
        assert address.isascii()
        assert crawlable(address) == address
        assert len(key_of(address)) <= 255


@pytest.mark.parametrize(
    ("link", "url", "key"),
    [
        ("https://shop.example", "https://shop.example/", "web:home-d038d8697f79"),
        (
            "HTTP://www.Shop.example:80/help/./a/../delivery/#top",
            "http://www.shop.example/help/delivery/",
            "web:delivery-0af769a78aa3",
        ),
        (
            "/עזרה/%d7%90?q=a b+c",
            "https://shop.example/%D7%A2%D7%96%D7%A8%D7%94/%D7%90?q=a%20b+c",
            "web:א-3260817e5607",
        ),
        ("/a%2fb/%7e(1)'/50%", "https://shop.example/a%2Fb/~(1)'/50%25", "web:50-a26c91891d9d"),
        (
            "index.html?utm_source=x&msclkid=1&utm_id2=2&gclid&id=3",
            "https://shop.example/help/index.html?utm_id2=2&gclid&id=3",
            "web:help-b11cf00752a6",
        ),
        (
            "https://דוגמה1.ישראל/Default.aspx",
            "https://xn--1-3hccfd9c.xn--4dbrk0ce/Default.aspx",
            "web:home-f87392889c7f",
        ),
        ("https://shop.example.:8443//a//", "https://shop.example.:8443//a//", "web:a-91706e3fec6c"),
        ("http://[::1]:81/%E0", "http://[::1]:81/%E0", "web:article-4bced6de6b0a"),
    ],
)
def test_a_page_keeps_the_url_and_the_key_that_version_0_1_stored(link, url, key):
    """Otherwise the next sync would import it a second time."""
    assert (crawlable(link, URL), key_of(url)) == (url, key)
