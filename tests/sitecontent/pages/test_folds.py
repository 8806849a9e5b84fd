"""Tabs, accordions and "read more" keep their text, under their labels. What the author hid is left out."""

import pytest

from .reading import article, every_door, lines, marked

TABS = {
    "aria": """<div role=tablist><button role=tab aria-controls=a>מרכז</button>
        <button role=tab aria-controls=b>אילת</button>
        </div><div role=tabpanel id=a>יומיים</div><div role=tabpanel id=b hidden>שבוע</div>""",
    "labelled by": """<div><span role=tab id=a>מרכז</span><span role=tab id=b>אילת</span></div>
        <div role=tabpanel aria-labelledby=a>יומיים</div><div role=tabpanel aria-labelledby=b hidden>שבוע</div>""",
    "bootstrap": """<nav><ul class="nav nav-tabs"><li><a data-toggle=tab href=#a>מרכז</a>
        <li><button data-bs-toggle=pill data-bs-target=#b>אילת</button></ul></nav>
        <div class=tab-content><div class=tab-pane id=a>יומיים</div><div class="tab-pane fade" id=b>שבוע</div></div>""",
    "elementor": """<div class=elementor-tabs><div class=elementor-tabs-wrapper>
        <div class=elementor-tab-title aria-controls=a>מרכז</div>
        <div class=elementor-tab-title aria-controls=b>אילת</div></div>
        <div><div class=elementor-tab-title aria-controls=a>מרכז</div><div id=a class=elementor-tab-content>יומיים
        </div><div class=elementor-tab-title aria-controls=b>אילת</div>
        <div id=b class=elementor-tab-content hidden=hidden>שבוע</div></div></div>""",
    "docusaurus": """<div><ul role=tablist><li role=tab>מרכז<li role=tab>אילת</ul>
        <div><div role=tabpanel>יומיים</div><div role=tabpanel hidden>שבוע</div></div></div>""",
    "mkdocs": """<div class=tabbed-set><input type=radio id=a><input type=radio id=b><div class=tabbed-labels>
        <label for=a>מרכז</label><label for=b>אילת</label></div><div class=tabbed-content>
        <div class=tabbed-block>יומיים</div><div class=tabbed-block>שבוע</div></div></div>""",
    "radios first": """<style>section{display:none}</style><div><input type=radio id=a><label for=a>מרכז</label>
        <input type=radio id=b><label for=b>אילת</label><section>יומיים</section><section>שבוע</section></div>""",
    "radios between": """<style>.box{display:none} :checked + label + .box{display:block}</style>
        <div><input type=radio id=a><label for=a>מרכז</label><div class=box>יומיים</div>
        <input type=radio id=b><label for=b>אילת</label><div class=box>שבוע</div></div>""",
    "onclick": """<div class=tab><button onclick="show(event, 'a')">מרכז</button><button onclick="show(event, 'b')">אילת
        </button></div><div id=a>יומיים</div><div id=b style="display:none">שבוע</div>""",
    "woocommerce": """<ul class="tabs wc-tabs"><li role=tab aria-controls=a><a href=#a>מרכז</a>
        <li role=tab aria-controls=b><a href=#b>אילת</a></ul>
        <div id=a class=entry-content><h2>מרכז</h2>יומיים</div><div id=b hidden>שבוע</div>""",
    "by order alone": """<ul class=tabs><li>מרכז<li>אילת</ul><div><div class=box>יומיים</div>
        <div class=box style="display:none">שבוע</div></div>""",
}


@every_door
@pytest.mark.parametrize("kind", TABS)
def test_each_tabs_label_heads_its_panel(read, kind):
    assert lines(read(TABS[kind])) == ["### מרכז", "יומיים", "### אילת", "שבוע"]


def test_tabs_within_tabs_and_their_headings_stay_under_the_outer_label():
    outer = TABS["aria"].replace("יומיים", f"<h2>שליח</h2>{TABS['docusaurus']}")
    headings = [line for line in lines(marked(outer)) if line.startswith("#")]
    assert headings == ["### מרכז", "#### שליח", "##### מרכז", "##### אילת", "### אילת"]


def test_text_after_an_empty_panel_does_not_fall_under_its_label():
    draft = article(TABS["aria"].replace("שבוע", "") + "<p>כולל מע״מ</p>")
    assert lines(draft.body) == ["### מרכז", "יומיים", "כולל מע״מ"]
    assert "אילת" in draft.notes[0]


def test_bare_buttons_head_their_boxes_unless_they_all_say_the_same():
    item = "<div><button>{}</button><div hidden>{}</div></div>".format
    assert lines(marked(item("משקל", "120") + item("גובה", "2"))) == ["### משקל", "120", "### גובה", "2"]
    assert marked("<p>גלוי</p>" + item("לקנייה", "סוד") * 2) == "גלוי"


def test_two_sets_of_tabs_that_share_their_ids_are_kept_apart():
    second = TABS["aria"].replace("יומיים", "חינם").replace("שבוע", "בתשלום")
    body = marked(f"<div>{TABS['aria']}</div><div>{second}</div>")
    assert lines(body)[4:] == [
        "### מרכז",
        "חינם",
        "### אילת",
        "בתשלום",
    ]


def test_a_hidden_tab_takes_its_panel_with_it():
    assert lines(marked(TABS["aria"].replace("aria-controls=b", "aria-controls=b hidden"))) == ["### מרכז", "יומיים"]


def test_a_tab_whose_panel_a_script_draws_is_named_in_a_note():
    draft = article(
        "<div><b role=tab>מרכז</b><b role=tab aria-selected=true>אילת</b></div><div role=tabpanel>שבוע</div>"
    )
    assert lines(draft.body) == ["### אילת", "שבוע"]
    assert draft.notes == ("The page holds no text for these tabs or questions: “מרכז”.",)


@every_door
@pytest.mark.parametrize(
    "fold",
    [
        "<button>{0}</button><div style='display:none'>{1}</div>",
        "<div><div class=header>{0}</div><div hidden>{1}</div></div>",
        "<details><summary>{0}<span>+</span></summary>{1}</details>",
        "<h3><button aria-expanded=false>{0}</button></h3><div class=hidden>{1}</div>",
        "<div class=faq-item><div class=faq-title>{0}<i class=icon-close></i></div><div hidden>{1}</div></div>",
        "<div><input type=checkbox id=q><label for=q>{0}</label><div>{1}</div></div>",
        "<div><a href=# data-toggle=collapse>{0}</a><div class=collapse hidden>{1}</div></div>",
        "<h3>{0}</h3><p style='display: none'>{1}</p>",
    ],
)
def test_each_question_heads_its_own_answer(read, fold):
    body = read(fold.format("יש חניה?", "יש.") + fold.format("אפשר עם כלב?", "אסור."))
    assert lines(body) == ["### יש חניה?", "יש.", "### אפשר עם כלב?", "אסור."]


@every_door
@pytest.mark.parametrize(
    "folded",
    [
        "<div hidden>הסוף</div><button>קראו עוד</button>",
        "<p><span style='display:none'>הסוף</span></p><button>Read more</button>",
        "<button aria-controls=rest></button><div id=rest hidden>הסוף</div>",
        "<div hidden=until-found>הסוף</div>",
        "<div class='hidden md:block'>הסוף</div>",
        "<style>.wide{display:none} @media (min-width:9em){.wide{display:block}}</style><p class=wide>הסוף</p>",
        "<style>@media print{.a{display:none}}</style><p class=a>הסוף</p>",
        "<p aria-hidden=true>הסוף</p>",
    ],
)
def test_what_a_reader_can_open_or_see_on_some_screen_is_kept(read, folded):
    assert lines(read(f"<p>ההתחלה</p>{folded}")) == ["ההתחלה", "הסוף"]


@every_door
@pytest.mark.parametrize(
    "hidden",
    [
        "<p hidden>סוד</p>",
        "<p style='COLOR:red; DISPLAY : none !important'>סוד</p>",
        "<span style='visibility:hidden'>סוד</span>",
        "<span style='mso-hide:all'>סוד</span>",
        "<p class=d-none>סוד</p>",
        "<style>/* old */ .a, p.note {display:none}</style><p class=note>סוד</p>",
        "<div class='elementor-hidden-desktop elementor-hidden-tablet elementor-hidden-mobile'>סוד</div>",
        "<details hidden><summary>סוד?</summary>סוד</details>",
        "<div class=accordion-item hidden><button aria-controls=a>סוד?</button><div id=a hidden>סוד</div></div>",
        "<button>לקנייה</button><p hidden>סוד</p>",
        "<div class=internal-answer data-state=draft hidden>סוד</div>",
        "<div class='modal fade'>סוד</div>",
        "<template><p>סוד</p></template><!-- סוד -->",
    ],
)
def test_what_the_author_hid_is_left_out(read, hidden):
    assert lines(read(f"<p>גלוי</p>{hidden}<p>גם זה</p>")) == ["גלוי", "גם זה"]


@pytest.mark.parametrize(
    "content",
    [
        "<h2>כמה זה עולה?</h2><p hidden>סוד</p><p>שלושים.</p>",
        "<table><tr><td>יש חניה?<td>למה?<tr hidden><td>סוד<td>סוד</table>",
        "<table><tr><td>יש חניה?<td hidden>סוד<td>יש</table>",
        "<p>יש שאלות?</p><p hidden>סוד</p>",
        "<ul><li>יש חניה?<li hidden>סוד</ul>",
        TABS["aria"].replace("שבוע", "שבוע<p hidden>סוד</p>"),
    ],
)
def test_hidden_text_beside_a_question_or_inside_a_tab_is_still_hidden(content):
    assert "סוד" not in marked(content)
