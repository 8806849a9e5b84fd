"""The passes that keep the feed up to date."""

from . import closing, placing, proposals


def fill_feed() -> None:
    closing.reopen_without_article()
    proposals.check_published(limit=200)
    placing.catch_up(recent=True, limit=20_000)


def fill_feed_briefly() -> None:
    """As much of `fill_feed` as a page can wait for."""
    closing.reopen_without_article()
    proposals.check_published(limit=3)
    placing.catch_up(recent=True, limit=50)


def sweep_feed() -> None:
    placing.catch_up()
    placing.drop_empty_topics()
