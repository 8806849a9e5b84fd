import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection, transaction

from sandy import knowledge
from sandy.conf import deployment
from sandy.knowledge import NoSuchArticle, Query, entry_sync, published
from sandy.knowledge.index import documents, index_folder, search_index
from sandy.models import CatalogState, Entry, Phrasing
from sitecontent.models import Article
from sitecontent.signals import articles_changed

QUERY = Query("מתי מתקבל הזיכוי על החזרת מוצר?")
KEY = "guide:returns"


def keys(question):
    return [hit.key for hit in knowledge.rank(Query(question))]


def unpublish(article):
    article.published = False
    article.save()


def exclude(article):
    entry = Entry.objects.get(key=article.key)
    entry.excluded = True
    entry.save()


def run_sql(sql, *values):
    with connection.cursor() as cursor:
        cursor.execute(sql, values)


REMOVALS = {
    "save": unpublish,
    "delete": lambda article: article.delete(),
    "bare update": lambda article: Article.objects.filter(pk=article.pk).update(published=False),
    "SQL": lambda article: run_sql("UPDATE sitecontent_article SET published = false WHERE id = %s", article.pk),
    "exclusion": exclude,
    "bulk exclusion": lambda article: knowledge.set_excluded([article.key], True),
    "bare exclusion": lambda article: Entry.objects.filter(key=article.key).update(excluded=True),
}


@pytest.fixture
def restart(monkeypatch):
    """Forgets the open index, as a new process would not have it."""
    return lambda: monkeypatch.setattr(search_index, "_latest", None)


@pytest.fixture
def indexed(monkeypatch):
    """The keys of the articles that are indexed from here on."""
    seen, real = [], documents._document
    monkeypatch.setattr(documents, "_document", lambda *given: seen.append(given[1].key) or real(*given))
    return seen


@pytest.mark.parametrize("remove", REMOVALS.values(), ids=REMOVALS)
def test_a_removed_article_is_never_offered_again(site, remove, index_tokens):
    assert KEY in knowledge.offer(QUERY, index_tokens).keys
    remove(site[KEY])
    offer = knowledge.offer(QUERY, index_tokens)
    assert KEY not in (*offer.keys, knowledge.nearest_key(QUERY))
    assert "החזרת" not in offer.text


@pytest.mark.parametrize("remove", REMOVALS.values(), ids=REMOVALS)
def test_a_removed_article_is_never_read_linked_or_quoted_again(site, remove):
    url = knowledge.quotes(QUERY)[0].article.url
    remove(site[KEY])
    assert knowledge.articles([KEY]) == {}
    assert knowledge.key_for_url(url) == ""
    assert knowledge.quotes(QUERY) == []
    with pytest.raises(NoSuchArticle):
        knowledge.read(QUERY, KEY)


def test_a_bare_publish_is_noticed_by_the_audit(site, publish, monkeypatch):
    publish("new", "קופונים", "מזינים קופון בקופה.", published=False)
    assert "new" not in keys("קופון")
    run_sql("UPDATE sitecontent_article SET published = true")
    monkeypatch.setattr(published, "AUDIT_SECONDS", 0)
    assert keys("קופון")[0] == "new"


def test_a_save_indexes_one_article(site, indexed):
    site[KEY].body = "שולחים בקורייר."
    site[KEY].save()
    assert keys("קורייר")[0] == KEY
    assert indexed == [KEY]
    assert KEY not in keys("באריזתו")


def test_the_version_follows_content_phrasings_and_exclusion_and_nothing_else(site):
    def version():
        return knowledge.offer(QUERY, 10_000).version

    versions = [version()]
    site[KEY].save()
    assert knowledge.rebuild() == len(site)
    assert version() == versions[0]
    site[KEY].body += " עוד."
    for change in (
        site[KEY].save,
        lambda: Phrasing.objects.create(entry=Entry.objects.get(key=KEY), text="קאשבק"),
        Phrasing.objects.all().delete,
        lambda: exclude(site[KEY]),
    ):
        change()
        versions.append(version())
    assert len(set(versions)) == 5


@pytest.mark.parametrize("remove", [unpublish, Article.delete])
def test_phrasings_and_exclusion_outlive_their_article(site, remove):
    Phrasing.objects.create(entry=Entry.objects.get(key=KEY), text="קאשבק")
    exclude(site["guide:sms"])
    for key in (KEY, "guide:sms"):
        remove(site[key])
    assert keys("קאשבק") == []
    for key in (KEY, "guide:sms"):
        site[key].published = True
        site[key].save()
    assert keys("קאשבק") == [KEY]
    assert knowledge.articles(["guide:sms"]) == {}


def test_phrasings_follow_an_article_to_its_new_key(site):
    Phrasing.objects.create(entry=Entry.objects.get(key=KEY), text="קאשבק")
    site[KEY].key = "renamed"
    site[KEY].save()
    assert keys("קאשבק") == ["renamed"]


def test_a_batch_is_indexed_when_its_signal_returns(site, indexed):
    Article.objects.filter(key=KEY).update(body="שולחים בקורייר.")
    articles_changed.send(sender=Article, keys=[KEY])
    assert indexed == [KEY]
    assert keys("קורייר")[0] == KEY


def test_existing_content_is_picked_up_on_first_use(db):
    Article.objects.bulk_create([Article(key="old", slug="old", title="קופונים", body="מזינים קופון בקופה.")])
    assert knowledge.health() == {"ok": True, "articles": 1, "up_to_date": True}


def overwrite(pattern):
    def damage(folder):
        for path in list(folder.glob(pattern)):
            size = path.stat().st_size
            path.unlink()  # a new file, since the old one is still mapped into this process
            path.write_bytes(b"\xff" * size)

    return damage


@pytest.mark.parametrize(
    "damage", [shutil.rmtree, *map(overwrite, ["*/meta.json", "*/*.idx", "*/*.store", "*/*.term"])]
)
def test_a_missing_or_corrupt_index_is_rebuilt(site, restart, damage):
    damage(deployment().data_dir / "index")
    restart()
    assert keys("זיכוי")[0] == KEY


def test_an_index_that_is_ahead_of_a_restored_database_goes_back(site):
    with transaction.atomic():
        site[KEY].body = "שולחים בקורייר."
        site[KEY].save()
        assert keys("קורייר")[0] == KEY
        transaction.set_rollback(True)
    assert keys("זיכוי")[0] == KEY
    assert knowledge.quotes(Query("קורייר")) == []


def test_a_second_machine_catches_up_on_only_what_changed(site, sandy_settings, tmp_path, indexed):
    home = deployment().data_dir
    sandy_settings(DATA_DIR=tmp_path / "elsewhere")
    site[KEY].body = "שולחים בקורייר."
    site[KEY].save()
    assert keys("קורייר")[0] == KEY
    indexed.clear()
    sandy_settings(DATA_DIR=home)
    assert keys("קורייר")[0] == KEY
    assert indexed == [KEY]


def test_a_failed_rebuild_leaves_the_last_good_index(site, monkeypatch, restart):
    monkeypatch.setattr(documents, "_document", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        knowledge.rebuild()
    restart()
    assert keys("זיכוי")[0] == KEY


def test_while_another_process_writes_the_index_the_last_good_one_answers(site, monkeypatch):
    monkeypatch.setattr(search_index, "WAIT_SECONDS", 0.01)
    unpublish(site[KEY])
    with index_folder.lock(index_folder.location(), 0):
        assert keys("איפוס סיסמה וזיכוי")[0] == "guide:password"
        assert KEY not in keys("זיכוי")
        assert knowledge.health()["up_to_date"] is False


@pytest.mark.django_db(transaction=True)
def test_an_indexing_failure_never_breaks_a_save(site, monkeypatch, caplog):
    monkeypatch.setattr(entry_sync, "_sync", lambda *_: connection.cursor().execute("SELECT * FROM nowhere"))
    site[KEY].body = "שולחים בקורייר."
    with transaction.atomic():
        site[KEY].save()
    assert "was not indexed" in caplog.text
    assert knowledge.read(QUERY, KEY).text == "שולחים בקורייר."


def in_thread(work):
    def run(*arguments):
        try:
            return work(*arguments)
        finally:
            connection.close()

    return run


@pytest.mark.django_db(transaction=True)
def test_writers_at_once_each_find_their_own_change(site, publish):
    def write_and_find(n):
        publish(f"n:{n}", f"דגם {7000 + n}", "תיאור.")
        return keys(str(7000 + n))

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(in_thread(write_and_find), range(8))) == [[f"n:{n}"] for n in range(8)]
    assert CatalogState.objects.count() == 1


@pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite's writers take turns")
@pytest.mark.django_db(transaction=True)
def test_a_change_that_began_first_and_committed_last_is_not_missed(site):
    begun, overtaken = threading.Event(), threading.Event()

    def slow_edit():
        with transaction.atomic():
            site[KEY].body = "שולחים בקורייר."
            site[KEY].save()
            begun.set()
            overtaken.wait(30)

    with ThreadPoolExecutor(1) as pool:
        edit = pool.submit(in_thread(slow_edit))
        begun.wait(30)
        unpublish(site["guide:sms"])
        assert knowledge.quotes(Query("קורייר")) == []
        overtaken.set()
        edit.result()
    assert keys("קורייר")[0] == KEY
