import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from sandy import knowledge
from sandy.admin.common.roles import CONTENT_TEAM, EDITORS
from sandy.core.retrieval import weak_summaries
from sandy.models import Entry, JobRecord
from sitecontent.models import Article
from tests.support.editing import fields_of, signed_in
from tests.support.shop import DELIVERY, QUESTION, WARRANTY
from tests.support.waiting import wait_until

PAGE = "/admin/sandy/entry/"


@pytest.fixture
def editor(publish, settings):
    settings.LANGUAGE_CODE = "en"
    publish(**DELIVERY)
    publish(**WARRANTY)
    return signed_in("editor", EDITORS)


def listed(client, **filters):
    return {entry.key for entry in client.get(PAGE, filters).context["cl"].result_list}


def ranked(question):
    return [hit.key for hit in knowledge.rank(knowledge.Query(question))]


def test_it_says_when_search_is_behind(editor, monkeypatch):
    behind = "have not reached the search yet"
    assert behind not in editor.get(PAGE).text
    monkeypatch.setattr(knowledge.entry_sync, "BATCH", 1)
    Article.objects.update(body="חדש")
    assert behind in editor.get(PAGE).text


def test_it_lists_what_is_published_with_the_size_of_the_index_against_its_limit(editor, publish, configure):
    publish("draft", title="טיוטה", body="עוד לא", published=False)
    tokens = knowledge.offer(knowledge.Query(""), 10_000).tokens

    assert listed(editor) == {DELIVERY["key"], WARRANTY["key"]}
    assert f"Articles: 2. Tokens: {tokens} of 10,000." in editor.get(PAGE).text
    configure(index_tokens=tokens - 1)
    assert "past its limit" in editor.get(PAGE).text


def test_weak_and_near_identical_summaries_are_found(editor, publish):
    publish("weak", title="החזרת מוצר פגום לחנות", summary="החזרת מוצר פגום לחנות.", body="מחזירים בסניף.")
    publish("twin", title="שליח", summary=f"{DELIVERY['summary']} בערך", body="שליח עד הבית.")

    assert listed(editor, summary="weak") == {"weak"}
    assert listed(editor, summary="twin") == {"twin", DELIVERY["key"]}


def test_summaries_that_share_a_template_are_not_all_compared_with_each_other(monkeypatch):
    compared, alike = [], weak_summaries._alike
    monkeypatch.setattr(weak_summaries, "_alike", lambda *pair: compared.append(pair) or alike(*pair))
    texts = {str(n): f"how to connect {n % 40} with {100 + n // 40}" for n in range(2000)}

    assert weak_summaries.twins(texts | {"copy": texts["1990"]}) == {"copy": "1990", "1990": "copy"}
    assert len(compared) < 50 * len(texts)


def test_a_hidden_article_stays_published_and_out_of_her_reach_until_it_is_let_back(editor):
    chosen = {"_selected_action": Entry.objects.get(key=DELIVERY["key"]).pk}

    editor.post(PAGE, chosen | {"action": "hide"})
    assert DELIVERY["key"] not in ranked(QUESTION)
    assert Article.objects.get(key=DELIVERY["key"]).published

    editor.post(PAGE, chosen | {"action": "unhide"})
    assert ranked(QUESTION)[0] == DELIVERY["key"]


def test_the_content_team_adds_a_phrasing_that_routes_a_question_but_cannot_hide(editor):
    writer, page = signed_in("writer", CONTENT_TEAM), f"{PAGE}{Entry.objects.get(key=WARRANTY['key']).pk}/change/"
    assert WARRANTY["key"] not in ranked("הטוסטר התקלקל")

    writer.post(page, fields_of(writer.get(page)) | {"phrasings-0-text": "הטוסטר התקלקל", "excluded": "on"})

    assert ranked("הטוסטר התקלקל")[0] == WARRANTY["key"]


def test_a_question_shows_the_ranking_and_the_passages_chosen_or_left_out(editor, publish, configure):
    filler = "".join(f"\n\n## נושא {n}\n\n{'טקסט ארוך על עניין אחר לגמרי. ' * 8}" for n in range(5))
    publish(**DELIVERY | {"body": DELIVERY["body"] + filler})
    configure(slice_chars=300)

    response = editor.get(f"{PAGE}search/", {"question": QUESTION})
    other = editor.get(f"{PAGE}search/", {"question": QUESTION, "key": WARRANTY["key"]})

    found = response.context["found"]
    best = max(found.reading.passages, key=lambda passage: passage.score)
    assert (found.hits[0].key, best.chosen, "3 ימי עסקים" in best.text) == (DELIVERY["key"], True, True)
    assert "left out" in response.text
    assert "may ask for one by its heading" in response.text
    assert all((passage.text in found.reading.text) == passage.chosen for passage in found.reading.passages[:3])
    assert other.context["found"].reading.article.key == WARRANTY["key"]


def test_a_question_that_matches_nothing_says_what_to_do(editor):
    assert "No article matches" in editor.get(f"{PAGE}search/", {"question": "zzzz"}).text


def test_a_rebuild_picks_up_a_change_that_sent_no_signal(editor):
    editor.get(PAGE)
    Article.objects.filter(key=WARRANTY["key"]).update(title="כותרת חדשה")

    editor.post(f"{PAGE}rebuild/")

    wait_until(JobRecord.objects.filter(name="rebuild_index", result="succeeded").exists)
    assert "כותרת חדשה" in editor.get(PAGE).text


def test_the_page_makes_no_more_queries_for_more_articles(editor, publish):
    counts = []
    for batch in (range(2), range(2, 12)):
        for number in batch:
            publish(f"more-{number}", title=f"מאמר {number}", body="אותו טקסט בכל המאמרים האלה.")
        editor.get(PAGE)  # catches the index up
        with CaptureQueriesContext(connection) as queries:
            editor.get(PAGE)
        counts.append(len(queries))

    assert counts[0] == counts[1]
