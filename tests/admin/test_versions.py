from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from io import StringIO

import pytest
from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from sandy.admin.common.roles import EDITORS, OPERATORS
from sandy.core.diffs import TextSpan, compare
from sandy.models import Config, ConfigVersion
from sandy.tuning import versions
from tests.support.editing import SETTINGS_PAGE, member, roll_back, save, signed_in

pytestmark = pytest.mark.django_db
HISTORY = "/admin/sandy/configversion/"


def page_of(number):
    return reverse("admin:sandy_configversion_number", args=[number])


@pytest.fixture
def editor(settings):
    settings.LANGUAGE_CODE = "en"
    return signed_in("editor", EDITORS)


def test_every_way_of_saving_is_a_version_with_its_author(editor):
    save(editor, name="Dana")
    call_command("sandy_config", "slice_chars=2000", stdout=StringIO())
    roll_back(editor, 1, live=2)

    assert list(ConfigVersion.objects.values_list("number", "via", "author_name", "replaced")) == [
        (3, "rollback", "editor", {"slice_chars": 2000}),
        (2, "command", "", {"slice_chars": 12_000}),
        (1, "admin", "editor", {"name": Config().name}),
        (0, "start", "", {}),
    ]


@pytest.mark.django_db(transaction=True)
def test_saves_at_the_same_moment_take_turns():
    def rename(number):
        try:
            versions.change({"name": f"Name {number}"}, None)
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(rename, range(8)))

    history = list(ConfigVersion.objects.order_by("number"))
    assert [version.number for version in history] == list(range(9))
    assert [version.replaced["name"] for version in history[1:]] == [version.values["name"] for version in history[:-1]]


def test_a_version_names_its_author_after_the_account_is_deleted(editor):
    versions.change({"enabled": False}, author := member("former-operator"))
    author.delete()

    assert "former-operator" in editor.get(page_of(1)).text


def test_a_bad_change_is_refused_whole():
    with pytest.raises(ValidationError):
        versions.change({"name": "Dana", "slice_chars": 1}, None)
    with pytest.raises(ValueError, match="version"):
        versions.change({"version": 7}, None)

    assert (Config.load().name, Config.load().version) == (Config().name, 0)


def test_the_version_that_the_first_answers_name_has_a_page(editor):
    assert [editor.get(page_of(number)).status_code for number in (0, 1)] == [200, 404]


def test_a_diff_marks_the_words_that_changed_and_keeps_them_as_text(editor):
    versions.change({"greeting": "Hello there friend"}, None)
    versions.change({"greeting": "Hello <b>dear</b> friend"}, None)

    page = editor.get(page_of(2)).text

    assert "Hello<del> there</del> friend" in page
    assert "Hello<ins> &lt;b&gt;dear&lt;/b&gt;</ins> friend" in page


def test_a_diff_shortens_a_long_stretch_that_did_not_change():
    shared = " ".join(map(str, range(500)))

    _, after = compare(f"{shared} old", f"{shared} new")

    assert after[-1] == TextSpan(" new", changed=True)
    assert len(after[0].text) < 100


@pytest.mark.parametrize(("role", "name", "cap"), [(EDITORS, Config().name, 3), (OPERATORS, "Dana", 10)])
def test_a_rollback_restores_only_the_fields_that_this_person_may_edit(role, name, cap):
    versions.change({"name": "Dana", "daily_cap_usd": Decimal(3)}, None)

    roll_back(signed_in("staff", role), 0, live=1)

    assert (Config.load().name, Config.load().daily_cap_usd) == (name, cap)


def test_a_rollback_from_a_stale_page_does_not_undo_a_save_that_it_never_showed(editor):
    versions.change({"name": "Dana"}, None)
    versions.change({"greeting": "Saved meanwhile"}, None)

    response = roll_back(editor, 0, live=1)

    assert Config.load().version == 2
    assert "Someone has saved since" in response.text


def test_a_rollback_to_a_model_that_left_the_catalog_is_refused_by_name(editor):
    versions.change({"model": "retired-model"}, None)
    versions.change({"model": "demo"}, None)

    assert "is not a known model" in roll_back(editor, 1, live=2).text
    assert Config.load().model == "demo"


def test_only_operators_see_the_webhook_url(editor):
    versions.change({"alert_webhook_url": "https://hooks.example/first-s3cret"}, None)
    versions.change({"alert_webhook_url": "https://hooks.example/second-s3cret"}, None)
    operator, pages = signed_in("operator", OPERATORS), [SETTINGS_PAGE, HISTORY, page_of(1), page_of(2)]

    assert [page for page in pages if "s3cret" in editor.get(page).text] == []
    assert [page for page in pages if "s3cret" in operator.get(page).text] == pages


def test_the_history_makes_no_more_queries_for_more_versions(editor):
    author, counts = member("author"), []
    for batch in (range(2), range(2, 15)):
        for number in batch:
            versions.change({"name": f"Name {number}"}, author)
        with CaptureQueriesContext(connection) as queries:
            editor.get(HISTORY)
        counts.append(len(queries))

    assert counts[0] == counts[1]
