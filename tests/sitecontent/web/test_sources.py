"""An address is one source, however it is spelt."""

from importlib import import_module
from pkgutil import iter_modules
from types import SimpleNamespace

from django.apps import apps
from django.db import connection

from sitecontent import migrations
from sitecontent.models import WebPage, WebSource

from .site import html


def test_each_spelling_updates_the_same_source(site, crawl, network):
    network.names |= {"shop.example": [["127.0.0.1"]], "www.shop.example": [[network.public]]}
    site.serve("/help", status=301, Location="/help/")
    site.serve("/help/", html("help"))
    crawl(f"http://shop.example:{site.port}/help", exclude=("/old",))
    crawl(f"http://shop.example:{site.port}/help/")
    assert WebSource.objects.get().allow_private
    crawl(last := f"http://www.shop.example:{site.port}/help/", allow_private=False)
    assert WebSource.objects.values_list("address", "exclude", "allow_private").get() == (last, "/old", False)


def test_a_spelling_that_does_not_work_leaves_the_source_alone(site, crawl):
    site.serve("/help/", html("help"))
    crawl(f"{site.url}/help/")
    before = WebSource.objects.values().get()
    site.routes.clear()
    crawl(f"{site.url}/help")
    assert WebSource.objects.values().get() == before


def test_an_upgrade_merges_duplicates_with_all_their_pages(db):
    for address, keys, more in [
        ("http://www.shop.example/help", "ab", {"nightly": False, "allow_private": True}),
        ("https://shop.example/help/", "bc", {}),
        ("https://shop.example/help", "d", {"problem": "down"}),
        ("https://shop.example/", "a", {}),
    ]:
        source = WebSource.objects.create(address=address, **more)
        WebPage.objects.bulk_create(WebPage(source=source, key=key) for key in keys)
    [name] = [each.name for each in iter_modules(migrations.__path__) if each.name.endswith("crawl_options")]
    import_module(f"sitecontent.migrations.{name}").merge_duplicates(apps, SimpleNamespace(connection=connection))
    kept, other = WebSource.objects.order_by("id")
    assert (kept.address, kept.nightly, kept.allow_private) == ("https://shop.example/help/", True, False)
    assert (sorted(page.key for page in kept.pages.all()), other.pages.count()) == ([*"abcd"], 1)
