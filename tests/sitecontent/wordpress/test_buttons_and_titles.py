import pytest

from sitecontent.importing.wordpress.posts import draft_of_post

FORM = "https://shop.example/reg"


def post(content, title="טיולים"):
    return draft_of_post("https://shop.example/trips/", title, content, is_rendered=False)


@pytest.mark.parametrize(
    "button",
    [
        f'[button link="{FORM}" text="להרשמה"]',
        '[su_button url="/reg"]להרשמה[/su_button]',
        f'[et_pb_button button_url="{FORM}" button_text="להרשמה"][/et_pb_button]',
        '[vc_btn title="להרשמה" link="url:https%3A%2F%2Fshop.example%2Freg|target:_blank"]',
    ],
)
def test_a_button_is_a_link(button):
    draft = post(f"יוצאים בשבע.\n\n{button}")
    assert (draft.body, draft.notes) == (f"יוצאים בשבע.\n\n[להרשמה]({FORM})", ())


def test_a_box_that_is_a_link_keeps_its_text_and_its_address():
    body = post(f'[et_pb_blurb title="חוג" url="{FORM}"]בימי שלישי[/et_pb_blurb]').body
    assert all(part in body for part in ("# חוג", FORM, "בימי שלישי"))


def test_a_title_does_not_give_a_struck_price_as_current():
    assert post("פרטים", "מנוי <del>320</del> 240").title == "מנוי 240"
