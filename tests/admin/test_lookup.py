import pytest
from lxml import html

from sandy import knowledge
from sandy.admin.common.roles import CONTENT_TEAM
from sandy.models import Phrasing
from tests.support.editing import signed_in
from tests.support.shop import DELIVERY, WARRANTY

LOOKUP, ADD = "/admin/sandy/entry/search/", "/admin/sandy/entry/phrasing/"
PICKUP = "מגיעים למחסן בחולון בשעות הבוקר."


@pytest.fixture
def writer(publish, configure):
    filler = "".join(f"## נושא {n}\n\n{'טקסט ארוך על חבילה ועל עניין אחר. ' * 5}\n\n" for n in range(5))
    publish(**DELIVERY | {"body": f"שולחים **לכל הארץ**. <i>נטוי</i>\n\n{filler}## *איסוף* עצמי\n\n{PICKUP}"})
    publish(**WARRANTY)
    configure(slice_chars=500)
    return signed_in("writer", CONTENT_TEAM)


def page_of(client, question, **more):
    return html.fromstring(client.get(LOOKUP, {"question": question, **more}).text)


def test_it_names_the_words_that_matched_as_they_were_typed_and_shows_no_markdown(writer):
    page = page_of(writer, "יש מחסנים בחולון, או זברה?")

    in_article = page.xpath('//tr[@class="selected"]//bdi/text()')
    by_passage = [each.xpath('.//bdi[@class="sandy-tag good"]/text()') for each in page.find_class("sandy-scored")]
    assert in_article == by_passage[-1] == ["מחסנים", "בחולון"]
    assert not any(by_passage[:-1])
    (opening, *_) = page.find_class("sandy-passage-text")
    assert (opening.xpath(".//strong/text()"), opening.xpath(".//i")) == (["לכל הארץ"], [])


def test_an_article_that_search_missed_is_found_by_title_and_given_the_phrasing_once(writer):
    question = "zzzz qqqq"
    (link,) = page_of(writer, question, title=WARRANTY["title"][:4]).xpath('//*[@class="sandy-lookup"]//a/@href')
    (form,) = html.fromstring(writer.get(LOOKUP + link).text).xpath('//form[@id="add-phrasing"]')

    for _ in range(2):
        page = writer.post(form.action, dict(form.form_values()), follow=True)

    assert page.context["found"].hits[0].key == WARRANTY["key"]
    assert Phrasing.objects.count() == 1


def test_a_phrasing_of_a_section_gets_that_section_read(writer):
    question = "אפשר לקפוץ לקחת חבילה לבד"

    def read():
        return knowledge.read(knowledge.Query(question), DELIVERY["key"], slice_chars=500).text

    assert PICKUP not in read()
    section = page_of(writer, question, key=DELIVERY["key"]).xpath('//button[@name="section"]/@value')[-1]

    writer.post(ADD, {"question": question, "key": DELIVERY["key"], "section": section})

    assert PICKUP in read()
    assert PICKUP in knowledge.quotes(knowledge.Query(question))[0].text


@pytest.mark.parametrize("wrong", [{"question": "א" * 301}, {"question": " "}, {"key": "gone"}, {"key": "\0"}])
def test_a_phrasing_that_cannot_be_kept_gets_an_error(writer, wrong):
    page = writer.post(ADD, {"question": "שאלה", "key": DELIVERY["key"]} | wrong, follow=True)
    assert ([each.level_tag for each in page.context["messages"]], Phrasing.objects.count()) == (["error"], 0)
