import pytest

from sitecontent.importing import run_import
from sitecontent.importing.formats.pdf import read_pdf
from sitecontent.models import Article
from tests.sitecontent.pdf.reading import SAMPLES
from tests.support.model_server import strings_in

URL = "https://alma.example/files/terms.pdf"
FEE = "מה דמי הביטול של עסקה?"
PAGES = {
    "אפשר לשלם בכרטיס אשראי או בהעברה בנקאית?": 1,
    FEE: 2,
    "כמה עולה שליח עד הבית?": 2,
    "מתי מתקיימת סדנת הכנת אספרסו?": 3,
}


@pytest.fixture(scope="module")
def drafts():
    return read_pdf((SAMPLES / "chromium.pdf").read_bytes(), "terms.pdf", URL)


@pytest.fixture
def terms(configure, drafts):
    run_import(drafts)
    return Article.objects.get()


def links(heard):
    return [source["url"] for source in heard.done["sources"]]


def test_a_quote_links_to_its_page(server, terms):
    for question, page in PAGES.items():
        heard = server.ask(question)
        assert links(heard) == [f"{URL}#page={page}"], question
        assert "#page" not in heard.done["text"]


def test_a_models_answer_links_to_the_page_that_it_drew_on(server, terms, model, configure):
    configure(model=model.model_id)
    answers = {"לא כדאי להקפיא קפה טחון, בגלל הלחות.": 3, "משלמים 5% מהמחיר או 100 ₪, הנמוך מביניהם.": 2}
    for answer, page in answers.items():
        model.reads(terms.key, answer)
        assert links(server.ask("יש לי שאלה על התקנון")) == [f"{URL}#page={page}"]
    assert "#page" not in strings_in(model.requests)


def test_the_page_is_found_when_prices_are_withheld(chat, terms, configure):
    configure(pricing_answers=False)
    assert links(chat.ask("תוך כמה זמן מגיע שליח עד הבית?"))[0] == f"{URL}#page=2"


def test_a_table_over_two_pages_links_to_the_page_of_the_row(chat, publish):
    body = "| [](#page=4)משקה | נפח |\n| --- | --- |\n| אספרסו | 30 |\n| [](#page=5)קפוצ'ינו | 180 |"
    publish("menu", title="נפח המשקאות", body=body, url=URL)
    assert links(chat.ask("מה הנפח של קפוצ'ינו?")) == [f"{URL}#page=5"]


def test_an_upload_with_no_address_links_to_the_sites_own_page(chat, terms, publish):
    publish(terms.key, url="")
    assert links(chat.ask(FEE)) == [chat.url + terms.get_absolute_url()]
