import pytest
from django.contrib.auth.models import Permission, User
from lxml import html

from sandy.admin.common.roles import CONTENT_TEAM, EDITORS
from sandy.insights.items import TOPICS
from sandy.models import Exchange, Read, Weights
from tests.support.editing import signed_in
from tests.support.ranked_topics import asked
from tests.support.shop import DELIVERY, WARRANTY

WRITE, MEND = "/admin/sandy/topicranking/", "/admin/sandy/articleranking/"
BY_HANDOFFS = {"visitors": 1, "growth": 0, "handoffs": 100, "down_votes": 0}


@pytest.fixture
def writer(db):
    return signed_in("writer", CONTENT_TEAM)


@pytest.fixture
def rivals(db):
    asked("insistent", "aaaaa")
    asked("broad", "abcd")


def found(response, path):
    return html.fromstring(response.text).xpath(path)


def titles(response):
    return found(response, '//div[@class="sandy-ranked"]//tbody/tr/th//bdi/text()')


@pytest.mark.parametrize("url", [WRITE, MEND])
def test_an_empty_site_says_that_there_is_nothing_to_rank(writer, url):
    assert "עדיין אין מה לדרג" in writer.get(url).text


def test_a_rows_bar_adds_up_to_its_score(writer, rivals):
    page = writer.get(WRITE)
    assert found(page, '//td[@class="sandy-score"]/text()') == ["75.0", "58.8"]
    assert found(page, "(//td/svg)[1]/rect/@width") == ["35.0", "16.0", "24.0", "0.0"]


def test_trying_weights_reorders_the_page_and_saves_nothing(writer, rivals):
    assert titles(writer.post(WRITE, BY_HANDOFFS, follow=True)) == ["insistent", "broad"]
    assert titles(writer.get(WRITE)) == ["broad", "insistent"]


def test_saved_weights_hold_for_everyone(writer, rivals):
    writer.post(f"{WRITE}save/", BY_HANDOFFS)
    assert TOPICS.weights() == BY_HANDOFFS
    assert titles(signed_in("colleague", CONTENT_TEAM).get(WRITE)) == ["insistent", "broad"]


def test_the_link_beside_a_flip_leads_to_the_new_first_place(writer, rivals):
    links = found(writer.get(WRITE), "//dd/a/@href")
    assert [titles(writer.get(link))[0] for link in links] == ["insistent"] * 3


@pytest.mark.parametrize("bad", ["0", "-1", "nan", "inf", "1001", "", "many", "9" * 5000], ids=lambda text: text[:5])
def test_bad_weights_get_an_error_beside_the_saved_ranking(writer, rivals, bad):
    weights = dict.fromkeys(BY_HANDOFFS, bad)
    for page in (writer.get(WRITE, weights), writer.post(WRITE, weights), writer.post(f"{WRITE}save/", weights)):
        assert found(page, '//ul[contains(@class, "errorlist")]')
        assert titles(page) == ["broad", "insistent"]
    assert not Weights.objects.exists()


def test_one_item_and_a_tie_are_called_what_they_are(writer):
    asked("fax", "a")
    assert "רק פריט אחד" in writer.get(WRITE).text
    asked("telex", "b")
    page = writer.get(WRITE)
    assert "תיקו" in page.text
    assert found(page, '//td[@class="sandy-place"]/text()') == ["1", "1"]


def test_a_title_stays_text(writer, rivals):
    asked("<img src=x>", "abcdefgh")
    page = writer.get(WRITE)
    assert titles(page)[0] == "<img src=x>"
    assert "<img src=x>" not in page.text


def test_articles_that_cannot_be_ranked_are_listed_with_their_reasons(writer, publish):
    publish(**WARRANTY)
    asked("fax", "a")
    Read.objects.create(exchange=Exchange.objects.get(), key=publish(**DELIVERY).key, characters=1)
    assert titles(writer.get(MEND)) == [DELIVERY["title"]]
    unknown_cost, unread = found(writer.get(MEND, {"cost_per_read_usd": 100}), "//details[summary][ul/li/a/bdi]")
    assert all(words in unknown_cost.text_content() for words in ("עלות לקריאה", DELIVERY["title"]))
    assert all(words in unread.text_content() for words in ("לא נקרא", WARRANTY["title"]))


def test_seeing_a_ranking_takes_its_kinds_permission_and_saving_takes_another(db):
    editor = signed_in("editor", EDITORS)
    assert [editor.get(url).status_code for url in (MEND, WRITE)] == [200, 403]
    assert "save/" not in editor.get(MEND).text
    assert editor.post(f"{MEND}save/").status_code == 403
    User.objects.get().user_permissions.add(Permission.objects.get(codename="change_weights"))
    assert editor.post(f"{WRITE}save/", BY_HANDOFFS).status_code == 403


def test_each_column_names_its_period(writer, rivals):
    periods = found(writer.get(WRITE), '//thead//*[contains(@class, "sandy-period")]/text()')
    assert periods == ["כל התקופה", "7 הימים האחרונים, פחות 7 הימים שלפניהם", "כל התקופה", "כל התקופה"]
