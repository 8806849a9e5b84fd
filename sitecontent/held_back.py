"""Where both an editor and the source changed a field, an editor decides."""

from django.db.models import QuerySet

from .models import Article
from .writing import Author, write_articles


def take(articles: QuerySet[Article]) -> int:
    """The source's values replace the editor's, and imports update those fields again."""
    changes = [{"key": key, **values} for key, values in articles.exclude(held_back={}).values_list("key", "held_back")]
    write_articles(changes, create=False, author=Author.OVERWRITING_IMPORT)
    return len(changes)


def dismiss(articles: QuerySet[Article]) -> int:
    """The editor's values stay, and nobody is asked again until the source changes again."""
    return articles.exclude(held_back={}).update(held_back={})
