"""The search index follows every write, and mends itself."""

import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import call_command
from django.db import connection, transaction
from django.utils import timezone

from sandy_text import hebrew
from sitecontent.importing.pipeline import run_import
from sitecontent.models import Article, SearchEntry, SearchState, SearchTerm
from sitecontent.search import following_writes, postings, terms
from sitecontent.search.finding import search
from sitecontent.writing import write_articles
from tests.support.waiting import wait_until

MENDING = "החיפוש מתעדכן"


@pytest.fixture
def article(db):
    Article.objects.create(key="other", title="אחריות", body="תוכן משותף")
    return Article.objects.create(key="a", title="משלוחים", body="תוכן משותף")


def found(query):
    """What the index itself holds, whatever the articles' rows say."""
    return search(query).ids


def whole_index():
    return postings.read([bytes(term) for term in SearchTerm.rows.values_list("term", flat=True)])


def reindex():
    call_command("content_reindex", stdout=(output := StringIO()))
    return output.getvalue()


def assert_as_if_built_afresh():
    before = whole_index()
    reindex()
    assert before == whole_index()


def run_sql(sql):
    with connection.cursor() as cursor:
        cursor.execute(sql)


def retitled(article):
    article.title = "החזרות"
    return article


RETITLING = {
    "save": lambda article: retitled(article).save(),
    "save some fields": lambda article: retitled(article).save(update_fields=["title"]),
    "update": lambda article: Article.objects.filter(title="משלוחים").update(title="החזרות"),
    "bulk_update": lambda article: Article.objects.bulk_update([retitled(article)], ["title"]),
    "update_or_create": lambda article: Article.objects.update_or_create(key="a", defaults={"title": "החזרות"}),
    "write_articles": lambda article: write_articles([{"key": "a", "title": "החזרות"}]),
}
REMOVING = {
    "delete": lambda article: article.delete(),
    "delete many": lambda article: Article.objects.filter(key="a").delete(),
    "update": lambda article: Article.objects.published().filter(key="a").update(published=False),
    "write a draft": lambda article: write_articles([{"key": "a", "published": False}]),
    "write a deletion": lambda article: write_articles([{"key": "a", "delete": True}]),
}


@pytest.mark.parametrize("way", RETITLING)
def test_a_change_is_followed(article, way):
    RETITLING[way](article)
    assert (found("משלוחים"), found("החזרות")) == ([], [article.pk])
    assert_as_if_built_afresh()


@pytest.mark.parametrize("way", REMOVING)
def test_what_is_removed_leaves_nothing(article, way):
    REMOVING[way](article)
    assert (found("משלוחים"), search("משותף").total, SearchEntry.rows.count()) == ([], 1, 1)
    assert_as_if_built_afresh()


def test_a_draft_is_found_once_published(db):
    [draft] = Article.objects.bulk_create([Article(key="a", slug="a", title="משלוחים", body="תוכן", published=False)])
    assert found("משלוחים") == []
    Article.objects.update(published=True)
    assert found("משלוחים") == [draft.pk]


def test_the_manager_still_cannot_delete_everything():
    assert not hasattr(Article.objects, "delete")


def test_the_admin_and_an_import_are_followed(admin_client, tmp_path):
    admin_client.post(
        "/admin/sitecontent/article/add/", {"title": "משלוחים", "body": "תוכן", "kind": "guide", "published": "on"}
    )
    (tmp_path / "a.md").write_text("# החזרות\n\nתוכן", encoding="utf-8")
    call_command("content_import", str(tmp_path / "a.md"), stdout=StringIO(), stderr=StringIO())
    assert [found(title) for title in ("משלוחים", "החזרות")] == [[each.pk] for each in Article.objects.order_by("pk")]


def test_a_write_that_is_rolled_back_leaves_the_index_as_it_was(article):
    before = whole_index()
    with transaction.atomic():
        retitled(article).save()
        assert found("החזרות") == [article.pk]
        transaction.set_rollback(True)
    assert whole_index() == before


def wait_for_late_indexing():
    wait_until(lambda: not any(thread.name.startswith("sitecontent.") for thread in threading.enumerate()))


def test_writers_at_once_lose_nothing(transactional_db):
    def write(number):
        try:
            Article.objects.create(key=f"k{number}", title=f"מאמר {number}", body="ישן")
            Article.objects.filter(key=f"k{number}").update(body="משותף")
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(write, range(16)))
    wait_for_late_indexing()
    assert (search("משותף").total, found("ישן")) == (16, [])


@pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite's writers take turns")
def test_a_save_does_not_wait_for_a_long_write_and_is_indexed_after_it(transactional_db):
    def save():
        try:
            return Article.objects.create(key="quick", title="החזרות", body="מהיר").pk
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as pool, transaction.atomic():
        Article.objects.create(key="slow", title="משלוחים", body="איטי")
        quick = pool.submit(save).result(timeout=60)
    wait_for_late_indexing()
    assert found("החזרות") == [quick]


@pytest.mark.parametrize("finish", ["a search", "an import"])
def test_a_save_whose_process_died_before_its_turn_is_indexed(transactional_db, client, article, monkeypatch, finish):
    with monkeypatch.context() as dying:
        dying.setattr(following_writes, "take_index_if_free", lambda: False)
        dying.setattr(following_writes, "start_task", lambda *_, **__: None)
        Article.objects.filter(key="a").update(title="החזרות")
    assert found("החזרות") == []
    if finish == "a search":
        assert MENDING in client.get("/search/", {"q": "החזרות"}).text
        wait_for_late_indexing()
    else:
        run_import([])
    assert found("החזרות") == [article.pk]
    assert MENDING not in client.get("/search/", {"q": "החזרות"}).text


@pytest.mark.parametrize("sql", ["UPDATE sitecontent_article SET published = false", "DELETE FROM sitecontent_article"])
def test_what_sql_withdraws_is_neither_shown_nor_counted(client, article, sql):
    run_sql(f"{sql} WHERE key = 'a'")
    page = client.get("/search/", {"q": "משותף"})
    assert ([each.key for each in page.context["page"]], page.context["total"]) == (["other"], 1)


def test_migrate_catches_up_with_sql(transactional_db, article):
    run_sql("UPDATE sitecontent_article SET title = 'החזרות' WHERE key = 'a'")
    run_sql("DELETE FROM sitecontent_article WHERE key = 'other'")
    call_command("migrate", verbosity=0)
    assert (found("החזרות"), found("משלוחים"), found("אחריות")) == ([article.pk], [], [])


def test_the_command_builds_a_damaged_index_afresh(article):
    SearchTerm.rows.all().delete()
    assert reindex() == "Indexed 2 published articles.\n"
    assert found("משלוחים") == [article.pk]


@pytest.mark.parametrize("options", [[], ["--all"]])
def test_a_dump_holds_no_index_and_loading_it_indexes(article, tmp_path, options):
    dump = tmp_path / "dump.json"
    call_command("dumpdata", "sitecontent", *options, output=str(dump), verbosity=0)
    assert "sitecontent.search" not in dump.read_text()
    Article.objects.all().delete()
    added = Article.objects.create(pk=2**40, key="b", title="משלוחים לחו״ל", body="תוכן")
    call_command("loaddata", str(dump), verbosity=0)
    assert found("משלוחים") == [article.pk, added.pk]


def test_new_stems_make_a_search_rebuild_the_index(transactional_db, client, article, monkeypatch):
    monkeypatch.setattr(hebrew, "FORMS_VERSION", hebrew.FORMS_VERSION + 1)
    monkeypatch.setattr(hebrew, "stems", lambda word: frozenset({word[-3:]}))
    monkeypatch.setattr(terms, "forms_of", terms.forms_of.__wrapped__)  # as in a new process
    added = Article.objects.create(key="b", title="החזרות", body="תוכן")

    assert MENDING in client.get("/search/", {"q": "אחריות"}).text
    wait_until(SearchState.rows.filter(is_complete=True).exists)

    assert MENDING not in client.get("/search/", {"q": "אחריות"}).text
    assert (found("תפוחים"), found("החזרות")) == ([article.pk], [added.pk])


def test_a_build_is_left_to_its_process_until_that_falls_silent(client, article, django_capture_on_commit_callbacks):
    def builds_started():
        with django_capture_on_commit_callbacks() as started:
            client.get("/search/", {"q": "אחריות"})
        return len(started)

    SearchState.rows.update(is_complete=False, busy_until=timezone.now() - timedelta(seconds=1))
    assert [builds_started(), builds_started()] == [1, 0]
