"""Makes an earlier version the current one."""

from django.db import transaction

from sitecontent.models import Article, Revision
from sitecontent.models.articles import wait_for_other_writers
from sitecontent.writing import Author, write_articles

from .recording import COPIED, written_via


def newest_id(key: str) -> int:
    return Revision.objects.filter(key=key).order_by("-pk").values_list("pk", flat=True).first() or 0


def restore(revision: Revision, user_id: int | None) -> Article:
    """It adds a version, so a restore can be undone too. A deleted article gets its address back, if that is free."""
    with transaction.atomic(), written_via(Revision.Via.RESTORE, user_id):
        wait_for_other_writers()
        is_deleted = not Article.objects.filter(key=revision.key).exists()
        author = Author.IMPORT if is_deleted and _was_last_imported(revision) else Author.EDITOR
        write_articles([{name: getattr(revision, name) for name in COPIED}], author=author)
        return Article.objects.get(key=revision.key)


def _was_last_imported(revision: Revision) -> bool:
    """Then its source goes on updating it."""
    written = Revision.objects.filter(key=revision.key, pk__lte=revision.pk, is_deletion=False).order_by("-pk")
    return written.values_list("via", flat=True).first() in (Revision.Via.IMPORT, Revision.Via.SYNC)
