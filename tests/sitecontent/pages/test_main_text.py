"""Which parts of a page are its article, and what the report says of the rest."""

import json

import pytest

from sitecontent.importing.pages.page import HtmlPage, markdown_from_fragment

from .reading import PROSE, URL, article, lines, marked, page

MENU = "".join(f'<a href="/{number}">מדור {number}</a> ' for number in range(8))


@pytest.mark.parametrize("text", ["<p>פתוח עד חמש.</p>", PROSE], ids=["short", "long"])
@pytest.mark.parametrize(
    ("before", "after"),
    [
        (f"<div class=siteHeader>החנות {MENU}</div>", "<div id=footer_wrapper>רחוב הרצל 5</div>"),
        (f"<div>{MENU}</div>", "<div>© 2026 כל הזכויות שמורות</div>"),
        ("", f"<div>{MENU}</div><p>© 2026</p><div style='position: fixed'>אתר זה עושה שימוש בעוגיות.</div>"),
        ("", f"<div class=sidebar><h3>עוד</h3>{MENU}</div>"),
        ("<div id=CybotCookiebotDialog>פרטיות</div>", "<div class=gdpr>We use cookies.</div>"),
        ("", "<div class=x7><p>האתר משתמש בעוגיות.</p><div><button>הבנתי</button></div></div>"),
    ],
)
def test_menus_and_banners_go_with_no_note(text, before, after):
    draft = page(f"{before}<div><h1>עזרה</h1>{text}</div>{after}").article()
    assert (draft.body, draft.notes) == (marked(text), ())


@pytest.mark.parametrize("holder", ["div", "main"])
@pytest.mark.parametrize("name", ["sidebar", "menu", "has-sidebar", "cookie-recipe", "banner"])
def test_a_box_of_text_is_kept_whatever_its_name(holder, name):
    body = page(
        f"<{holder}><h1>עזרה</h1><p>ברוכים הבאים אלינו.</p><div class={name}><p>עוגיות חמאה: 32 ₪ לקופסה.</p></div>"
    )
    assert "32 ₪" in body.article().body


def test_a_policy_about_cookies_is_no_banner():
    text = "<div class=cookie-policy><p>האתר משתמש בעוגיות.</p><a href=/a>אישור</a></div>"
    assert "משתמש בעוגיות" in page(f"<h1>מדיניות</h1>{text}").article().body


@pytest.mark.parametrize(
    "layout",
    [
        "<header><h1>עזרה</h1>{lead}<p class=byline>מאת דנה</p></header><main>{text}</main>",
        "<article><header><h1>עזרה</h1>{lead}</header><div class=entry-content>{text}</div></article>",
        "<div><div><h1>עזרה</h1>{lead}</div><div>{text}</div></div>",
    ],
)
def test_the_lead_under_the_heading_opens_the_article(layout):
    body = page(layout.format(lead="<p>הסניף ייסגר.</p>", text=PROSE)).article().body
    assert body == marked(f"<p>הסניף ייסגר.</p>{PROSE}")


def test_streamed_parts_take_the_place_of_what_was_shown_meanwhile():
    shell = """<p>לפני</p><!--$?--><template id="B:0"></template>טוען<!--$--><p>רגע</p><!--/$-->עוד<!--/$-->אחרי"""
    parts = """<div hidden id="S:0"><p>ראשון</p><table><tr><th>א<th>ב</tr><template id="P:1"></template></table></div>
    <table hidden><tbody id="S:1"><tr><td>1<td>2</tbody></table><div hidden id="S:9">סוד</div>"""
    assert lines(article(shell, parts).body) == ["לפני", "ראשון", "| א | ב |", "| 1 | 2 |", "אחרי"]


def test_a_streamed_part_that_holds_its_own_place_stays_hidden():
    assert article("<p>גלוי</p>", '<div hidden id="S:0"><template id="B:0"></template>סוד</div>').body == "גלוי"


def faq(*pairs):
    questions = [{"name": question, "acceptedAnswer": {"text": answer}} for question, answer in pairs]
    data = {"@graph": [{"@type": ["WebPage", "FAQPage"], "mainEntity": questions}]}
    return f"<script type='application/ld+json'>{json.dumps(data)}</script>"


@pytest.mark.parametrize(
    ("shown", "read"),
    [
        ("<p>שלום</p>", ["שלום", "## יש חניה?", "יש **חניון**.", "## כלב?", "כן."]),
        ("<h3>יש חניה?</h3><h3>כלב?</h3>", ["### יש חניה?", "יש **חניון**.", "### כלב?", "כן."]),
        ("<h3>יש חניה?</h3>יש חניון.<p>כלב?</p>רק קטן.", ["### יש חניה?", "יש חניון.", "כלב?", "רק קטן."]),
        ("<h3>כלב?</h3>כן.<div hidden><h3>יש חניה?</h3>יש חניון.</div>", ["### כלב?", "כן."]),
    ],
    ids=["absent", "questions only", "shown", "hidden"],
)
def test_a_faq_in_structured_data_fills_in_only_what_the_page_lacks(shown, read):
    draft = article(shown, faq(("יש חניה?", "<p>יש <b>חניון</b>.</p>"), ("כלב?", "כן.")))
    assert (lines(draft.body), draft.notes) == (read, ())


@pytest.mark.parametrize("data", ["{", "[" * 5000, "7", '{"@type":"FAQPage","mainEntity":[1,{"name":{}}]}'], ids=len)
def test_broken_structured_data_costs_the_page_nothing(data):
    assert article("<p>שלום</p>", f"<script type='application/ld+json'>{data}</script>").body == "שלום"


def test_a_question_with_no_answer_anywhere_is_reported():
    draft = article("<h3><button aria-expanded=false>יש חניה?</button></h3><div hidden></div>")
    assert draft.notes == ("The page holds no text for these tabs or questions: “יש חניה?”.",)


def test_much_text_outside_the_article_is_reported_with_a_sample():
    (note,) = article(PROSE, f"<section>{PROSE.replace('להחזיר', 'להחליף')}</section>").notes
    assert note.startswith("About 50% of the page's text was left out of the article, such as “אפשר להחליף")


def test_much_hidden_text_is_reported_without_being_quoted():
    notes = article(f"<p>שלום</p><div hidden>{PROSE}</div>").notes
    assert notes == ("Much of the page's text is hidden from its readers, and was left out.",)


def test_a_selector_takes_each_match_once_whatever_it_is_called():
    markup = f"""<h1>עזרה</h1><main>{PROSE}</main><footer><div class="related a"><p class=a>א</p><p hidden>סוד</p></div>
    לא</footer><table><tr><td class=a>ב<td>לא</table>"""
    draft = page(markup).article(".a")
    assert (draft.title, lines(draft.body), draft.notes) == ("עזרה", ["א", "ב"], ())


@pytest.mark.parametrize("selector", ["html", "body", "*", "h1, p"])
def test_a_selector_may_take_the_whole_page(selector):
    assert page("<h1>עזרה</h1><p>שלום</p>").article(selector).body == "שלום"


@pytest.mark.parametrize(("selector", "reason"), [("#no", "Nothing"), ("[hidden]", "Nothing"), ("p[", "not a CSS")])
def test_a_selector_that_finds_nothing_is_reported(selector, reason):
    with pytest.raises(ValueError, match=reason):
        page("<p>שלום</p><p hidden>סוד</p>").article(selector)


def test_a_query_is_sent_in_the_pages_own_encoding_and_a_path_in_utf_8():
    old = HtmlPage('<meta charset=windows-1255><p><a href="/א?cat=אב&b=%E0">כאן</a></p>'.encode("cp1255"), URL)
    link = "https://shop.example/%D7%90?cat=%E0%E1&b=%E0"
    assert (old.links(), old.article().body) == ([link], f"[כאן]({link})")


def test_a_file_with_no_address_keeps_its_relative_links():
    body = page('<p><a href="../faq/a b.html#x">א</a> <a href="javascript:x()">ב</a></p>', url="").article().body
    assert body == "[א](../faq/a%20b.html#x) ב"


def test_a_fragment_is_all_content():
    markup = '<div class=related><a href="returns">החזרות</a></div><footer>בברכה</footer>'
    assert lines(markdown_from_fragment(markup, URL)) == ["[החזרות](https://shop.example/help/returns)", "בברכה"]
