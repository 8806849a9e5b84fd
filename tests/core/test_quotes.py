import pytest
from hypothesis import given
from hypothesis import strategies as st

from sandy.core.retrieval.aids import Aids
from sandy.core.retrieval.article_pieces import GAP
from sandy.core.retrieval.line_scores import Sought
from sandy.core.retrieval.quote_choice import quote
from sandy.core.retrieval.search_terms import build_search
from tests.core.test_slicing import ANSWER, FILLER, OPENING, blocks, soup

ZEBRA = Sought(terms=build_search("איפה הזברה?").terms)


@given(blocks | soup, st.integers(1, 1200))
def test_a_quote_is_within_its_budget_and_verbatim(body, budget):
    text = quote(body, ZEBRA, budget)
    assert len(text) <= budget
    letters = "".join(filter(str.isalnum, body))
    assert all("".join(filter(str.isalnum, line)) in letters for line in text.split("\n"))


def test_a_quote_has_its_heading_and_what_its_line_announces():
    body = f"{OPENING}{FILLER}## ביקור\n\nכדי לראות את הזברה צריך:\n\n- כרטיס\n- כובע{FILLER}"
    assert quote(body, ZEBRA, 1200) == "**ביקור**\n\nכדי לראות את הזברה צריך:\n\n- כרטיס\n- כובע"


def test_a_quote_prefers_an_answer_to_a_pointer():
    assert quote(f"למידע נוסף ראו הזברה.{FILLER}## חיות\n\n{ANSWER}", ZEBRA, 60) == f"**חיות**\n\n{ANSWER}"


def test_the_answering_passage_comes_first_and_the_jump_back_is_marked():
    opening = "בגן יש זברה, ג׳ירפה ופילים."
    body = f"{opening}{FILLER}## האכלה\n\nמאכילים את הזברה בחציר בלבד."
    sought = Sought(terms=build_search("במה מאכילים את הזברה?").terms)
    assert quote(body, sought, 1200) == f"**האכלה**\n\nמאכילים את הזברה בחציר בלבד.\n\n{GAP}\n\n{opening}"


def test_rows_of_one_table_stay_in_order_under_their_header():
    rows = [f"| פריט כלשהו מספר {n} | מדף |" for n in range(60)]
    rows[5], rows[50] = "| זברה | דרום |", "| הזברה הלבנה | צפון |"
    sought = Sought(terms=build_search("הזברה הלבנה").terms)
    text = quote("| שם | מקום |\n|---|---|\n" + "\n".join(rows), sought, 1200)
    assert text.startswith("| שם | מקום |\n|---|---|\n") and "\n\n" not in text
    assert text.index("דרום") < text.index("צפון")


@pytest.mark.parametrize(("ask", "first"), [("מה לתת לה לאכול?", "**תזונה**"), ("איפה היא ישנה?", "**מגורים**")])
def test_an_aid_chooses_the_section_and_is_never_quoted(ask, first):
    aids = Aids(sections={"תזונה": ("מה לתת לה לאכול?",), "מגורים": ("איפה היא ישנה בלילה?", "היא ישנה בחוץ?")})
    body = f"{OPENING}## מגורים\n\nאורווה מקורה.\n\n## תזונה\n\nחציר ועשב."
    search = build_search(ask.replace("ישנה", "בלילה"))
    text = quote(body, Sought(terms=search.terms, aids=aids), 1200)
    assert text.startswith(first) and "?" not in text


def test_a_question_of_how_many_prefers_a_line_with_a_figure():
    body = "## א\n\nהזברה אוכלת הרבה חציר.\n\n## ב\n\nהזברה אוכלת 8 קילו חציר."
    terms = build_search("חציר לזברה").terms
    assert quote(body, Sought(terms=terms), 40).startswith("**א**")
    assert quote(body, Sought(terms=terms, a_figure=True), 40).startswith("**ב**")


def test_of_a_table_of_codes_only_the_one_asked_about_is_quoted():
    body = "| קוד | משמעות |\n|---|---|\n| 400 | שגיאה בבקשה |\n| 429 | יותר מדי בקשות |\n| 500 | שגיאה בשרת |"
    text = quote(body, Sought(terms=build_search("שגיאה 429").terms, codes=frozenset(["429"])), 1200)
    assert "| 429 |" in text and "400" not in text and "500" not in text


@pytest.mark.parametrize("budget", [90, 1200])
def test_a_quote_never_takes_part_of_a_struck_text_without_its_marks(budget):
    struck = "~~המבצע הסתיים מזמן. הזברה עולה 320 שקלים. המשלוח בחינם.~~"
    text = quote(f"{OPENING}{FILLER}{'פתוח כל השבוע. ' * 40}{struck}{' סגור בחגים.' * 40}", ZEBRA, budget)
    assert struck in text
