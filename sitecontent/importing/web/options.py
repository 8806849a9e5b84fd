"""What an owner may choose about a crawl."""

from dataclasses import dataclass


@dataclass(frozen=True)
class CrawlOptions:
    include: tuple[str, ...] = ()  # patterns of URLs; with none, every page under the address
    exclude: tuple[str, ...] = ()
    selector: str = ""  # CSS, for the main text
