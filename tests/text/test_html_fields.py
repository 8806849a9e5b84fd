import pytest

from sandy_text.html.merged_cells import MAX_CELLS
from sandy_text.markdown import from_html
from sitecontent.importing import SourceError
from sitecontent.importing.html_content import markdown_from_html


def test_a_tall_cell_is_repeated_so_that_each_value_stays_under_its_header():
    rows = "<tr><td>אזור<td>יום</tr><tr><td rowspan=2>צפון</td><td>שני</td></tr><tr><td>רביעי</td></tr>"

    lines = from_html(f"<table>{rows}</table>").split("\n")

    assert lines == ["| אזור | יום |", "| --- | --- |", "| צפון | שני |", "| צפון | רביעי |"]


def test_a_bar_stays_inside_its_cell():
    assert from_html("<table><tr><th>א | ב</th></tr></table>").startswith(r"| א \| ב |")


def test_a_raised_number_does_not_join_the_one_before_it():
    assert from_html("<p>49<sup>90</sup> ₪</p>") == "49^90 ₪"


both_doors = pytest.mark.parametrize("read", [from_html, markdown_from_html], ids=["host", "importer"])


def table(*rows):
    return "<table><tr><th>a<th>b" + "".join(f"<tr>{row}" for row in rows) + "</table>"


@both_doors
@pytest.mark.parametrize(
    ("cell", "shown"),
    [
        ("free", "free"),
        ("49<sup><span>90</span></sup>", "49^90"),
        ("30<br>40", "30 40"),
        ('<a href="https://a.example/">ask</a>', "[ask](https://a.example/)"),
    ],
)
def test_a_merged_cell_says_the_same_in_each_place(read, cell, shown):
    lines = read(table(f"<td colspan=2 rowspan=2>{cell}", "")).split("\n")
    assert lines[2:] == [f"| {shown} | {shown} |"] * 2


@both_doors
def test_a_long_merged_cell_is_given_once(read):
    assert read(table(f"<td colspan=2>{'x' * 301}")).endswith(f"| {'x' * 301} | … |")


@both_doors
def test_a_merged_cell_with_much_markup_is_repeated_as_text(read):
    assert read(table(f"<td colspan=2>{'<b>x</b> ' * 11}")).endswith(f"| {'x ' * 11}|")


@both_doors
def test_an_underscore_is_escaped_only_where_it_could_be_emphasis(read):
    plain = "api_key first_last@a.example https://a.example/_b"
    assert read(f"<p>{plain} _x_ *y*</p>") == rf"{plain} \_x\_ \*y\*"


@both_doors
def test_scripts_are_dropped(read):
    assert read('<script>x()</script><a href="javascript:x()">here</a>') == "here"


def test_only_a_hosts_article_keeps_its_images():
    html = '<p>see <img src="/map.png" alt="map"> here</p>'
    assert (from_html(html), markdown_from_html(html)) == ("see ![map](/map.png) here", "see here")


def test_a_hosts_table_may_be_longer_than_an_imported_one():
    html = table(*["<td>x<td>1"] * (MAX_CELLS // 2))
    assert from_html(html).count("| x | 1 |") == MAX_CELLS // 2
    with pytest.raises(SourceError):
        markdown_from_html(html)


@pytest.mark.parametrize(
    "odd", ["<div>" * 1000, "<table><tr>" + "<td colspan=20 rowspan=999>" * 9 + "<tr>" * 999 + "</table>"], ids=len
)
def test_a_hosts_article_that_cannot_be_converted_is_read_as_text(odd):
    html = f'{odd}<h2 title="a>b">Q&amp;A</h2><script>x()</script>{table("<td><b>x</b><td>49<sup>90</sup>")}'
    assert from_html(html).split("\n")[-3:] == ["Q&A", "a | b", "x | 49^90"]
    with pytest.raises(SourceError):
        markdown_from_html(html)


def test_a_cells_paragraphs_stay_apart():
    cell = "<p>22/4 עד 13:00</p><p>23/4 סגור.</p><p></p><p>24/4 כרגיל</p>"

    table = from_html(f"<table><tr><td>פסח</td><td>{cell}</td></tr></table>")
    assert "| פסח | 22/4 עד 13:00; 23/4 סגור. 24/4 כרגיל |" in table
