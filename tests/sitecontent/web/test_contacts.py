"""The site's contact details, as an article of their own."""

import pytest

from sitecontent.models import Article
from sitecontent.sample import load_sample

from .site import html, published

TITLE = "פרטי יצירת קשר"


def footer(phone="03-5551234"):
    return f'<p>טלפון: <a href="tel:{phone}">{phone}</a></p><p><a href="mailto:a@shop.example">a@shop.example</a></p>'


def holding(text):
    return [article.title for article in Article.objects.published() if text in article.body]


@pytest.fixture
def shop_site(site):
    def serve(bottom):
        site.pages("משלוחים", "החזרות")
        for name in ("", "משלוחים", "החזרות"):
            site.serve(f"/{name}", html(name or "בית", footer=bottom))
        return site.url

    return serve


def test_the_chat_finds_the_phone_with_no_model_among_articles_that_speak_of_phones(shop_site, crawl, chat):
    load_sample()
    Article.objects.filter(key="guide:contact").get().delete()
    crawl(shop_site(footer()))
    assert "03-5551234" in chat.ask("מה הטלפון שלכם?").streamed
    assert TITLE not in chat.ask("איך מייבאים אנשי קשר?").streamed
    assert TITLE not in chat.ask("מה שעות הפתיחה?").streamed  # this site gives none


@pytest.mark.parametrize("path", ["/", "/sitemap.xml"])
def test_they_are_kept_once_survive_304s_and_follow_the_site(site, shop_site, crawl, path):
    crawl(start := shop_site(footer()) + path)
    report = crawl(start)
    assert (site.statuses("/משלוחים"), report.changed, holding("03-5551234")) == ([200, 304], [], [TITLE])
    shop_site(footer("03-5559999"))
    crawl(start)
    assert (holding("03-5551234"), holding("03-5559999")) == ([], [TITLE])
    shop_site("")
    crawl(start)
    assert TITLE not in published()


def test_each_label_is_given_once(shop_site, crawl):
    crawl(shop_site(footer() + "<p>א׳-ה׳ 9:00-17:00<br>שבת: סגור<p>*2700"))
    assert Article.objects.get(title=TITLE).body.split("\n\n") == [
        "טלפון:",
        "- 03-5551234\n- \\*2700",
        "אימייל: a@shop.example",
        "שעות פעילות:",
        "- א׳-ה׳ 9:00-17:00\n- שבת: סגור",
    ]


def test_one_branchs_number_is_not_the_sites(site, shop_site, crawl):
    start = shop_site(footer())
    site.serve("/החזרות", html("החזרות", footer=footer("04-5550000")))
    crawl(start)
    assert not holding("04-5550000")


def test_they_stay_while_the_page_that_shows_them_is_down(site, shop_site, crawl):
    start = shop_site("")
    site.serve("/", html("בית", footer=footer()))
    crawl(start)
    site.serve("/", status=503)
    crawl(start)
    assert holding("03-5551234") == [TITLE]


def test_a_wordpress_site_has_them_though_its_home_page_comes_from_the_api(site, wordpress, crawl):
    wordpress.add("ראשי", route="pages", link=f"{site.url}/")
    site.serve("/", html("בית", footer=footer()), Link=wordpress.link)
    for _ in range(2):
        crawl(site.url)
        assert (published(), holding("03-5551234")) == ([TITLE, "ראשי"], [TITLE])
