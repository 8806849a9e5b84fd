from io import BytesIO
from zipfile import ZipFile

import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font

from sitecontent.importing import Draft
from sitecontent.importing.formats.excel import read_xlsx
from tests.sitecontent.files import import_file, xlsx, zipped

HEADER = ["שאלה", "תשובה"]
FORM = "https://shop.example/form"


def read(rows, adjust=lambda sheet: None, replacing=()):
    """The drafts, and the reason for each thing that was skipped. `replacing` edits the saved XML."""
    with ZipFile(BytesIO(xlsx(rows, adjust=lambda book: adjust(book.active)))) as saved:
        parts = {name: saved.read(name).decode() for name in saved.namelist()}
    for old, new in replacing:
        assert any(old in xml for xml in parts.values())
        parts = {name: xml.replace(old, new) for name, xml in parts.items()}
    items = list(read_xlsx(zipped(parts), "a.xlsx"))
    drafts = [each for each in items if isinstance(each, Draft)]
    return drafts, {each.name: each.reason for each in items if not isinstance(each, Draft)}


def texts(drafts):
    return [(each.title, each.body) for each in drafts]


@pytest.mark.parametrize(
    ("place", "target", "body", "url"),
    [
        ("B2", FORM, f"[בטופס]({FORM})", ""),
        ("A2", FORM, f"בטופס\n\n[איך?]({FORM})", ""),
        ("B2", "../החזר כספי.md", "[בטופס](../החזר%20כספי.md)", ""),
        ("B2", "file:///C:/form.docx", "בטופס", ""),
        ("C2", FORM, "בטופס", FORM),
    ],
)
def test_a_cells_link_is_kept(place, target, body, url):
    rows = [[*HEADER, "קישור"], ["איך?", "בטופס", "לחצו" if url else ""]]
    (draft,), _skipped = read(rows, lambda sheet: setattr(sheet[place], "hyperlink", target))
    assert (draft.body, draft.url) == (body, url)


@pytest.mark.parametrize("address", [f'"{FORM}"', '"https://shop.example/" & $C$2'])
@pytest.mark.parametrize("saved", [[], [("<v></v>", "<v>טופס</v>"), ('<c r="B2"', '<c t="str" r="B2"')]])
def test_a_hyperlink_formula_is_a_link(address, saved):
    (draft,), _skipped = read([HEADER, ["איך?", f'=HYPERLINK({address},"טופס")', "form"]], replacing=saved)
    assert draft.body == f"[טופס]({FORM})"


def test_an_answer_merged_down_answers_each_question():
    drafts, _skipped = read([HEADER, ["אילת?", "כן"], ["גולן?"]], lambda sheet: sheet.merge_cells("B2:B3"))
    assert texts(drafts) == [("אילת?", "כן"), ("גולן?", "כן")]


def test_a_question_merged_down_gathers_its_answers_but_not_a_draft():
    rows = [[*HEADER, "טיוטה"], ["מתי?", "בבוקר"], [None, "סוד", "כן"], [None, "ובערב"]]
    drafts, _skipped = read(rows, lambda sheet: sheet.merge_cells("A2:A4"))
    assert texts(drafts) == [("מתי?", "בבוקר\n\nובערב")]
    assert "Row 3" in drafts[0].notes[0]


def test_a_heading_merged_across_is_not_an_article():
    drafts, _skipped = read([HEADER, ["משלוחים"], ["א", "ב"]], lambda sheet: sheet.merge_cells("A2:B2"))
    assert texts(drafts) == [("א", "ב")]


@pytest.mark.parametrize("setting", ['hidden="1"', 'hidden="true"', 'ht="0"'])
def test_a_hidden_row_is_named_and_left_out(setting):
    rows = [HEADER, ["א", "סוד"], ["ב", "ג"]]
    drafts, skipped = read(rows, replacing=[('<row r="2"', f'<row r="2" {setting}')])
    assert (texts(drafts), skipped) == ([("ב", "ג")], {"a.xlsx, row 2": "The row is hidden."})


def test_a_filter_hides_nothing_but_the_author_still_can():
    def adjust(sheet):
        sheet.auto_filter.ref = "A1:B4"
        sheet.auto_filter.add_filter_column(0, ["א", "ג"])
        sheet.row_dimensions[3].hidden = sheet.row_dimensions[4].hidden = True

    drafts, skipped = read([HEADER, ["א", "1"], ["ב", "2"], ["ג", "סוד"]], adjust)
    assert texts(drafts) == [("א", "1"), ("ב", "2")]
    assert "filter" in drafts[1].notes[0]
    assert list(skipped) == ["a.xlsx, row 4"]


def test_hidden_columns_give_no_text_but_their_keys_and_marks_count():
    rows = [[*HEADER, "תקציר", "מפתח", "טיוטה", "אחראי"], ["א", "ב", "סוד", "k", "כן", "דנה"], ["ג", "ד", "סוד"]]
    (first, second), _skipped = read(rows, lambda sheet: sheet.column_dimensions.group("C", "E", hidden=True))
    assert (first.key, first.summary, first.published, second.notes) == ("k", "", False, ())
    assert first.notes[1:] == (
        "About the whole of “a.xlsx” – Hidden columns that were left out: תקציר.",
        "About the whole of “a.xlsx” – Columns that were not imported: אחראי.",
    )


def test_a_hidden_column_of_answers_is_not_published():
    drafts, skipped = read([HEADER, ["א", "סוד"]], lambda sheet: sheet.column_dimensions.group("B", hidden=True))
    assert not drafts
    assert "hidden" in skipped["a.xlsx"]


def test_struck_text_stays_struck_and_the_key_does_not_change():
    def adjust(sheet):
        sheet["B2"] = CellRichText(TextBlock(InlineFont(strike=True), "320 ₪ "), "250 ₪")
        sheet["A3"].font = sheet["B3"].font = Font(strike=True)

    drafts, _skipped = read([HEADER, ["מחיר", ""], ["ישן", "אחת\nשתיים"]], adjust)
    assert texts(drafts) == [("מחיר", "~~320 ₪~~ 250 ₪"), ("ישן", "~~אחת~~\n~~שתיים~~")]
    assert drafts[1].key == "row:ישן"


@pytest.mark.parametrize("struck", [["A2", "B2"], ["A2"], ["B2"]])
def test_a_row_that_is_struck_out_is_cancelled(struck):
    def adjust(sheet):
        for place in struck:
            sheet[place].font = Font(strike=True)

    (sale, other), _skipped = read([HEADER, ["יש מבצע?", "כן."], ["פתוח?", "כן."]], adjust)
    assert (sale.title, sale.published, other.published) == ("יש מבצע?", False, True)
    assert ["cancelled" in note for note in sale.notes] == [True]


def test_one_struck_answer_of_several_cancels_nothing_else():
    def adjust(sheet):
        sheet.merge_cells("A2:A3")
        sheet["B2"].font = Font(strike=True)

    (draft,), _skipped = read([HEADER, ["מחיר?", "90"], [None, "70"]], adjust)
    assert (draft.body, draft.published) == ("~~90~~\n\n70", True)


@pytest.mark.parametrize(("cell", "reason"), [("=1+1", "no saved result"), ("#REF!", "#REF!")])
@pytest.mark.parametrize("column", [1, 2])
def test_a_missing_value_in_an_answer_or_a_mark_is_named(cell, reason, column):
    row = ["א", "ב", ""]
    row[column] = cell
    drafts, skipped = read([[*HEADER, "סטטוס"], row])
    assert not drafts
    assert reason in skipped["a.xlsx, row 2"]


def test_an_error_in_a_summary_costs_only_the_summary():
    (draft,), _skipped = read([[*HEADER, "תקציר"], ["א", "ב", "#N/A"]])
    assert draft.summary == ""
    assert "#N/A" in draft.notes[0]


@pytest.mark.parametrize(
    ("value", "pattern", "shown"),
    [
        (14, '0 "ימי עסקים"', "14 ימי עסקים"),
        (49.5, '"₪"\\ #,##0', "50 ₪"),
        (1 / 3, "0.0%", "33.3%"),
        (35550123, "00\\-0000000", "03-5550123"),
        (0, '0 "₪";-0 "₪";"חינם"', "חינם"),
        (15000, '0,"K"', "15000"),
        (1.5, "[h]:mm", "36:00"),
    ],
)
def test_a_number_keeps_its_unit_and_its_rounding(value, pattern, shown):
    (draft,), _skipped = read([HEADER, ["א", value]], lambda sheet: setattr(sheet["B2"], "number_format", pattern))
    assert draft.body == shown


def test_the_strict_format_reads_the_same():
    names = ("spreadsheetml", "officeDocument")
    strict = [(f"schemas.openxmlformats.org/{name}/2006", f"purl.oclc.org/ooxml/{name}") for name in names]
    drafts, _skipped = read([HEADER, ["א", "ב"]], lambda sheet: setattr(sheet["B2"], "hyperlink", FORM), strict)
    assert texts(drafts) == [("א", f"[ב]({FORM})")]


@pytest.mark.django_db
def test_a_row_or_a_sheet_that_is_hidden_later_can_be_unpublished(tmp_path):
    def hide(book):
        book.active.row_dimensions[3].hidden = True
        book.worksheets[1].sheet_state = "hidden"

    sheets = [HEADER, ["א", "1"], ["ב", "2"]], [HEADER, ["ג", "3"]]
    import_file(tmp_path / "a.xlsx", xlsx(*sheets))
    report = import_file(tmp_path / "a.xlsx", xlsx(*sheets, adjust=hide), unpublish_absent=True)
    assert sorted(report.unpublished) == ["row:ב", "row:ג"]
