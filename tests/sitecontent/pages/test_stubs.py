"""Pages that are no article, and drafts."""

import pytest

from sitecontent.importing import SourceError
from sitecontent.importing.formats.html_file import read_html

from .reading import PROSE, page


@pytest.mark.parametrize(
    "markup",
    [
        "<title>404 Not Found</title><h1>Not Found</h1><p>The requested URL was not found on this server.</p>",
        "<title>החנות</title><h1>אופס! העמוד שחיפשת לא נמצא.</h1><p>נסו לחפש שוב.</p>",
        "<title>הדף לא נמצא | החנות</title><main><a href=/>חזרה לדף הבית</a></main>",
        "<h1>החנות</h1><p>מצטערים, הדף המבוקש אינו קיים.</p>",
        f"<h1>שגיאה 404</h1><p>חזרו לדף הבית.</p><footer>{PROSE}</footer>",
        "<h2>Sorry, we couldn’t find the page you’re looking for.</h2>",
        "<h1>Oops! That page can’t be found.</h1>",
        "<h1>404</h1><h2>This page could not be found.</h2>",
        f"<body class=error404>{PROSE}",
    ],
)
def test_a_page_that_only_says_that_it_is_missing(markup):
    assert page(markup).is_not_found()


@pytest.mark.parametrize(
    "markup",
    [
        "<h1>מה עושים כשמופיעה שגיאה 404?</h1><p>הדף לא נמצא. נסו לרענן.</p>",
        f"<h1>404 Not Found</h1>{PROSE}",
        "<h1>פיג׳ו 404</h1><p>רכב אספנות.</p>",
        "<h1>המוצר לא נמצא במלאי</h1><p>נעדכן כשיחזור.</p>",
        "<h1>החבילה לא נמצאה</h1><p>פנו לשליח.</p>",
        "<h1>Fixing a page not found error</h1><p>Check the link.</p>",
        "<h1>סניפים</h1><p>חיפה ועכו.</p><div hidden>לא נמצאו תוצאות</div>",
        "<h1>סניפים</h1><p>לא נמצאו תוצאות</p><p>חיפה ועכו.</p>",
    ],
)
def test_an_article_about_something_missing_is_an_article(markup):
    assert not page(markup).is_not_found()


@pytest.mark.parametrize(
    "markup",
    [
        "<meta http-equiv=Refresh content=\"5;URL='/new'\"><p>הדף עבר.</p>",
        f"<meta http-equiv=refresh content='0; url=../new'>{PROSE}",
        "<script>window.location.replace('/new')</script><p>Redirecting…</p>",
        '<script>setTimeout(function () { location.href = "/new"; }, 3000)</script><p>רגע</p>',
    ],
)
def test_a_redirect_gives_its_target_and_no_article(markup):
    assert page(markup).redirect_target() == "https://shop.example/new"
    with pytest.raises(SourceError, match="only redirects"):
        read_html(markup.encode(), "a.html")


@pytest.mark.parametrize(
    "markup",
    [
        "<meta http-equiv=refresh content=300>",
        "<meta http-equiv=refresh content='0; url=delivery'>",
        "<meta http-equiv=refresh content='1800; url=/logout'>",
        "<noscript><meta http-equiv=refresh content='0; url=/nojs'></noscript>",
        "<script>if (innerWidth < 600) location = '/mobile'</script>",
        "<script>button.onclick = () => { location.href = '/cart' }</script>",
    ],
)
def test_a_page_that_a_reader_stays_on_is_no_redirect(markup):
    shown = page(f"{markup}<p>פתוח עד חמש.</p>")
    assert (shown.redirect_target(), shown.article().body) == (None, "פתוח עד חמש.")


@pytest.mark.parametrize(
    ("markup", "reason"),
    [
        ('<?xml version="1.0"?>\n<!-- a --><rss version="2.0"><channel><title>א</title>ב</channel></rss>', "feed"),
        ('<feed xmlns="http://www.w3.org/2005/Atom"><entry>א</entry></feed>', "feed"),
        ("<html><body><pre>&lt;?xml version='1.0'?&gt;&lt;rss&gt;א</pre>", "feed"),
        ('{"name": "a"}', "data for programs"),
        ("<form class=post-password-form><p>התוכן מוגן בסיסמה.</p></form>", "password"),
        ("<h1>Page not found</h1><p>Go home.</p>", "not found"),
    ],
)
def test_a_file_that_is_no_article_says_why(markup, reason):
    with pytest.raises(SourceError, match=reason):
        read_html(markup.encode(), "a.html")


@pytest.mark.parametrize(
    ("mark", "is_published"),
    [
        ("<meta name=draft content=true>", False),
        ("<meta name=status content=Draft>", False),
        ("<article class='post status-private'>", False),
        ("<article class='post status-publish'>", True),
        ("---\ndraft: true\n---\n", False),
        ("---\nlayout: page\n---\n", True),
        ("<meta name=draft content=false><meta name=published content=2026-01-01>", True),
    ],
)
def test_a_draft_mark_is_honoured(mark, is_published):
    (draft,) = read_html(f"{mark}<h1>מבצע</h1><p>בקרוב.</p>".encode(), "a.html")
    assert (draft.body, draft.published) == ("בקרוב.", is_published)
