import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sandy.core.guards.masking import holds_contact, mask, mask_secrets, without_masks
from sandy.core.guards.masking.details import PLACEHOLDERS


@pytest.mark.parametrize(
    ("detail", "placeholder"),
    [
        ("050-1234567", "[טלפון]"),
        ("0501234567", "[טלפון]"),
        ("+972-50-123-4567", "[טלפון]"),
        ("050\u200e–123\u200f‑4567", "[טלפון]"),
        ("(03) 555-0100", "[טלפון]"),
        ("٠٥٠١٢٣٤٥٦٧", "[טלפון]"),
        ("dana\u200e@mail.example", "[אימייל]"),
        ("123456782", "[תעודת זהות]"),
        ("4111 1111 1111 1111", "[כרטיס אשראי]"),
    ],
)
def test_a_personal_detail_is_replaced_and_its_sentence_kept(detail, placeholder):
    assert mask(f"זה ב-{detail}, תודה") == f"זה ב-{placeholder}, תודה"


def test_numbers_side_by_side_are_told_apart():
    assert mask("12 050 123 4567 +972 3 555 0100 25 123456782") == "12 [טלפון] [טלפון] 25 [תעודת זהות]"


@pytest.mark.parametrize("text", ["הזמנה 123456782", "123456782 ₪", "1,299.90", "05.01.2026 10:30"])
def test_an_order_number_a_price_and_a_date_are_left_alone(text):
    assert mask(text) == text


def test_an_error_code_that_passes_as_an_id_is_kept_and_a_card_after_the_same_word_is_not():
    assert mask("קיבלתי שגיאה 123456782") == "קיבלתי שגיאה 123456782"
    assert mask("שגיאה 4111111111111111") == "שגיאה [כרטיס אשראי]"
    assert mask("יש שגיאה בתעודת הזהות 123456782") == "יש שגיאה בתעודת הזהות [תעודת זהות]"


def test_staff_read_contact_details_and_no_secret():
    typed = "050-1234567 dana@mail.example ת.ז 123456782, כרטיס 4111 1111 1111 1111 cvv 739, הסיסמה שלי Abc12345"
    assert mask_secrets(typed) == (
        "050-1234567 dana@mail.example ת.ז 123456782, כרטיס [כרטיס אשראי] cvv [קוד אבטחה], הסיסמה שלי [סיסמה]"
    )


def test_a_masked_text_tells_whether_it_held_a_contact_and_what_else_it_said():
    assert holds_contact(mask("חזרו אליי 050-1234567")) and holds_contact(mask("dana@mail.example"))
    assert not holds_contact(mask("ת.ז 123456782"))
    assert without_masks(mask("חזרו אל 050-1234567 בבקשה dana@mail.example")) == "חזרו אל בבקשה"


@pytest.mark.parametrize(
    ("typed", "masked"),
    [
        ("חויבתי פעמיים בעסקה 4111111111111111", "חויבתי פעמיים בעסקה [כרטיס אשראי]"),
        ("הזמנה 378282246310005", "הזמנה [כרטיס אשראי]"),
        ("4111/1111/1111/1111 נדחה", "[כרטיס אשראי] נדחה"),
        ("4111,1111,1111,1111", "[כרטיס אשראי]"),
        ("הכרטיס שלי 4580 1234 5678 901", "הכרטיס שלי [כרטיס אשראי]"),
        ("4111 1111 1111 1111 תוקף 12/27 cvv 739", "[כרטיס אשראי] תוקף 12/27 cvv [קוד אבטחה]"),
        ("4111111111111111 12/27 739", "[כרטיס אשראי] 12/27 [קוד אבטחה]"),
        ("3 ספרות בגב הכרטיס: 739", "3 ספרות בגב הכרטיס: [קוד אבטחה]"),
        ("קוד האבטחה הוא 7391.", "קוד האבטחה הוא [קוד אבטחה]."),
        ("המספר שלי 050/123/4567", "המספר שלי [טלפון]"),
        ("0501234567/0521234567", "[טלפון]/[טלפון]"),
        ("050-123456 או 05212345678", "[טלפון] או [טלפון]"),
        ("הטלפון של אמא 6543210", "הטלפון של אמא [טלפון]"),
        ("79161234567 או 020 7946 0958", "[טלפון] או [טלפון]"),
        ("+1 212 555 0100 4111 1111 1111 1111", "[טלפון] [כרטיס אשראי]"),
        ("נייד 0 5 0 1 2 3 4 5 6 7", "נייד [טלפון]"),
        ("אפס חמש אפס, אחת שתיים שלוש, ארבע חמש שש שבע תודה", "[טלפון] תודה"),
        ("12/05/2026 050-1234567", "12/05/2026 [טלפון]"),
        ("כתבו לjosé@mail.example", "כתבו ל[אימייל]"),
        ("dana@gmail, dana@gmail,com או dana @ mail.example", "[אימייל], [אימייל] או [אימייל]"),
        ("dana@mail.example.pdf", "[אימייל]"),
        ('ת"ז של בעלי 39337423', 'ת"ז של בעלי [תעודת זהות]'),
        ("ת.ז בהזמנה 123456782", "ת.ז בהזמנה [תעודת זהות]"),
        ("החשבון IL620108000000099999999", "החשבון [חשבון בנק]"),
        ("il62 0108 0000 0009 9999 998 תודה", "[חשבון בנק] תודה"),
        ("GB82 WEST 1234 5698 7654 32 is mine", "[חשבון בנק] is mine"),
        ("בנק 12 סניף 600 חשבון 123456", "בנק 12 סניף 600 חשבון [חשבון בנק]"),
        ("הסיסמה שלי Abc12345! לא עובדת", "הסיסמה שלי [סיסמה] לא עובדת"),
        ("סיסמא:123456, ולא נכנס", "סיסמא:[סיסמה], ולא נכנס"),
        ("הסיסמה שלי היא sunshine", "הסיסמה שלי היא [סיסמה]"),
        ('הסיסמה לאתר היא "dana1990"', 'הסיסמה לאתר היא "[סיסמה]"'),
        ("שיניתי את הסיסמה ל-dana1990", "שיניתי את הסיסמה ל-[סיסמה]"),
        ("הסיסמה לא עובדת, ניסיתי Qw3rty#1 וגם Qw3rty#2", "הסיסמה לא עובדת, ניסיתי [סיסמה] וגם [סיסמה]"),
        ("my password is Password1 and it fails", "my password is [סיסמה] and it fails"),
        ("הקוד הסודי 4821", "הקוד הסודי [סיסמה]"),
    ],
)
def test_only_the_detail_goes_and_masking_again_changes_nothing(typed, masked):
    assert mask(typed) == masked == mask(masked)


@pytest.mark.parametrize(
    "text",
    [
        *("החבילה RR123456782IL תקועה", "IMEI 490154203237518", "356938035643809", "קוד 123456782", "E123456782"),
        *("מספר סידורי 123456782", "campaign id 12345678", "https://site.example/items/123456782", "192.168.100.200"),
        *("הקובץ logo@2x.png לא עולה", "icon@1.5x.webp", "sdk@2.1.0-beta.rc", "הטלפון שלכם 1-800-123-456?"),
        *("שכחתי סיסמה ל-Office365", "סיסמה של Windows11", "איפוס סיסמה נותן שגיאה: 40301", "הסיסמה לא עובדת!"),
        *(
            "my password is wrong",
            "password reset fails with E1234",
            "הסיסמה היא case sensitive",
            "סיסמה של 8-12 תווים",
        ),
        *("מה זה cvv? שגיאה 402", "שילמתי בכרטיס 350 ₪", "חשבון 123456 נחסם", "05/01/2026 1234", "הכרטיס נגמר ב-4242"),
    ],
)
def test_what_a_question_is_about_is_left_alone(text):
    assert mask(text) == text


PIECES = [
    *("050-1234567", "4111 1111 1111 1111", "IL620108000000099999999", "a@b.example", "Abc123!", "12/27", "739", "+"),
    *(
        "סיסמה",
        "cvv",
        "חשבון",
        "בנק",
        "iban",
        "ת.ז",
        "[סיסמה]",
        " ",
        " ",
        ":",
        "-",
        "\u200f",
        "٣",
        "²",
        "ſ",
        "\n",
        "\0",
    ),
]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_what_is_not_masked_stays_as_it_was_typed_and_in_order(text):
    for masked in (mask(text), mask_secrets(text)):
        kept = re.split("|".join(map(re.escape, PLACEHOLDERS)), masked)
        assert re.fullmatch(".+".join(map(re.escape, kept)), text, re.S)


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("הסיסמה שלי היא שוקולד ולא מצליח להיכנס", "הסיסמה שלי היא [סיסמה] ולא מצליח להיכנס"),
        ("נכנסתי עם yossi@walla.co.il / Yossi1975! ולא עובד", "נכנסתי עם [אימייל] / [סיסמה] ולא עובד"),
        ("dana@example.com:Dana#2025.", "[אימייל]:[סיסמה]."),
        ("נכנסתי עם dana@example.com, Windows11", "נכנסתי עם [אימייל], Windows11"),
        ("dana@example.com / #A12345", "[אימייל] / #A12345"),
        ("קוד האימות שקיבלתי ב-SMS הוא 829104", "קוד האימות שקיבלתי ב-SMS הוא [קוד אבטחה]"),
        ("052-4471923 או 03 6123456, או לבעלי 05244719", "[טלפון] או [טלפון], או לבעלי [טלפון]"),
        ("052-4471923, הזמנה 05244719", "[טלפון], הזמנה 05244719"),
    ],
)
def test_what_stands_around_a_detail_tells_it(text, masked):
    assert mask(text) == masked
