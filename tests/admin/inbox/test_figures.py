"""What the dashboard and the transcripts say of requests for a person."""

from datetime import timedelta

import pytest
from django.contrib.auth.models import Group
from django.utils import timezone

from sandy.admin.common.roles import OPERATORS
from sandy.conversations.erasure import erase_conversation
from sandy.inbox import staff_actions
from sandy.models import Conversation
from tests.support.help_desk import requested, thread_url
from tests.support.traffic import asked


@pytest.fixture(autouse=True)
def in_english(settings):
    settings.LANGUAGE_CODE = "en"


def panels(operator, query=""):
    return operator.get(f"/admin/sandy/dashboard/{query}").context["panels"]


def behind(operator, figure):
    return {row.pk for row in operator.get(figure.url).context["cl"].queryset}


def ended(*exchanges, **fields):
    conversation = Conversation.objects.create(**fields)
    for each in exchanges:
        asked(conversation=conversation, asked_at=timezone.now() - timedelta(hours=1), **each)
    return conversation


def test_the_time_to_a_first_reply_stands_beside_those_that_had_none(operator, dana):
    replied = [requested(minutes_ago=minutes).pk for minutes in (2, 10, 300)]
    for pk in replied:
        staff_actions.reply(pk, dana.who, "שלום")
    waiting, dropped, erased = requested(minutes_ago=180), requested(), requested()
    staff_actions.close(dropped.pk, dana.who)
    erase_conversation(erased.conversation)
    requested(minutes_ago=60 * 24 * 40)

    requests, time, unanswered, _needless = panels(operator).person_tiles()

    assert (requests.value, requests.note) == ("6", "Closed with no reply in the chat: 2")
    assert (time.value, time.note) == ("10 min", "3 of 6 had a reply")
    assert (unanswered.value, unanswered.note) == ("1", "The longest wait: 3 h")
    assert len(behind(operator, requests)) == 6
    assert (behind(operator, time), behind(operator, unanswered)) == (set(replied), {waiting.pk})
    assert "Time to the first reply" in operator.get("/admin/sandy/dashboard/").text


def test_a_request_that_was_closed_does_not_wait_again_with_the_next_one(operator, dana):
    thread = requested(minutes_ago=600)
    staff_actions.close(thread.pk, dana.who)
    requested(conversation=thread.conversation)

    people = panels(operator).people

    assert (people.requests, people.closed_unanswered) == (2, 1) and max(people.waiting_seconds) < 600 * 60


def test_only_an_ended_conversation_with_a_whole_answer_and_no_sign_of_need_needed_nobody(operator):
    answered, thanks = {}, {"outcome": "small_talk", "reason": "thanks"}
    helped = ended({"outcome": "clarify"}, answered, thanks)
    signs = [{"outcome": "unanswered"}, {"outcome": "quoted"}, {"partial": True}, {"helpful": False}]
    for sign in [*signs, *({"outcome": "small_talk", "reason": reason} for reason in ("human", "sensitive"))]:
        ended(answered, sign)
    ended({"outcome": "clarify"})
    ended(answered, reply_asked_at=timezone.now())
    requested(conversation=ended(answered))
    # These are in neither figure.
    ended(thanks), ended(answered, purpose="playground"), asked(conversation=ended(answered))

    tile = panels(operator).person_tiles()[-1]

    assert (tile.value, tile.note, behind(operator, tile)) == ("10%", "1 of 10", {helped.pk})


def test_sample_traffic_can_be_left_out(operator):
    ended({}, purpose="sample")

    assert [panels(operator, query).person_tiles()[-1].value for query in ("", "?by=visitor")] == ["100%", "—"]


def test_a_request_for_a_person_is_not_small_talk(operator):
    greeting, person = (asked(outcome="small_talk", reason=reason) for reason in ("greeting", "human"))

    bars = panels(operator).charts()[2].marks()

    assert [(bar.text, behind(operator, bar)) for bar in bars] == [("1", {greeting.pk}), ("1", {person.pk})]
    transcript = operator.get(f"/admin/sandy/conversation/{person.conversation_id}/change/").text
    assert "asked for a person" in transcript and "fixed reply" not in transcript


def test_a_transcript_says_that_it_went_to_the_inbox_and_links_there_for_support_alone(operator, dana):
    thread = requested("מילים לצוות")
    url = f"/admin/sandy/conversation/{thread.pk}/change/"
    dana.user.groups.add(Group.objects.get(name=OPERATORS))

    page, listed = operator.get(url).text, operator.get("/admin/sandy/conversation/").text

    assert "went to the inbox" in page and "with no question to Sandy" in listed
    assert [each for each in (thread_url(thread), "2345678", "נועה", "מילים לצוות") if each in page + listed] == []
    assert thread_url(thread) in dana.get(url).text
