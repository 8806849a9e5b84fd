import pytest

from sandy.core.guards.masking import holds_contact, mask, mask_secrets, without_masks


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
