"""Files saved by real programs. traps.pdf is traps.html, printed by Chromium."""

import json

import pytest

from sitecontent.importing.summaries import plain_text

from .reading import SAMPLES, extracted, text_of

TRUTH = json.loads((SAMPLES / "truth.json").read_text(encoding="utf-8"))
PLANS = """| מסלול | תיאור | מחיר |
| --- | --- | --- |
| בסיסי | גלישה רגילה לבית קטן עם עד שלושה מכשירים מחוברים | 49 ₪ |
| משפחתי מורחב פלוס | גלישה מהירה לכל המשפחה כולל נתב | 99 ₪ |
| עסקי | קו ייעודי | 199 ₪ |

"""


@pytest.mark.parametrize("writer", ["chromium", "libreoffice", "visual"])
def test_one_document_reads_the_same_from_each_writer(writer):
    found = extracted((SAMPLES / f"{writer}.pdf").read_bytes())
    lines = [plain_text(line) for line in found.body.splitlines()]
    text = "\n".join(lines)
    assert [each for each in TRUTH["holds"] + TRUTH["also_achieved"] if each not in text] == []
    assert [found.title, *(line.lstrip("# ") for line in lines if line.startswith("#"))] == TRUTH["headings"]
    assert all(f"| {' | '.join(row)} |" in lines for row in TRUTH["rows"])
    assert not any(each in text for each in TRUTH["at_most_once"])
    assert found.losses == {}


@pytest.fixture(scope="module")
def traps():
    return text_of((SAMPLES / "traps.pdf").read_bytes())


@pytest.mark.parametrize(
    "expected",
    [
        "מלמדים C++ וגם C# וגם C++ בקורס.",
        "קניתי 2 iPhone חדשים ואת iPhone 15 Pro במבצע.",
        r"טלפון +972-3-555-0123 או \*2700, טמפרטורה -18°C ושטח 50 מ^2, גיל 18+ ועלות $20 או ₪35.",
        "תומך ב-Google Pay (beta) וב-Wi-Fi, בתקן 3D Secure",
        "מ-10% עד 20%, בין 7–10 ימים, 3 x 4 מטר. שנים 2020 - 2024.",
        "שָׁלוֹם עֲלֵיכֶם מַלְאֲכֵי",
        "an English paragraph (with brackets) that mentions שלום עולם once, and costs $5. It wraps over",
        "המחיר ~~199 ₪~~ 149 ₪ בלבד, [לפרטים נוספים](https://a.example/x%281%29) או בחנות. לבן על כחול\n",
        "- פריט ראשון\n    - תת פריט\n    - Windows 11\n- פריט שני\n1. iPhone ראשון\n2. שני\n",
        f'{PLANS}המחירים כוללים מע"מ.\n\n{PLANS}',
        "רחוב הרצל 5\n\nתל אביב יפו מיקוד 123456\n\nקומה 3",
        "| אזור | רגיל | מהיר |\n| צפון | 10 | 20 |\n| צפון | 11 |  |",
        "| המוצר הגיע שבור או פגום בתוך האריזה המקורית שלו | מצלמים את המוצר ושולחים לנו את התמונה בתוך יומיים |",
        "ברצף אחד מתחילתו ועד סופו גם כאשר הוא מיושר לשני הצדדים",
        "כדי למלא את הטור האחרון עד תומו ולסיים יפה את הפסקה כולה בנקודה.\n\n## סוף",
    ],
)
def test_a_printed_web_page_keeps_its_meaning(traps, expected):
    assert expected in traps
