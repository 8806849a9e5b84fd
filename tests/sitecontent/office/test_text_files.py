import json

import pytest

from sitecontent.importing import SourceError
from sitecontent.importing.formats import format_of
from sitecontent.importing.summaries import summary_of

TEXT = "בימים ראשון עד חמישי אנחנו פתוחים לקהל."


def read(name, content):
    return list(format_of(name).read(content.encode() if isinstance(content, str) else content, name))


def marked(suffix, field, value):
    return read(
        f"a.{suffix}",
        {
            "md": f"---\n{field}: {value}\n---\n{TEXT}",
            "csv": f"title,body,{field}\nא,{TEXT},{value}\n",
            "jsonl": json.dumps({"key": "k", "title": "א", "body": TEXT, field: value}),
        }[suffix],
    )[0]


@pytest.mark.parametrize("suffix", ["md", "csv", "jsonl"])
@pytest.mark.parametrize(
    ("field", "private", "public"),
    [
        ("draft", True, False),
        ("isDraft", "maybe", "no"),
        ("Status", "Draft", "publish"),
        ("status", "pending-review", "live"),
        ("private", "yes", ""),
        ("hidden", 1, 0),
        ("visibility", "internal", "public"),
        ("is_published", False, True),
        ("סטטוס", "טיוטה", "פורסם"),
        ("מוסתר", "כן", "לא"),
        ("לפרסום?", "לא", "כן"),
        ("פרטי", "כן", "120 ₪"),
    ],
)
def test_a_draft_mark_keeps_the_article_unpublished(suffix, field, private, public):
    assert (marked(suffix, field, private).published, marked(suffix, field, public).published) == (False, True)


@pytest.mark.parametrize("status", ["in stock", 0, 200, {"code": 1}, ["new"], None])
def test_an_unrelated_status_in_json_lines_changes_nothing(status):
    assert marked("jsonl", "status", status).published


def test_the_report_says_what_a_status_did():
    assert marked("jsonl", "status", "archived").notes == ("It is marked “status: archived”, so it is unpublished.",)
    assert "ignored" in marked("jsonl", "status", "in stock").notes[0]


def test_one_mark_is_enough():
    assert not read("a.md", f"---\npublished: true\nvisibility: private\n---\n{TEXT}")[0].published


@pytest.mark.parametrize(
    ("text", "body"),
    [
        ("א <!-- סוד -->ב", "א ב"),
        ("א\n<!--\nסוד\n\n```\nסוד\n```\n-->\nב", "א\nב"),
        ("א<span hidden>סוד\n\nב", "א\n\nב"),
        ("א\n\n<!-- סוד\n\nעוד", "א"),
        ("א\n<div hidden><div>סוד</div>\n\nסוד</div>\nב", "א\nב"),
        ("א <SPAN style='color:red; display: none'>סוד</span>ב", "א ב"),
        ("א\n\n[//]: # (סוד)\n{/* סוד */}\n{% comment %}סוד{% endcomment %}\n<style>p {}</style>\nב", "א\n\nב"),
    ],
)
def test_what_markdown_hides_is_left_out(text, body):
    (draft,) = read("a.md", text)
    assert (draft.body, draft.notes) == (body, ("Comments or hidden HTML were left out.",))


@pytest.mark.parametrize(
    "text",
    [
        "כתבו `<!-- הערה -->` בקוד",
        "```html\n<!-- הערה -->\n<div hidden>א</div>\n```",
        "קוד:\n\n    <!-- הערה -->",
        "הערה נפתחת ב-<!-- ונסגרת",
        '<p class="not hidden" aria-hidden="true">א</p>',
        '<div role="tabpanel" hidden>א</div>',
    ],
)
def test_code_and_shown_html_stay(text):
    (draft,) = read("a.md", text)
    assert (draft.body, draft.notes) == (text, ())


def test_cells_and_json_lines_lose_their_comments_too():
    assert read("a.csv", "title,body\nא,<p>ב</p><p hidden>סוד</p>")[0].body == "ב"
    assert read("a.jsonl", '{"key": "k", "title": "א", "body": "ב<!-- סוד -->"}')[0].body == "ב"


@pytest.mark.parametrize("bad", [b"\x96", b"\xe9 ", b"\xd7", b"\xff "])
@pytest.mark.parametrize(
    ("name", "layout"),
    [("a.md", "{}"), ("a.csv", "title,body\nא,{}"), ("a.jsonl", '{"key": "k", "title": "א", "body": "{}"}')],
)
def test_one_bad_byte_is_replaced_and_noted(name, layout, bad):
    (draft,) = read(name, layout.encode().replace(b"{}", TEXT.encode() + bad))
    assert draft.body.strip() == f"{TEXT}\ufffd"
    assert "damaged" in draft.notes[0]


def test_what_is_not_text_is_refused():
    with pytest.raises(SourceError, match="not text"):
        read("a.md", bytes(range(256)) * 4)


@pytest.mark.parametrize(
    ("written", "title"),
    [
        ("מנוי ~~320~~ 240", "מנוי 240"),
        ("## **חשוב:** על *ביטול* ו**החזר**", "חשוב: על ביטול והחזר"),
        ("[**טופס**](https://shop.example/a) _חדש_ `a*b*`", "טופס חדש a*b*"),
        *((plain, plain) for plain in ("חייגו *6050 או 6051*", "2*3*4", "__init__", "a_b_c", "C# [בטא](חדש)", "#1")),
    ],
)
def test_a_title_loses_its_markdown_marks_and_nothing_else(written, title):
    files = {
        "a.md": f"---\ntitle: '{written}'\n---\n{TEXT}",
        "a.csv": f"title,body\n{written},{TEXT}",
        "a.jsonl": json.dumps({"key": "k", "title": written, "body": TEXT}),
    }
    assert [read(*file)[0].title for file in files.items()] == [title] * 3


@pytest.mark.parametrize(
    ("written", "body", "is_noted"),
    [
        ("נקודה.%%הערה פנימית%%", "נקודה.", True),
        ("א\n%%\nסוד\n\nעוד סוד\n%%\nב", "א\nב", True),
        (
            "- [x] שטיפה\n  1. [ ] גרירה\n- [x](/a)",
            "- ☑ שטיפה\n  1. ☐ גרירה\n- [x](/a)",
            False,
        ),
        ('ראו ![מפת הגעה](img/map(1).png "מפה")', "ראו מפת הגעה", True),
        ("![מפה][m]\n\n[m]: map.png", "מפה\n\n[m]: map.png", True),
        ("ראו![[map.png|300]]", "ראו", True),
        *(
            (kept, kept, False)
            for kept in (
                "שלום %%FIRST_NAME%%, הנחה של 5%% או 10%%.",
                "`%%א%%` `![א](a.png)`\n\n```\n%% ב %%\n- [x] ![ג](a.png)\n```",
                "![א](https://shop.example/a.png) ![ב](/media/b.png) חדש![1]",
            )
        ),
    ],
)
def test_markdown_is_published_as_its_author_saw_it(written, body, is_noted):
    (draft,) = read("a.md", written)
    assert (draft.body, bool(draft.notes)) == (body, is_noted)


def test_a_reference_link_is_only_its_words_in_a_title_and_a_summary():
    (draft,) = read("a.md", f"# על [המועדון][p]\nראו [נקודות][P] ו[p].\n\n## {TEXT * 60}\n\n[p]: points.md")
    assert (draft.title, summary_of(draft.body, draft.title)) == ("על המועדון", "ראו נקודות וp.")


def test_row_numbers_are_neither_keys_nor_lost_content():
    (draft,) = read("סניף.csv", "ID,שאלה,תשובה,מחיר\n1,פתוח?,כן,5")
    assert draft.key == "row:פתוח"
    assert draft.notes == ("About the whole of “סניף.csv” – Columns that were not imported: מחיר.",)
