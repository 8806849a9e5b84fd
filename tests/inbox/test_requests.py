"""The visitor's side: the form, the wait, and the conversation with a person."""

from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import pytest
from django.db import connections

from sandy.inbox import contact, visitor_actions
from sandy.models import Conversation, Exchange, InboxMessage, InboxThread, LedgerEntry
from tests.support.model_server import strings_in
from tests.support.shop import ANSWER, QUESTION

from .people import EMAIL, PHONE, Visitor


def lines(seen):
    return [(message["role"], message.get("event") or message["text"]) for message in seen["messages"]]


def test_a_person_takes_over_in_silence_and_hands_back_with_no_trace_in_the_models_history(shop, model, visitor, noa):
    visitor.says(QUESTION)
    visitor.asks_for_a_person(name="זרובבל", phone=PHONE, message="ההזמנה על שם קורח")
    assert visitor.says("ולאילת?").done["outcome"] == "answered"
    noa.replies(visitor, "זרובבל, בדקנו.")
    calls = LedgerEntry.objects.count()

    forwarded = visitor.says("אפשר גם ב-03-5550123. הכרטיס 4111 1111 1111 1111")

    assert (forwarded.done["outcome"], forwarded.streamed, LedgerEntry.objects.count()) == ("forwarded", "", calls)
    as_read = noa.reads(visitor)["messages"][-1]["text"]
    assert "03-5550123" in as_read and "4111" not in as_read
    noa.does("close", visitor)
    assert visitor.says(QUESTION).done["outcome"] == "answered"
    sent = strings_in(model.requests)
    assert "ולאילת?" in strings_in(model.requests[-1])
    assert not [word for word in ("זרובבל", "קורח", "2345678", "5550123", "בדקנו") if word in sent]
    assert lines(visitor.sees()) == [
        *[("user", QUESTION), ("assistant", ANSWER), ("event", "requested"), ("user", "ההזמנה על שם קורח")],
        *[("user", "ולאילת?"), ("assistant", ANSWER), ("staff", "זרובבל, בדקנו."), ("user", as_read)],
        *[("event", "closed"), ("user", QUESTION), ("assistant", ANSWER)],
    ]


def test_a_phone_is_read_however_it_is_written():
    home = ["0522345678", "052-234-5678", "+972 52 234 5678", "972522345678", "\u202a+972-052-2345678\u202c"]
    home += ["00972522345678", "(052) 2345678", "٠٥٢٢٣٤٥٦٧٨"]
    useless = ["12", "052-234567", "052-23456789", "abc", "052-CALL-NOW", "+", "0522345678#12", "9" * 5000]

    assert {contact.stored_phone(typed) for typed in home} == {"+972522345678"}
    assert contact.stored_phone("+1 212 555 0123") == "+12125550123"
    assert {contact.stored_phone(typed) for typed in useless} == {""}


def test_each_bad_detail_is_named_beside_its_field_and_nothing_is_stored_or_counted(visitor, configure):
    configure(rate_limits=["visitor:100/m"])
    forms = [
        ({"phone": "12", "email": "dana@", "name": "א" * 81}, {"phone", "email", "name"}),
        ({"name": "דנה"}, {"phone"}),
        ({"email": f"{EMAIL}\nBcc: other@mail.example"}, {"email"}),
        ({"email": f"{EMAIL}, other@mail.example"}, {"email"}),
        ({"phone": PHONE, "message": " "}, {"message"}),
        ({"phone": PHONE, "message": "א" * 2001}, {"message"}),
    ]
    for form, fields in forms * 2:
        response = visitor.asks_for_a_person(**{"message": "שאלה"} | form)
        assert (response.status_code, set(response.json()["fields"])) == (400, fields)

    assert visitor.asks_for_a_person(phone=52, message="שאלה").json()["error"] == "malformed"
    assert not Conversation.objects.exists()
    assert visitor.asks_for_a_person(phone=PHONE, message="שאלה").status_code == 200


def test_the_same_form_adds_to_a_request_and_corrects_it_without_losing_its_place(waiting):
    since = InboxThread.objects.get().waiting_since

    waiting.asks_for_a_person(phone="054 7654321")
    assert waiting.sees()["request"] == {"name": "דנה", "phone": "054-765-4321", "email": EMAIL}
    assert waiting.asks_for_a_person(phone="", email="").status_code == 400
    waiting.asks_for_a_person(phone="", message="רק במייל")

    seen = waiting.sees()
    assert (seen["state"], seen["request"]) == ("waiting", {"name": "דנה", "phone": "", "email": EMAIL})
    assert lines(seen) == [("event", "requested"), ("user", "חויבתי פעמיים"), ("user", "רק במייל")]
    assert InboxThread.objects.get().waiting_since == since


def test_a_form_sent_twice_at_once_opens_one_request():
    form = {"phone": PHONE, "message": "חויבתי פעמיים", "request_id": str(uuid4())}

    def send(_):
        try:
            return Visitor().asks_for_a_person(**form).json()["conversation"]
        finally:
            connections.close_all()

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(send, range(4))) == {Conversation.objects.get().token}
    assert InboxMessage.objects.count() == 2


def test_a_repeated_message_is_forwarded_once_even_after_the_request_closed(waiting, noa):
    noa.replies(waiting)
    request_id = str(uuid4())
    first = waiting.says("תודה", request_id=request_id)
    noa.does("close", waiting)

    again = waiting.says("תודה", request_id=request_id)

    assert (again.message_id, again.done["outcome"]) == (first.message_id, "forwarded")
    assert not Exchange.objects.exists()


def test_an_id_from_another_conversation_opens_nothing(waiting, noa):
    request_id, stranger = str(uuid4()), Visitor()
    noa.replies(waiting, request_id=request_id)

    response = stranger.asks_for_a_person(phone=PHONE, message="שאלה", request_id=request_id)

    assert (response.status_code, stranger.token) == (400, None)


def test_a_visitor_withdraws_and_can_ask_again_with_the_same_details(waiting, noa):
    noa.replies(waiting)

    assert waiting.http.delete(f"{waiting.path}/person").json()["state"] == "closed"
    assert waiting.says("שלום").done["outcome"] == "small_talk"
    assert waiting.asks_for_a_person().json()["state"] == "waiting"
    assert [(each["assignee"], each["phone"]) for each in noa.lists(state="waiting")["results"]] == [
        (None, "+972522345678")
    ]


def test_a_visitor_sees_a_first_name_and_nothing_that_staff_keep_to_themselves(waiting, noa, omer):
    omer.does("claim", waiting)
    omer.does("notes", waiting, text="לקוחה קשה")
    omer.replies(waiting)
    noa.replies(waiting, take_over=True)

    seen = waiting.sees()

    assert [message["name"] for message in seen["messages"] if message["role"] == "staff"] == ["צוות התמיכה", "נועה"]
    assert not [word for word in ("לקוחה קשה", "omer", "noa.l") if word in strings_in(seen)]


def test_replies_are_unread_until_they_are_seen(waiting, noa):
    first, _second = (noa.replies(waiting).json()["id"] for _ in range(2))
    assert waiting.sees()["unread"] == 2

    waiting.post(f"{waiting.path}/seen", message_id=first)
    assert waiting.sees()["unread"] == 1
    waiting.post(f"{waiting.path}/seen", message_id="m99999999999")
    noa.replies(waiting)
    assert waiting.sees()["unread"] == 1  # what is yet to be written cannot be marked


def test_switching_the_inbox_off_takes_no_new_request_and_strands_no_open_one(waiting, noa, configure):
    configure(inbox=False)

    assert Visitor().asks_for_a_person(phone=PHONE, message="שאלה").status_code == 503
    assert waiting.asks_for_a_person(name="דנה לוי").status_code == 200
    noa.replies(waiting)
    assert waiting.says("תודה").done["outcome"] == "forwarded"


def test_requests_are_rate_limited_for_each_visitor(configure):
    configure(rate_limits=["visitor:100/m"])

    statuses = [Visitor().asks_for_a_person(email=EMAIL, message="שאלה").status_code for _ in range(11)]

    assert statuses == [200] * 10 + [429]
    assert Visitor("198.51.100.1").asks_for_a_person(email=EMAIL, message="שאלה").status_code == 200


def test_the_limits_on_questions_do_not_cut_off_a_talk_with_a_person_but_its_length_has_one(
    waiting, noa, configure, monkeypatch
):
    configure(rate_limits=["visitor:1/m"])
    monkeypatch.setattr(visitor_actions, "MAX_VISITOR_MESSAGES", 4)
    noa.replies(waiting)

    assert [waiting.says("עוד משהו").done["outcome"] for _ in range(3)] == ["forwarded"] * 3
    assert waiting.says("ועוד").response.json()["error"] == "conversation_full"


@pytest.mark.parametrize(
    ("hours", "is_in", "text"),
    [
        ("", None, ""),
        ("sun-thu 09:00-17:00", True, "הצוות בשעות הפעילות כעת."),
        ("sun 09:00-11:00 16:00-19:00", False, "הצוות לא זמין כרגע, ויחזור היום בשעה 16:00."),
        ("sun-thu 09:00-17:00\n2027-01-03 closed", False, "הצוות לא זמין כרגע, ויחזור מחר בשעה 09:00."),
        ("wed 08:30-12:00", False, "הצוות לא זמין כרגע, ויחזור ביום רביעי בשעה 08:30."),
        ("sun 09:00-11:00", False, "הצוות לא זמין כרגע, ויחזור ביום ראשון, 10.1, בשעה 09:00."),
        ("2027-01-03 closed", False, "הצוות לא זמין כרגע."),
    ],
)
def test_a_visitor_is_told_when_the_team_is_back(clock, visitor, configure, hours, is_in, text):
    configure(opening_hours=hours)

    team = visitor.http.get("/sandy/api/team").json()

    assert (team["is_in"], team["text"]) == (is_in, text)
