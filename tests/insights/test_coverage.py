import pytest
from django.urls import reverse

from sandy import knowledge
from sandy.admin.common.roles import CONTENT_TEAM
from sandy.conversations import erasure, feedback
from sandy.insights.feed import closing, curation, digest, filling, proposals
from sandy.models import Entry, Phrasing, Topic
from sitecontent.models import Article
from tests.support.editing import signed_in
from tests.support.shop import DELIVERY

from .examples import FAX, GUIDE, WHATSAPP, WHATSAPP_TOO, topic_of


def proposed():
    filling.fill_feed()
    return list(proposals.waiting_proposals().values_list("topic", "entry__key"))


@pytest.fixture
def topic(publish, ask):
    publish(**DELIVERY)
    filling.fill_feed()
    ask(FAX)
    return topic_of(ask(WHATSAPP))


def test_publishing_proposes_only_the_topics_that_the_article_covers(topic, publish):
    publish("whatsapp", **GUIDE, published=False)
    assert proposed() == []
    publish("whatsapp", published=True)
    assert proposed() == [(topic.pk, "whatsapp")]


def test_a_rejected_article_is_not_proposed_again_after_an_edit(topic, publish):
    publish("whatsapp", **GUIDE)
    assert proposed()
    proposals.reject(topic.pk, Entry.objects.get(key="whatsapp").pk)
    publish("whatsapp", summary="לשלוח וואטסאפ")
    assert proposed() == []


def test_confirmed_phrasings_route_the_next_visitor_and_outlive_erasure(topic, ask, team):
    exchange = ask("איפה החבילה של דנה")
    topic, entry = topic_of(exchange), Entry.objects.get()
    assert not knowledge.quotes(knowledge.Query("איפה החבילה"))
    reviewed = {"entry": entry.pk, "title": "מעקב", "phrasings": "איפה החבילה\r\n\r\nאיפה החבילה?"}
    team.post(reverse("admin:sandy_topic_cover", args=[topic.pk]), reviewed)
    erasure.erase_conversation(exchange.conversation)
    assert list(Phrasing.objects.values_list("text", flat=True)) == ["איפה החבילה"]
    assert knowledge.rank(knowledge.Query("איפה החבילה"))[0].key == DELIVERY["key"]
    assert (topic_of(exchange).status, topic_of(exchange).title) == ("covered", "מעקב")


def test_an_article_unpublished_meanwhile_cannot_be_confirmed(topic):
    Article.objects.update(published=False)
    with pytest.raises(curation.StaleTopic):
        closing.confirm(topic.pk, Entry.objects.get(), [WHATSAPP], "כותרת")


def test_a_covered_topic_reopens_only_when_it_goes_unanswered_afterwards(ask):
    topic = topic_of(ask(WHATSAPP))
    closing.set_status([topic.pk], "covered")
    ask(WHATSAPP, "answered"), ask(WHATSAPP, days_ago=1)
    assert Topic.objects.get().status == "covered"
    ask(WHATSAPP_TOO)
    assert Topic.objects.get().status == "new" and Topic.objects.get().reopened_at


@pytest.fixture
def covered(topic):
    closing.confirm(topic.pk, Entry.objects.get(), [], "וואטסאפ")
    return Topic.objects.filter(pk=topic.pk)


@pytest.mark.parametrize("how", ["unpublished", "deleted", "hidden"])
def test_a_covered_topic_reopens_when_its_article_goes_and_staff_can_still_close_it(covered, publish, how):
    writer, url = signed_in("writer", CONTENT_TEAM), reverse("admin:sandy_topic_change", args=[covered.get().pk])
    if how == "unpublished":
        publish(DELIVERY["key"], published=False)
    elif how == "deleted":
        Article.objects.get().delete()
    else:
        knowledge.set_excluded([DELIVERY["key"]], True)

    assert "כבר לא מפורסם" in writer.get(url).text
    assert covered.get().status == "new"
    closing.set_status([covered.get().pk], "covered")
    filling.fill_feed()
    assert covered.get().status == "covered"


@pytest.mark.parametrize(("days_ago", "status"), [(0, "new"), (1, "covered")])
def test_a_vote_against_an_answer_given_since_the_covering_reopens_the_topic(covered, ask, days_ago, status):
    feedback.vote(ask(WHATSAPP, "answered", days_ago=days_ago), helpful=False, comment="")
    filling.fill_feed()
    assert covered.get().status == status


def test_a_vote_that_comes_before_the_question_is_placed_reopens_it_too(covered, ask):
    ask(WHATSAPP, "answered", helpful=False)
    assert covered.get().status == "new"


@pytest.mark.parametrize(("outcome", "status"), [("unanswered", "new"), ("answered", "covered")])
def test_only_an_open_gap_reopens_the_covered_topic_that_it_is_merged_with(covered, ask, outcome, status):
    merged = curation.merge([covered.get().pk, topic_of(ask("שעות פתיחה", outcome)).pk])
    assert (merged.status, merged.covered_by.key) == (status, DELIVERY["key"])


def test_search_finds_a_topic_by_a_question_that_its_title_does_not_hold(ask):
    topic = topic_of(ask(FAX))
    ask(FAX), ask(WHATSAPP)
    curation.rename(topic.pk, "מכשירים ישנים")
    writer = signed_in("writer", CONTENT_TEAM)
    for words in ("פקס", "מכשירים"):
        page = writer.get(reverse("admin:sandy_topic_changelist"), {"q": words, "show": "gaps"})
        assert list(page.context["cl"].result_list) == [topic]


def test_the_digest_names_top_gaps_to_each_team_member_with_an_address(ask, staff, mailoutbox):
    staff("change_topic", email="team@site.example"), staff("change_topic")
    staff("change_topic", email="left@site.example", is_active=False)
    staff(email="root@site.example", is_superuser=True)
    ask(FAX), ask(WHATSAPP), ask(WHATSAPP), ask("שעות פתיחה", "answered")
    digest.send_digest()
    (mail,) = mailoutbox
    assert mail.to == ["team@site.example"]
    assert mail.body.index(WHATSAPP) < mail.body.index(FAX) and "שעות פתיחה" not in mail.body


def test_a_week_without_gaps_sends_no_digest(ask, staff, mailoutbox):
    staff("change_topic", email="team@site.example")
    ask(FAX, days_ago=10), ask("שעות פתיחה", "answered")
    curation.set_dismissed([topic_of(ask(WHATSAPP)).pk], True)
    digest.send_digest()
    assert mailoutbox == []


def test_sample_traffic_sends_no_digest(ask, staff, mailoutbox):
    staff("change_topic", email="team@site.example")
    ask(FAX, purpose="sample")
    digest.send_digest()
    assert mailoutbox == []


def test_sample_traffic_reopens_no_covered_topic(ask):
    closing.set_status([topic_of(ask(WHATSAPP)).pk], "covered")
    ask(WHATSAPP, purpose="sample")
    assert Topic.objects.get().status == "covered"
