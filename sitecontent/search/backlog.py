"""Articles that were saved while another transaction held the index. The list outlives the process that saved them."""

from collections.abc import Sequence

from celery import shared_task

from sitecontent.models import SearchBacklog

from .indexing import index_articles


def add_to_backlog(ids: Sequence[int]) -> None:
    SearchBacklog.rows.bulk_create([SearchBacklog(article_id=pk) for pk in ids])


@shared_task(name="sitecontent.index_backlog", ignore_result=True)
def index_backlog() -> None:
    if ids := sorted(set(SearchBacklog.rows.values_list("article_id", flat=True))):
        index_articles(ids)
