"""A WordPress export file."""

import pytest

from sitecontent.importing import SourceError
from sitecontent.importing.pages.page_urls import crawlable, key_of
from sitecontent.models import Article
from tests.sitecontent.files import import_file

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("english")]
COMMENT = "<wp:comment><wp:comment_content>תגובה של גולש</wp:comment_content></wp:comment>"


def item(name, content="טקסט.", status="publish", kind="page", password="", number=1):
    return (
        f"<item><title>{name}</title><link>https://shop.example/{name}/</link><wp:post_id>{number}</wp:post_id>"
        f"<content:encoded><![CDATA[{content}]]></content:encoded><excerpt:encoded></excerpt:encoded>"
        f"<wp:status>{status}</wp:status><wp:post_type>{kind}</wp:post_type>"
        f"<wp:post_password>{password}</wp:post_password>{COMMENT}</item>\n"
    )


def export(*items, version="1.2", encoding="UTF-8"):
    return (
        f'<?xml version="1.0" encoding="{encoding}"?>\n<rss xmlns:wp="http://wordpress.org/export/{version}/" '
        f'xmlns:excerpt="http://wordpress.org/export/{version}/excerpt/" '
        'xmlns:content="http://purl.org/rss/1.0/modules/content/">'
        f"<channel><wp:wxr_version>{version}</wp:wxr_version>\n{''.join(items)}</channel></rss>"
    )


@pytest.fixture
def load(tmp_path):
    return lambda content: import_file(tmp_path / "site.xml", content)


def test_only_published_and_unprotected_posts_and_pages_are_taken_and_the_rest_is_counted(load):
    hidden = [item(status, status=status) for status in ("draft", "private", "future", "pending", "trash")]
    others = [item(kind, kind=kind) for kind in ("nav_menu_item", "attachment", "product")]
    report = load(export(item("אחריות"), item("חדשות", kind="post"), item("סוד", password="1"), *hidden, *others))
    assert sorted(Article.objects.values_list("title", "body")) == [("אחריות", "טקסט."), ("חדשות", "טקסט.")]
    assert [each.reason.rpartition(": ")[2] for each in report.skipped] == ["6.", "product (1)."]


def test_the_key_is_the_one_that_a_crawl_gives(load):
    assert load(export(item("אחריות"))).created == [key_of(crawlable("http://www.shop.example/אחריות"))]


def test_a_post_that_was_since_given_a_password_is_unpublished(load):
    load(export(item("a"), item("b")))
    load(export(item("a"), item("b", password="1")))
    assert [each.title for each in Article.objects.published()] == ["a"]


@pytest.mark.parametrize(
    ("content", "body"),
    [
        ('<!-- wp:paragraph {"a":1} -->\n<p>א</p>\n<!-- /wp:paragraph -->\n[contact-form-7 id="9" title="טופס"]', "א"),
        ("א\n\nב <b>ג</b>\n<ul>\n<li>ד</li>\n</ul>\nה<!--more-->", "א\n\nב **ג**\n\n- ד\n\nה"),
        ('[caption id="a" width="3"]<img src="a.png"> כיתוב[/caption]אחריו', "כיתוב\n\nאחריו"),
        ("עד [highlight]שלושה[/highlight] ימים [icon name=car /]", "עד שלושה ימים"),
        (
            '[tabs][tab title="צפון"]יומיים[/tab][tab title="דרום"]שבוע[/tab][/tabs]',
            "### צפון\n\nיומיים\n\n### דרום\n\nשבוע",
        ),
        ("[vc_row][vc_column]א[/vc_column][vc_column]ב[/vc_column][/vc_row]", "א\n\nב"),
        ("א\n\n[woocommerce_cart]\n\n[sitemap]\n\n[gallery]", "א"),
        ("א [restrict paid=true]מחיר סודי[/restrict]", "א"),
        ('א[vc_row disable_element="yes"]מבצע ישן[/vc_row][vc_raw_html]JTND[/vc_raw_html]', "א"),
        (
            '<!-- wp:group {"metadata":{"blockVisibility":false}} --><!-- wp:a -->ב<!-- /wp:a -->ג<!-- /wp:group -->א',
            "א",
        ),
        ("<code>[gallery id=1]</code>", "`[gallery id=1]`"),
    ],
)
def test_a_post_reads_as_it_does_on_the_site(load, content, body):
    load(export(item("a", content)))
    assert Article.objects.get().body == body


@pytest.mark.parametrize("text", ["[1]", "[הערה]", "[Enter]", "[optional]", "[see below]", "[e-mail]", "[x]", "[a=b]"])
def test_ordinary_brackets_stay(load, text):
    load(export(item("a", f"כתבו {text} או [[gallery]] כאן")))
    assert Article.objects.get().body.replace("\\", "") == f"כתבו {text} או [gallery] כאן"


def test_a_line_break_stays_one(load):
    load(export(item("a", "ראשון 9:00\nשישי 8:00")))
    assert [line.strip(" \\") for line in Article.objects.get().body.splitlines()] == ["ראשון 9:00", "שישי 8:00"]


def test_a_synced_pattern_is_put_where_the_post_refers_to_it(load):
    load(export(item("a", '<!-- wp:block {"ref":7} /-->'), item("b", "<p>משותף</p>", kind="wp_block", number=7)))
    assert Article.objects.get().body == "משותף"


def test_a_post_that_its_patterns_swell_past_the_limit_fails_alone(load):
    pattern = item("p", "א" * 10_000, kind="wp_block", number=7)
    report = load(export(item("a", '<!-- wp:block {"ref":7} /-->' * 2000), item("b"), pattern))
    assert (len(report.created), [each.name for each in report.skipped]) == (1, ["a"])


def test_what_only_the_site_can_draw_is_named(load):
    [note] = load(export(item("a", 'א <!-- wp:acf/prices {"id":1} /--> [gallery]'))).notes
    assert "acf/prices, gallery" in str(note)


def test_posts_with_no_link_are_kept_apart(load):
    load(export(item("a"), item("a", "אחר", number=2)).replace("https://shop.example/a/", ""))
    assert sorted(Article.objects.values_list("key", "url")) == [("post:1-a", ""), ("post:2-a", "")]


def test_a_page_with_no_text_is_named(load):
    [skipped] = load(export(item("בית", "[elementor-template id=3]"))).skipped
    assert skipped.name == "בית"
    assert "page builder" in skipped.reason


@pytest.mark.parametrize(
    "saved",
    [
        export(item("a", "א ב"), version="1.0").encode(),
        b"\n \n" + export(item("a", "א\x0bב")).encode(),
        export(item("a", "א ב")).encode("utf-8-sig"),
        export(item("a", "א ב"), encoding="UTF-16").encode("utf-16"),
        export(item("a", "א ב"), encoding="windows-1255").encode("cp1255"),
    ],
    ids=["old", "untidy", "bom", "utf-16", "windows"],
)
def test_an_export_reads_the_same_however_it_was_saved(load, saved):
    load(saved)
    assert Article.objects.get().body == "א ב"


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        ("<urlset><url/></urlset>", "not a WordPress export"),
        ("<rss><channel><item><title>a</title></item></channel></rss>", "not a WordPress export"),
        ('<!DOCTYPE rss [<!ENTITY e "x">]><rss>&e;</rss>', "not a WordPress export"),
        ("", "is empty"),
        (export(item("a"), item("b"))[:-40], "cut short at line 4"),
    ],
    ids=["sitemap", "feed", "entity", "empty", "cut"],
)
def test_another_kind_of_xml_or_a_damaged_export_says_so_and_writes_nothing(load, content, reason):
    with pytest.raises(SourceError, match=reason):
        load(content)
    assert not Article.objects.exists()
