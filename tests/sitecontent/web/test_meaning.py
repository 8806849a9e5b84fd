"""A page says the same without its layout."""

import pytest

from sandy_text.html.merged_cells import MAX_CELLS
from sitecontent.importing.html_content import markdown_from_html
from sitecontent.importing.pages.page import article_from_html

PROSE = "".join(f"<p>אפשר להחזיר מוצר מספר {number} בתוך ארבעה עשר יום, באריזה המקורית.</p>" for number in range(30))


def marked(content):
    return article_from_html(f"<main><h1>עזרה</h1>{content}</main>".encode()).body


def unmarked(content):
    return article_from_html(f"<div><h1>עזרה</h1>{PROSE}{content}</div>".encode()).body


def rows(body):
    return [line.strip() for line in body.splitlines() if line.startswith("|") and "---" not in line]


@pytest.mark.parametrize("read", [marked, unmarked, markdown_from_html])
def test_merged_cells_stay_under_their_headers(read):
    body = read("""<table><caption>משלוח</caption><tr><th>אזור<th>עיר<th>מחיר<tr><td rowspan=2>צפון<td>חיפה<td>30
    <tr><td>עכו|נהריה<td rowspan=2>40<tr><td colspan=2>דרום</table>""")
    assert "משלוח" in body
    assert rows(body) == [
        "| אזור | עיר | מחיר |",
        "| צפון | חיפה | 30 |",
        r"| צפון | עכו\|נהריה | 40 |",
        "| דרום | דרום | 40 |",
    ]


@pytest.mark.parametrize("read", [marked, unmarked])
def test_a_raised_number_does_not_join_the_one_before_it(read):
    assert "49^90" in read("<p>המחיר של המשלוח הוא 49<sup>90</sup> שקלים.</p>")


@pytest.mark.parametrize("read", [marked, unmarked])
@pytest.mark.parametrize(
    "table",
    ["<tr><th>א<td>1" * (MAX_CELLS // 2 + 1), "<tr>" + "<td colspan=20 rowspan=999>א" * 9 + "<tr>" * 999],
    ids=["long", "merged"],
)
def test_a_huge_table_is_refused(read, table):
    with pytest.raises(ValueError, match="more than 20000 cells"):
        read(f"<table>{table}</table>")


def test_a_numbered_list_keeps_its_start_and_its_nesting():
    assert marked("<ol start=9><li>א<li>ב<ul><li>ג</ul></ol>") == "9. א\n10. ב\n    - ג"


@pytest.mark.parametrize("read", [marked, unmarked])
@pytest.mark.parametrize(
    "folded",
    [
        "<h2><button>כמה זה עולה?</button></h2><p>שלושים שקלים.</p>",
        '<button class="accordion">כמה זה עולה?</button><div><p>שלושים שקלים.</p></div>',
        "<details><summary>כמה זה עולה?</summary>שלושים שקלים.</details>",
    ],
)
def test_a_folded_question_keeps_its_question_and_its_answer(read, folded):
    assert read(folded).endswith("## כמה זה עולה?\n\nשלושים שקלים.")


def test_a_section_about_searching_is_not_taken_for_the_search_box():
    content = """<div id="search">חפשו</div><section id="search"><h2>חיפוש</h2><p>כך מחפשים.</p></section>
    <h2 id="comments">תגובות</h2><p>כך מגיבים.</p>"""
    assert marked(content) == "## חיפוש\n\nכך מחפשים.\n\n## תגובות\n\nכך מגיבים."


def test_one_box_does_not_replace_the_text_around_it():
    body = marked("<p>המשלוח מגיע תוך יומיים.</p><article><p>בחגים ייתכנו עיכובים של כמה ימים.</p></article>")
    assert body == "המשלוח מגיע תוך יומיים.\n\nבחגים ייתכנו עיכובים של כמה ימים."


def test_an_unmarked_page_keeps_its_headings_and_linked_cells_and_loses_its_unnamed_menus():
    menu = "".join(f'<li><a href="/{number}">מדור {number}</a>' for number in range(12))
    table = '<table><tr><th>סניף<th>קומה<tr><td><a href="https://a.example/">חיפה</a><td>2</table>'
    page = f"""<div><ul>{menu}</ul></div><div><div class="r"><h3>עוד באתר</h3><ul>{menu}</ul></div>
    <div class="l"><h1>עזרה</h1><h2>החזרות</h2><div>{PROSE}</div><div><h2>סניפים</h2></div>{table}</div></div>"""
    body = article_from_html(page.encode(), "https://a.example/help").body
    assert [line for line in body.splitlines() if line.startswith("#")] == ["## החזרות", "## סניפים"]
    assert rows(body) == ["| סניף | קומה |", "| [חיפה](https://a.example/) | 2 |"]
    assert "מדור" not in body


@pytest.mark.parametrize("holder", ["main", "article", "section"])
def test_a_page_that_leaves_out_its_body_tag_is_read(holder):
    page = f"<!doctype html><title>עזרה</title><{holder}><h1>עזרה</h1><p>פתוח עד חמש.</p></{holder}>"
    assert article_from_html(page.encode()).body == "פתוח עד חמש."
