"""The PDFs of a site."""

import pytest

from sitecontent.importing.items import Draft, SourceError
from sitecontent.importing.web.crawl import documents
from sitecontent.models import Article

from .site import html, published, sitemap

PDF = b"""%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R/Resources<</Font<</F 5 0 R>>>>>> endobj
4 0 obj <</Length 69>> stream
BT /F 12 Tf 50 400 Td (Delivery takes three working days here.) Tj ET
endstream endobj
5 0 obj <</Type/Font/Subtype/Type1/BaseFont/Helvetica>> endobj
trailer <</Root 1 0 R>>
%%EOF
"""


@pytest.fixture
def quick_reader(monkeypatch):
    """The real reader starts a process for each file."""

    def read(data, name, url):
        if data != PDF:
            raise SourceError("damaged")
        return [Draft("file", name, "text", url=url)]

    monkeypatch.setattr(documents, "read_pdf", read)


def test_an_address_that_is_a_pdf_is_read_and_synced_alone(site, crawl):
    site.pages("a")
    site.serve("/מחירון.pdf", PDF, Content_Type="application/octet-stream")
    [key] = crawl(url := f"{site.url}/מחירון.pdf").created
    article = Article.objects.get()
    assert "Delivery takes three working days" in article.body
    assert (crawl(url).unchanged, site.statuses("/מחירון.pdf")) == ([key], [200, 304])
    assert article.url.startswith(f"{site.url}/%D7")


@pytest.mark.parametrize("has_sitemap", [True, False])
def test_those_under_the_path_and_linked_uploads_are_read_and_followed(site, crawl, quick_reader, has_sitemap):
    paths = ["/help/a.pdf", "/wp-content/uploads/b.pdf", "/help/late.pdf", "/help/old.pdf", "/shop/c.pdf"]
    for path in paths:
        site.serve(path, PDF, Content_Type="application/pdf")
    site.serve("/help/late.pdf", b"%PDF-cut")
    site.serve("/help/", html("help", "/help/files"))
    site.serve("/help/files", html("files", *paths))
    if has_sitemap:
        site.serve("/sitemap.xml", sitemap(f"{site.url}/help/files"))
    assert [each.reason for each in crawl(f"{site.url}/help/", exclude=("old",)).skipped] == ["damaged"]
    assert published() == ["a.pdf", "b.pdf", "files", "help"]
    site.serve("/help/late.pdf", PDF)
    del site.routes["/wp-content/uploads/b.pdf"]
    crawl(f"{site.url}/help/")
    assert (published(), site.statuses("/help/files")) == (["a.pdf", "files", "help", "late.pdf"], [200, 304])


def test_one_is_found_in_a_sitemap_or_in_a_post(site, wordpress, crawl, quick_reader):
    wordpress.add("post", '<p><a href="/wp-content/uploads/a.pdf">מחירון</a></p>')
    for path in ("/wp-content/uploads/a.pdf", "/download"):
        site.serve(path, PDF)
    site.serve("/sitemap.xml", sitemap(f"{site.url}/download"))
    crawl(site.url)
    assert published() == ["a.pdf", "download", "post", "בית"]
