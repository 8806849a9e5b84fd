"""The index after a process dies, its files are damaged or lost, or its disk fills."""

import os
import resource
import shutil
import threading
from contextlib import contextmanager

import pytest
from django.db import connection, transaction

from sandy import knowledge
from sandy.knowledge import Query, entry_sync, published, upkeep
from sandy.knowledge.index import documents, index_folder, search_index
from sandy.models import Alert, Entry, Phrasing
from sandy.models.knowledge import PendingChange
from sitecontent.importing.items import Draft
from sitecontent.importing.pipeline import run_import
from sitecontent.models import Article
from sitecontent.writing import Author, write_articles
from tests.support.waiting import wait_until

pytestmark = pytest.mark.django_db(transaction=True)

KEY = "guide:returns"
EDIT = {"key": KEY, "title": "החזרת מוצר", "body": "שולחים עם FedEx."}
NEW = {"key": "new", "title": "קופונים", "body": "מזינים קופון בקופה."}


def keys(question):
    return [hit.key for hit in knowledge.rank(Query(question))]


def is_up_to_date():
    return knowledge.health().get("up_to_date")


@contextmanager
def dying_at_the_commit():
    """Nothing that waits for the commit runs, and nothing that this thread remembers is used again."""
    with transaction.atomic():
        yield
        connection.run_on_commit.clear()
    knowledge.receivers._pending.__init__()


@pytest.fixture
def killed_import(site):
    with dying_at_the_commit():
        write_articles([EDIT, NEW], author=Author.IMPORT)


def test_the_next_question_finishes_an_import_that_was_killed(killed_import):
    assert (keys("FedEx"), keys("קופון")[0], is_up_to_date()) == ([KEY], "new", True)


@pytest.mark.parametrize(
    "finish",
    [upkeep.catch_up, knowledge.warm_up, lambda: run_import([Draft(**NEW)])],
    ids=["the job", "a restart", "importing again"],
)
def test_a_large_killed_import_shows_in_health_until_it_is_finished(killed_import, monkeypatch, finish):
    monkeypatch.setattr(entry_sync, "BATCH", 1)
    assert (is_up_to_date(), keys("FedEx")) == (False, [])
    finish()
    assert (is_up_to_date(), keys("FedEx"), keys("קופון")[0]) == (True, [KEY], "new")


def test_a_save_and_a_phrasing_outlive_their_process(site):
    with dying_at_the_commit():
        site[KEY].body = EDIT["body"]
        site[KEY].save()
        Phrasing.objects.create(entry=Entry.objects.get(key="guide:sms"), text="קאשבק")
    assert (keys("FedEx"), keys("קאשבק")) == ([KEY], ["guide:sms"])
    assert not PendingChange.objects.exists()


def test_a_change_that_could_not_be_applied_is_tried_again(site, monkeypatch):
    monkeypatch.setattr(published, "RETRY_SECONDS", 0)
    with monkeypatch.context() as broken:
        broken.setattr(entry_sync, "_sync", lambda *_: connection.cursor().execute("SELECT * FROM nowhere"))
        write_articles([EDIT])
        assert (is_up_to_date(), keys("סיסמה")[0]) == (False, "guide:password")
    assert (keys("FedEx"), is_up_to_date()) == ([KEY], True)


def truncate(pattern="*"):
    for path in index_folder.location().glob(pattern):
        os.truncate(path, 0)


@pytest.mark.parametrize("pattern", ["*", "*.term", "*.idx", "*.store", "*.fieldnorm"])
def test_files_that_are_cut_short_while_serving_are_not_read(site, pattern):
    truncate(pattern)
    assert (keys("זיכוי")[0], is_up_to_date()) == (KEY, True)


def test_nor_are_they_after_another_process_has_replaced_them(site):
    truncate()
    index_folder.build(index_folder.location())
    assert keys("זיכוי")[0] == KEY


def test_a_lost_folder_is_written_again_before_a_restart_needs_it(site):
    shutil.rmtree(index_folder.location().parent)
    upkeep.catch_up()
    assert len(index_folder.open_index(index_folder.location())[1]) == len(site)


@pytest.fixture
def slow_indexing(site, monkeypatch):
    """Makes any change a large one, which is indexed only once the yielded event is set."""
    may_go_on, real = threading.Event(), documents._document
    monkeypatch.setattr(search_index, "QUICK_WORK_CHARS", 0)
    monkeypatch.setattr(documents, "_document", lambda *given: may_go_on.wait(60) and real(*given))
    yield may_go_on
    may_go_on.set()
    wait_until(lambda: not any(thread.name == "sandy-index" for thread in threading.enumerate()))


def test_the_old_index_answers_while_a_lost_one_is_rebuilt(slow_indexing):
    shutil.rmtree(index_folder.location().parent)
    Article.objects.create(**NEW)
    assert (keys("זיכוי")[0], "new" in keys("קופון"), is_up_to_date()) == (KEY, False, False)
    slow_indexing.set()
    wait_until(is_up_to_date)
    assert keys("קופון")[0] == "new"


def test_health_does_not_wait_for_a_damaged_index_to_be_rebuilt(slow_indexing):
    truncate()
    assert knowledge.health() == {"ok": False, "articles": 0, "error": "Rebuilding"}
    slow_indexing.set()
    assert keys("זיכוי")[0] == KEY


@pytest.fixture
def full_disk(site, monkeypatch):
    """While the index is written, no file of this process may grow. Returns a function that makes room."""
    real = index_folder._update

    def update(*given):
        limits = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
        try:
            return real(*given)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)

    monkeypatch.setattr(index_folder, "_update", update)
    monkeypatch.setattr(search_index, "RETRY_SECONDS", 0)
    monkeypatch.setattr(search_index, "REST_PER_FAILED_SECOND", 0)
    return lambda: monkeypatch.setattr(index_folder, "_update", real)


@pytest.mark.parametrize("restarts", [False, True])
def test_a_full_disk_raises_an_alert_and_the_index_follows_once_there_is_room(full_disk, monkeypatch, restarts):
    write_articles([EDIT])
    if restarts:
        monkeypatch.setattr(search_index, "_latest", None)
    assert (keys("סיסמה")[0], keys("FedEx"), is_up_to_date()) == ("guide:password", [], False)
    assert [alert.kind for alert in Alert.objects.all()] == [Alert.Kind.INDEX_STALE]
    assert not index_folder.location().with_name("building").exists()
    full_disk()
    assert (keys("FedEx"), is_up_to_date()) == ([KEY], True)


def test_with_no_index_and_no_room_for_one_it_is_kept_in_memory(full_disk):
    truncate()
    assert keys("זיכוי")[0] == KEY
    full_disk()
    upkeep.catch_up()
    assert index_folder.open_index(index_folder.location())[1]


@pytest.mark.parametrize(("spare", "kinds"), [(0, []), (10**18, [Alert.Kind.DISK_FULL])])
def test_staff_are_warned_before_the_disk_is_full(site, monkeypatch, spare, kinds):
    monkeypatch.setattr(upkeep, "SPARE_BYTES", spare)
    upkeep.check_disk()
    assert [alert.kind for alert in Alert.objects.all()] == kinds
