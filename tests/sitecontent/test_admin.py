import pytest

from sitecontent.models import Article

pytestmark = pytest.mark.django_db
LIST = "/admin/sitecontent/article/"
FORM = {"title": "כותרת", "body": "תוכן", "kind": "blog", "published": "on"}


def test_a_blank_key_is_made_for_the_editor(admin_client):
    for body in ("תוכן", "תוכן אחר"):
        admin_client.post(f"{LIST}add/", FORM | {"body": body})
    assert Article.objects.filter(key__startswith="blog-").count() == 2


def test_a_taken_key_and_a_bad_address_are_errors_on_the_form(admin_client):
    Article.objects.create(key="a", title="א", body="ב")
    response = admin_client.post(f"{LIST}add/", FORM | {"key": "a", "url": "javascript:x"})
    assert set(response.context["adminform"].form.errors) == {"key", "url"}


def test_editing_keeps_the_key_and_the_address(admin_client):
    article = Article.objects.create(key="a", title="old", body="ב")
    admin_client.post(f"{LIST}{article.pk}/change/", FORM | {"key": "b"})
    assert Article.objects.values_list("key", "slug", "title").get() == ("a", "old", "כותרת")


def test_the_add_form_is_filled_from_the_query_string(admin_client):
    assert 'value="איך מבטלים?"' in admin_client.get(f"{LIST}add/", {"title": "איך מבטלים?"}).text


@pytest.mark.parametrize(("action", "published"), [("publish", True), ("unpublish", False)])
def test_a_bulk_action_tells_listeners(admin_client, announced, django_capture_on_commit_callbacks, action, published):
    article = Article.objects.create(key="a", title="א", body="ב", published=not published)
    with django_capture_on_commit_callbacks(execute=True):
        admin_client.post(LIST, {"action": action, "_selected_action": [article.pk]})
    assert Article.objects.get().published is published
    assert announced == [["a"]]


def test_the_list_is_searchable(admin_client):
    Article.objects.create(key="a", title="א", body="חשבונית")
    Article.objects.create(key="b", title="ב", body="אחר")
    assert [each.key for each in admin_client.get(LIST, {"q": "חשבונית"}).context["cl"].result_list] == ["a"]
