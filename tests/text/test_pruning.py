from hypothesis import given
from hypothesis import strategies as st
from lxml import html

from sandy_text.html.pruning import drop_tags, drop_trees

MARKUP = st.lists(st.sampled_from(["<u>", "</u>", "<b>", "</b>", "<br>", "א", "ב ", "c"]), max_size=30).map("".join)


@given(MARKUP, st.sampled_from([(drop_tags, html.HtmlElement.drop_tag), (drop_trees, html.HtmlElement.drop_tree)]))
def test_dropping_at_once_leaves_what_dropping_one_by_one_does(markup, ways):
    at_once, one_by_one = ways
    ours, theirs = (html.fromstring(f"<div>{markup}</div>") for _ in range(2))
    at_once(ours.iter("u"))
    for element in list(theirs.iter("u")):
        one_by_one(element)
    assert html.tostring(ours) == html.tostring(theirs)
