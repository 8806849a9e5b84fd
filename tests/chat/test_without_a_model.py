import pytest

from sandy.chat.demo_model import NOTICE
from sandy.models import Config, Exchange, LedgerEntry
from sitecontent.sample import SUGGESTED_QUESTIONS, load_sample


@pytest.fixture(autouse=True)
def sample_site(transactional_db):
    load_sample()


def test_with_no_key_the_answer_is_a_marked_quote_at_no_cost(chat):
    done = chat.ask("עד מתי אפשר לבטל קמפיין מתוזמן?").done

    assert done["outcome"] == "quoted"
    assert done["text"].startswith(Config.load().reply_quoted)
    assert any(line.startswith("> ") and "חמש דקות" in line for line in done["text"].split("\n"))
    assert done["sources"][0]["url"].startswith(f"{chat.url}/articles/")
    assert not LedgerEntry.objects.exists()


def test_a_vendors_own_variable_is_no_key(chat, monkeypatch, sandy_settings):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "dummy")
    monkeypatch.setenv("ANTHROPIC_BASE_URL", chat.url)
    sandy_settings()

    chat.ask("כמה עולה הודעה?")

    assert Exchange.objects.get().reason == "no_key"


def test_greetings_get_the_editors_reply_and_nonsense_the_hand_off(chat, configure):
    configure(inbox=True)
    config = Config.load()
    expected = {"שלום!": config.reply_greeting, "תודה רבה": config.reply_thanks, "פלגזץ קרמבל": config.reply_unanswered}

    assert {question: chat.ask(question).done["text"] for question in expected} == expected


@pytest.mark.parametrize("model_id", ["claude-haiku-4-5", "demo"])
def test_every_suggested_question_is_answered(chat, configure, model_id):
    configure(model=model_id)

    assert all(chat.ask(question).done["sources"] for question in SUGGESTED_QUESTIONS)


@pytest.mark.parametrize("model_id", ["claude-haiku-4-5", "demo"])
def test_a_follow_up_keeps_the_topic_and_a_cake_recipe_does_not(chat, configure, model_id):
    configure(model=model_id)
    token = chat.ask("איך שולחים הודעת SMS?").token

    price = chat.ask("וכמה זה עולה?", token).done
    cake = chat.ask("אפשר מתכון לעוגת שוקולד?", token).done

    assert "0.09" in price["text"]
    assert (cake["outcome"], cake["sources"]) == ("unanswered", [])


def test_the_demo_model_drives_the_real_loop_and_says_what_it_is(chat, configure):
    configure(model="demo", hourly_cap_usd=0)

    done = chat.ask("עד מתי אפשר לבטל קמפיין מתוזמן?").done

    assert done["outcome"] == "answered" and "חמש דקות" in done["text"] and done["text"].endswith(NOTICE)
    assert [step["kind"] for step in Exchange.objects.get().trace["steps"]] == ["call", "tool", "call"]
    assert list(LedgerEntry.objects.values_list("cost", flat=True)) == [0, 0]


def test_with_prices_off_a_quote_names_none_but_keeps_a_fine(chat, configure):
    configure(pricing_answers=False, pricing_url="https://shop.example/prices")

    price = chat.ask("כמה עולה הודעת SMS?").done
    fine = chat.ask("מה הקנס על שליחת ספאם?").done

    assert "0.09" not in price["text"] and "₪" not in price["text"]
    assert price["text"].endswith(Config.load().reply_pricing)
    assert price["sources"][-1]["url"] == "https://shop.example/prices"
    assert "226,000" in fine["text"]


@pytest.mark.parametrize("model_id", ["claude-haiku-4-5", "demo"])
def test_everyday_questions_get_their_answering_line(chat, configure, model_id):
    configure(model=model_id, rate_limits=[])
    expected = {
        "מה הטלפון שלכם?": "03-555-0100",
        "אתם פתוחים בשישי?": "12:30",
        "אפשר לנסות בחינם?": "100 הודעות",
        "איך מוחקים את החשבון?": "סגירת החשבון",
        "איך שולחים הודעה?": "אישור ושליחה",
        "איך שולחים הודעה ראשונה?": "הודעה חדשה",
        "איך מתזמנים הודעה למחר?": "תזמון",
        "מה ההבדל בין המסלולים?": "| עסקי |",
        "thl ncykho nbuh": "ביטול המנוי",
    }

    assert [question for question, line in expected.items() if line not in chat.ask(question).done["text"]] == []


def test_the_sample_answers_in_a_visitors_own_words_with_no_key(chat):
    expected = {
        "ההודעות שלי לא מגיעות ללקוחות, מה עושים?": "מוודאים שהמספר נכון",
        "אפשר לנסות בלי לשלם?": "100 הודעות",
        "לקוח ביקש שאפסיק לשלוח לו": "הוספת מספר",
    }

    assert [question for question, line in expected.items() if line not in chat.ask(question).done["text"]] == []


def test_a_message_with_no_subject_gets_no_quote(chat):
    assert chat.ask("זה לא עובד").done["outcome"] == "unanswered"
    assert chat.ask("אוקיי").done["outcome"] == "small_talk"
