"""A crawl as a reader for `run_import`, with its source's record kept up to date."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import asdict

from django.conf import settings
from django.utils import timezone

from sitecontent.importing.items import Gone, Item, Skipped, SourceError
from sitecontent.importing.pages.page_urls import crawlable
from sitecontent.text import normalise_text

from .apis.wordpress import site_of_api
from .crawl.site_pass import SitePass
from .options import GivenOptions
from .polite_client import PoliteClient
from .source_record import SourceRecord

MAX_LISTED = 200


def read_site(
    url: str,
    *,
    allow_private: bool = False,
    dry_run: bool = False,
    options: GivenOptions | None = None,
    heartbeat: Callable[[], None] = lambda: None,
) -> Iterator[Item]:
    """A site's pages. Unless this is a dry run, the URL is saved as a web source, with its `options`.

    Raises SourceError, while it is read, if the site cannot be read at all.
    """
    try:
        url = site_of_api(crawlable(url))
    except ValueError as error:
        raise SourceError(str(error)) from error
    record = SourceRecord(url, options or {}, dry_run=dry_run)
    if options:
        record.options.check()
    allowed_to_all = getattr(settings, "IMPORT_PRIVATE_ADDRESSES", False)
    client = PoliteClient(allow_private=allow_private or allowed_to_all, heartbeat=heartbeat)
    crawl = SitePass(record, client)
    counts: Counter[str] = Counter()
    skipped: list[dict[str, str]] = []
    gone: dict[str, str] = {}
    try:
        for item in crawl.items():
            counts[type(item).__name__.lower()] += 1
            if isinstance(item, Skipped) and len(skipped) < MAX_LISTED:
                skipped.append({name: normalise_text(text)[:500] for name, text in asdict(item).items()})
            elif isinstance(item, Gone) and len(gone) < MAX_LISTED:
                gone[item.key] = normalise_text(crawl.findings.why_gone(item.key))[:500]
            yield item
        if crawl.findings.found and not dry_run:
            record.saved()  # new options count though every page answered 304
    except SourceError as error:
        record.update(crawled_at=timezone.now(), problem=str(error), report={})
        raise
    finally:
        # A public site gets no standing permission, so nothing that its DNS says later leads a sync inside.
        if allow_private and client.met_private_ip:
            record.update(allow_private=True)
    problem = crawl.findings.problem or crawl.shortfall()
    if not problem and skipped and not counts["draft"] + counts["unchanged"]:
        problem = skipped[0]["reason"]
    report = {"counts": counts, "skipped": skipped, "gone": gone, "api_refusal": crawl.api.refusal}
    record.update(
        crawled_at=timezone.now(), problem=problem, report=report, method=crawl.api.method, api_url=crawl.api_url
    )
