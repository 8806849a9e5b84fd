"""Signal receivers that keep the index in step with the articles."""

from collections.abc import Sequence

from django.apps import AppConfig
from django.db import DEFAULT_DB_ALIAS, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.models.signals import post_migrate, post_save

from sandy_background import start_task
from sitecontent.models import Article
from sitecontent.signals import articles_written

from .backlog import add_to_backlog, index_backlog
from .indexing import index_articles
from .lock import take_index_if_free
from .mending import mend


def connect(app: AppConfig) -> None:
    articles_written.connect(_index_written)
    post_save.connect(_index_loaded, sender=Article)
    post_migrate.connect(_mend_after_migrating, sender=app)


def _index_written(ids: Sequence[int], using: str, **_: object) -> None:
    if using != DEFAULT_DB_ALIAS:
        return
    if not ids:
        index_backlog()
        return
    with transaction.atomic():
        if take_index_if_free():
            index_articles(ids)
        else:  # an editor's save must not wait for the end of a long import
            add_to_backlog(ids)
            start_task(index_backlog, is_long=True)


def _index_loaded(instance: Article, raw: bool, using: str, **_: object) -> None:
    if raw:  # `loaddata` goes around `save()`
        _index_written([instance.pk], using)


def _mend_after_migrating(sender: AppConfig, using: str, **_: object) -> None:
    """Not in a migration, which would run once and with that day's stems."""
    if using != DEFAULT_DB_ALIAS:
        return
    executor = MigrationExecutor(connection)
    if not executor.migration_plan(executor.loader.graph.leaf_nodes(sender.label)):
        mend()
