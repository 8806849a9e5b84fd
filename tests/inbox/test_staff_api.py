from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

from django.db import connections

from sandy.inbox.staff_actions import close_idle_threads
from sandy.models import InboxMessage
from tests.support.model_server import strings_in
from tests.support.shop import ANSWER, DELIVERY, QUESTION

from .people import PHONE, Staff, Visitor

Kind = InboxMessage.Kind


def test_reading_and_acting_each_take_their_permission(waiting, client):
    nobody, reader = Staff("nobody", may=()), Staff("reader", may=["view"])

    assert client.get("/sandy/api/inbox").status_code == 401
    assert nobody.http.get(f"/sandy/api/inbox/{waiting.thread_id}").status_code == 403
    assert reader.lists()["count"] == 1
    actions = ("messages", "notes", "claim", "release", "close")
    assert {reader.does(action, waiting, text="שלום").status_code for action in actions} == {403}


def test_the_longest_wait_is_first_and_a_reply_ends_the_wait(clock, noa):
    first, second, third = visitors = [Visitor() for _ in range(3)]
    for each in visitors:
        each.asks_for_a_person(phone=PHONE, message="שאלה")
        clock.advance(minutes=1)
    second.says("שלום")
    noa.replies(first)

    def listed(**filters):
        return [each["id"] for each in noa.lists(**filters)["results"]]

    assert listed() == [second.thread_id, third.thread_id, first.thread_id]
    assert listed(state="with_person") == [first.thread_id]
    assert set(listed(changed_since=clock.now.isoformat())) == {first.thread_id, second.thread_id}
    assert list(noa.lists(state="bot")) == ["state"]


def test_a_thread_has_what_sandy_answered_and_from_which_page_but_no_token(shop, visitor, noa):
    visitor.says(QUESTION)
    visitor.asks_for_a_person(phone=PHONE)

    thread = noa.reads(visitor)

    question, answer, requested = thread["messages"]
    assert (question["text"], answer["text"], requested["event"]) == (QUESTION, ANSWER, "requested")
    assert answer["sources"][0]["title"] == DELIVERY["title"]
    assert visitor.token not in strings_in([thread, noa.lists()])


def test_of_two_who_reply_at_once_one_is_stopped_and_told_who_has_it(waiting, noa, omer):
    def reply(staff):
        try:
            return staff.replies(waiting)
        finally:
            connections.close_all()

    with ThreadPoolExecutor(2) as pool:
        sent, stopped = sorted(pool.map(reply, [noa, omer]), key=lambda response: response.status_code)

    assert (sent.status_code, stopped.status_code, stopped.json()["error"]) == (201, 409, "taken")
    assert ("נועה" if sent.json()["author"] == "noa.l" else "omer") in stopped.json()["detail"]
    assert InboxMessage.objects.filter(kind=Kind.STAFF).count() == 1


def test_a_reply_written_before_a_colleagues_is_stopped_even_once_that_colleague_has_closed(waiting, noa, omer):
    on_screen = omer.reads(waiting)["messages"][-1]["id"]
    noa.replies(waiting)
    noa.does("close", waiting)

    assert omer.replies(waiting, after=on_screen).json()["error"] == "moved_on"
    assert omer.replies(waiting, after=omer.reads(waiting)["messages"][-1]["id"]).status_code == 201
    assert waiting.sees()["state"] == "with_person"


def test_a_request_is_not_closed_over_a_message_that_nobody_has_read(waiting, noa):
    on_screen = noa.replies(waiting).json()["id"]
    waiting.says("רגע, זה עדיין לא עובד")

    assert noa.does("close", waiting, after=on_screen).status_code == 409
    assert [noa.does("close", waiting).json()["state"] for _ in range(2)] == ["closed", "closed"]
    assert InboxMessage.objects.filter(kind=Kind.CLOSED).count() == 1


def test_a_message_that_crossed_a_reply_still_waits_for_one(waiting, noa):
    on_screen = noa.replies(waiting).json()["id"]
    waiting.says("ועוד משהו")

    crossing = noa.replies(waiting, after=on_screen).json()["id"]
    assert noa.reads(waiting)["waiting_since"]
    noa.replies(waiting, after=crossing)
    assert noa.reads(waiting)["waiting_since"] is None


def test_a_claim_keeps_colleagues_out_and_leaves_sandy_answering(waiting, noa, omer):
    assert noa.does("claim", waiting).json()["assignee"] == "noa.l"
    assert waiting.says("שלום").done["outcome"] == "small_talk"
    assert omer.does("claim", waiting).status_code == 409
    assert omer.does("release", waiting).json()["assignee"] == "noa.l"
    assert noa.does("release", waiting).json()["assignee"] is None
    assert omer.replies(waiting, name="עומר").json()["name"] == "עומר"


def test_a_repeat_sends_once_and_the_first_reply_is_timed(clock, waiting, noa):
    request_id = str(uuid4())
    clock.advance(minutes=7)
    sent = {noa.replies(waiting, request_id=request_id).json()["id"] for _ in range(2)}
    clock.advance(minutes=1)
    noa.replies(waiting)

    request = InboxMessage.objects.get(kind=Kind.REQUESTED)
    assert (len(sent), (request.first_reply_at - request.at).seconds) == (1, 7 * 60)


def test_a_reply_that_cannot_be_used_is_refused(waiting, noa):
    bodies = [{}, {"text": " "}, {"text": "א" * 4001}, {"text": ["a"]}, {"text": "a\0"}, {"text": "\ud800"}]
    bodies += [{"text": "a", "after": "7"}, {"text": "a", "request_id": "x"}]

    assert {noa.does("messages", waiting, **body).status_code for body in bodies} == {400}
    assert noa.does("messages", waiting, text="a" * 70_000).status_code == 413
    assert noa.http.post("/sandy/api/inbox/987654/close").status_code == 404
    assert waiting.sees()["state"] == "waiting"


def test_a_forgotten_thread_goes_back_to_sandy_and_one_that_waits_stays(clock, noa):
    answered, wrote_again, unanswered = visitors = [Visitor() for _ in range(3)]
    for each in visitors:
        each.asks_for_a_person(phone=PHONE, message="שאלה")
    noa.replies(answered)
    noa.replies(wrote_again)
    wrote_again.says("ומה עכשיו?")
    clock.advance(days=3, seconds=1)

    close_idle_threads()

    assert [each.sees()["state"] for each in (answered, wrote_again, unanswered)] == [
        "closed",
        "with_person",
        "waiting",
    ]
