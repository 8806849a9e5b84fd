import pytest

from sitecontent.models import Article
from sitecontent.search.terms import words_of
from tests.sitecontent.test_import_admin import ADD, finished, upload
from tests.support.pdfs import PICTURE, hebrew, pdf


@pytest.mark.django_db(transaction=True)
def test_an_upload_is_published_with_no_page_mark_in_sight(admin_client):
    data = pdf([hebrew("תקנון", 150, size=20), hebrew("פתיחה קצרה.", 200)], [PICTURE], [hebrew("סיום המסמך.", 300)])
    finished(admin_client, admin_client.post(ADD, {"upload": upload(data, "terms.pdf")}))
    article = Article.objects.get()
    assert (article.title, article.summary) == ("תקנון", "פתיחה קצרה. סיום המסמך.")
    assert article.body == "[](#page=1)פתיחה קצרה.\n\n[](#page=3)סיום המסמך."
    page = admin_client.get(article.get_absolute_url()).text
    assert "<p>סיום המסמך.</p>" in page
    assert "#page" not in page


def test_page_marks_are_not_searched():
    assert words_of("", "", "[](#page=7)שלום") == words_of("", "", "שלום")
