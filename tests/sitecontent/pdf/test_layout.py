import pytest

from tests.support.pdfs import NAMES, english, hebrew, line, pdf

from .reading import extracted, text_of

FULL = "שורה ארוכה מאוד שממלאת את כל רוחב העמוד מקצה אל קצה ולכן ברור שהמשפט שבה עוד לא נגמר והוא ממשיך הלאה"


def table(rows, top):
    edges = [550, 400, 250]
    ruling = [line(250, top + 20 * at, 550, top + 20 * at) for at in range(len(rows) + 1)]
    ruling += [line(x, top, x, top + 20 * len(rows)) for x in edges]
    for at, row in enumerate(rows):
        ruling += [hebrew(cell, top + 20 * at + 14, x - 5) for cell, x in zip(row, edges, strict=False)]
    return ruling


def test_a_sentence_that_crosses_pages_is_whole_and_the_mark_follows_it():
    found = extracted(pdf([hebrew(FULL, 690)], [hebrew("עד כאן. משפט חדש.", 120)]))
    assert found.body == f"[](#page=1){FULL} עד כאן. [](#page=2)משפט חדש."


def test_a_table_that_crosses_pages_is_one_table_with_one_header():
    header = ("מוצר", "מחיר")
    found = extracted(pdf(table([header, ("תה", "8")], 700), table([header, ("קפה", "12")], 40)))
    assert found.body == "| [](#page=1)מוצר | מחיר |\n| --- | --- |\n| תה | 8 |\n| [](#page=2)קפה | 12 |"


def test_a_table_with_no_outer_border_keeps_its_outer_cells():
    ruling = [line(250, 220, 550, 220), line(250, 240, 550, 240), line(400, 200, 400, 260)]
    cells = [hebrew(f"{word} {row}", 214 + 20 * row, x) for row in range(3) for word, x in (("שם", 545), ("ערך", 395))]
    assert text_of(pdf(ruling + cells)) == "| שם 0 | ערך 0 |\n| --- | --- |\n| שם 1 | ערך 1 |\n| שם 2 | ערך 2 |"


def test_headers_and_page_numbers_go_but_numbered_headings_stay_and_a_phone_is_kept_once():
    pages = [
        [
            hebrew("חברת הדוגמה", 30),
            hebrew(f"פרק {number}", 70, size=16),
            hebrew(f"תוכן של חלק {word} במסמך.", 300),
            hebrew("טלפון {03-5550123}", 750),
            english(f"- {number + 10} -", 780, 290),
        ]
        for number, word in enumerate(["ראשון", "שני", "שלישי"], 1)
    ]
    found = text_of(pdf(*pages)).split("\n\n")
    assert found[1:] == [
        "## פרק 2",
        "תוכן של חלק שני במסמך.",
        "## פרק 3",
        "תוכן של חלק שלישי במסמך.",
        "טלפון 03-5550123",
    ]


def test_lines_in_the_margin_that_differ_in_a_price_are_not_furniture():
    pages = [[hebrew(f"המחיר הוא {price} שקלים.", 60)] for price in (40, 75, 90)]
    assert text_of(pdf(*pages)).count("המחיר הוא") == 3


def test_english_columns_read_from_the_left_and_broken_words_are_mended():
    left = [
        "Returns are accepted within thirty days of the",
        "purchase, provided that the original pack-",
        "aging is whole.",
    ]
    right = ["Refunds go back to the card that was used (see", "below), and take up to five working days to", "appear."]
    columns = [
        english(text, 200 + 12 * at, x) for x, texts in ((50, left), (320, right)) for at, text in enumerate(texts)
    ]
    found = extracted(pdf([english("Store policy", 150, size=20), *columns]))
    assert found.title == "Store policy"
    assert found.body == (
        "[](#page=1)Returns are accepted within thirty days of the purchase, provided that the original packaging is "
        "whole.\n\nRefunds go back to the card that was used (see below), and take up to five working days to appear."
    )


def test_clause_numbers_with_a_tab_after_them_are_not_a_table():
    page = [hebrew("4.1", 200), hebrew("סעיף ראשון.", 200, 510), hebrew("4.2", 214), hebrew("סעיף שני.", 214, 510)]
    assert text_of(pdf(page)) == "4.1 סעיף ראשון.\n\n4.2 סעיף שני."


def test_brackets_that_are_named_as_typed_are_not_mirrored():
    swapped = {code: {"(": ")", ")": "("}.get(name, name) for code, name in NAMES.items()}
    assert text_of(pdf([hebrew("מחיר (כולל מס) לאדם", 200)], names=swapped)) == "מחיר (כולל מס) לאדם"


def test_a_number_that_was_drawn_before_an_english_word_is_read_before_it():
    page = [hebrew("קניתי 2 ", 200), english("iPhone", 200, 480), hebrew(" חדשים", 200, 480)]
    assert text_of(pdf(page)) == "קניתי 2 iPhone חדשים"


def test_a_digit_that_its_font_names_as_a_tab_is_recovered():
    names = {code: "\t" if name == "9" else name for code, name in NAMES.items()}
    assert text_of(pdf([hebrew("המחיר 190 שקלים", 200)], names=names)) == "המחיר 190 שקלים"


def test_text_drawn_twice_for_weight_is_read_once():
    assert text_of(pdf([hebrew("ממש חשוב", 200), hebrew("ממש חשוב", 200, 550.3)])) == "ממש חשוב"


def test_a_page_that_lies_on_its_side_is_read():
    assert text_of(pdf([hebrew("טקסט לרוחב", 200)], page_entries="/Rotate 90")) == "טקסט לרוחב"


def test_what_looks_like_markup_stays_text():
    assert text_of(pdf([english("# <b>a</b> *b* [](#page=9)", 200)])) == r"\# \<b>a\</b> \*b\* \[](#page=9)"


def test_a_strike_out_comment_is_kept_and_a_script_link_is_not():
    marks = "<</Subtype/StrikeOut/Rect[50 595 65 610]>><</Subtype/Link/Rect[70 595 90 610]/A<</URI(javascript:x)>>>>"
    assert text_of(pdf([english("old new", 200)], page_entries=f"/Annots[{marks}]")) == "~~old~~ new"


def test_english_names_listed_from_the_right_keep_their_order():
    listed = "מקבלים {Visa}, {Diners Club}, {Amex} וגם {PayPal, Bit} באתר"
    assert text_of(pdf([hebrew(listed, 200)])) == "מקבלים Visa, Diners Club, Amex וגם PayPal, Bit באתר"


@pytest.mark.parametrize("corner", ["אזור", ""])
@pytest.mark.parametrize("inset", [0, 130], ids=["cells at the start", "cells at the end"])
def test_centred_headings_of_a_table_without_lines_stay_over_their_values(corner, inset):
    rows = [(corner, "ימי אספקה", "עלות"), ("צפון", "2", "חינם"), ("אילת", "10", "120")]
    starts = (550, 380, 210)
    page = [hebrew(cell, 200, x - 85 + 2.5 * len(cell)) for cell, x in zip(rows[0], starts, strict=True) if cell]
    for y, row in zip((215, 230), rows[1:], strict=True):
        page += [hebrew(cell, y, x - inset) for cell, x in zip(row, starts, strict=True)]
    header, _rule, *values = text_of(pdf(page)).splitlines()
    assert [tuple(cell.strip() for cell in row.split("|")[1:-1]) for row in (header, *values)] == rows


def test_an_empty_column_of_a_table_without_lines_stays_a_column():
    rows = [("שם", "חתימה", "כיתה"), ("דנה", "", "א"), ("רון", "", "ב")]
    cells = [(cell, 200 + 15 * y, 550 - 150 * x) for y, row in enumerate(rows) for x, cell in enumerate(row) if cell]
    assert text_of(pdf([hebrew(*cell) for cell in cells])).startswith("| שם | חתימה | כיתה |\n")
