import pytest

from sandy.chat.answer_cache import key_for
from sandy.chat.values import Question
from sandy.models import Config, Exchange, Purpose
from sitecontent.models import Article
from tests.support.shop import ANSWER, DELIVERY, QUESTION, WARRANTY


@pytest.fixture(autouse=True)
def cache_on(shop, configure):
    configure(answer_cache=True)


def test_a_repeated_question_is_recorded_at_no_cost(chat, model):
    first = chat.ask(QUESTION)
    again = chat.ask("  תּוֹךְ כמה זמן  מגיע\nמשלוח !")

    assert again.done == first.done | {"handoff_question": "תּוֹךְ כמה זמן מגיע\nמשלוח !"} and again.streamed == ANSWER
    assert len(model.requests) == 2
    original, reuse = Exchange.objects.order_by("pk")
    assert (reuse.reused_from, reuse.cost, reuse.nearest_key) == (original, 0, DELIVERY["key"])


@pytest.mark.parametrize(
    "change",
    [
        lambda publish, configure: publish(DELIVERY["key"], body="משלוח מגיע בתוך 3 ימי עסקים, בערך."),
        lambda publish, configure: Article.objects.filter(key=DELIVERY["key"]).update(body="משלוח מגיע תוך 3 ימים."),
        lambda publish, configure: publish("guide:express", title="משלוח מהיר", body="מגיע היום."),
        lambda publish, configure: configure(instructions="עונים בקצרה."),
    ],
    ids=["edited", "edited with no signal", "another article", "settings"],
)
def test_a_change_makes_the_model_answer_afresh(chat, model, publish, configure, change):
    chat.ask(QUESTION)
    change(publish, configure)

    chat.ask(QUESTION)

    assert len(model.requests) == 4


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({"message": "משלוח של 1.5 קילו?"}, {"message": "משלוח של 15 קילו?"}),
        ({"message": QUESTION}, {"message": QUESTION, "page_url": WARRANTY["url"]}),
        ({"message": "מתי מגיע משלוח? 050-1234567"}, {"message": "מתי מגיע משלוח? 050-1234567"}),
    ],
    ids=["another number", "another page", "masked"],
)
def test_these_do_not_share_an_answer(chat, model, first, second):
    chat.ask(**first)
    chat.ask(**second)

    assert len(model.requests) == 4


def test_only_spacing_niqqud_and_one_closing_mark_may_differ():
    def key(text):
        return key_for(Question(text=text, config=Config(), purpose=Purpose.VISITOR), "version")

    alike = ["לא לבטל את המנוי", " לא  לבטל את\u00a0המנוי?", "לֹא לְבַטֵּל אֶת הַמָּנוּי.", "לא לבטל את המנוי !"]
    apart = [
        *("לא לבטל", "לא, לבטל", "לא. לבטל", "לא? לבטל", "לא! לבטל", "לא לבטל?!", "לא לבטל?!??!", "לא לבטל..."),
        *("לא לבטל,", "?לא לבטל", "לאלבטל", "לא־לבטל", "לא-לבטל", "לא ל\u200bבטל", "לא ל" + "\u05b0" * 9 + "בטל"),
        *("x != 5", "x = 5", "x = .5", "x = 5²", "x = 52", "X = 5", "Straße", "Strasse", "ש״ח", "שח", "é", "e"),
    ]
    assert len(set(map(key, alike))) == 1
    assert len(set(map(key, apart))) == len(apart)


def test_a_follow_up_is_not_an_opening_question(chat, model):
    chat.ask(QUESTION, chat.ask(QUESTION).token)

    assert len(model.requests) == 4


@pytest.mark.parametrize("voter", [0, 1], ids=["the first visitor", "a later one"])
def test_an_answer_that_was_voted_down_is_not_served_again(chat, model, voter):
    heard = [chat.ask(QUESTION), chat.ask(QUESTION)]
    chat.vote(heard[voter], helpful=False)

    chat.ask(QUESTION)

    assert len(model.requests) == 4


def test_a_fragment_is_neither_stored_nor_reused(chat, model):
    model.reads(DELIVERY["key"], "קטע שנקטע באמצע המשפט ו", breaks="error")
    broken = chat.ask(QUESTION)
    model.reads(DELIVERY["key"], ANSWER)

    again = chat.ask(QUESTION)

    assert "קטע שנקטע" in broken.streamed
    assert broken.done["outcome"] == "quoted"
    assert "נקטע" not in broken.done["text"] + chat.transcript(broken.token)[-1]["text"]
    assert again.done["text"] == ANSWER


def test_an_answer_that_links_a_page_it_did_not_read_is_not_reused(chat, model):
    model.reads(DELIVERY["key"], f"{ANSWER} [אחריות]({WARRANTY['url']})")

    chat.ask(QUESTION)

    assert Exchange.objects.get().cache_key == ""
