"""The help centre of an invented SMS service, so that a new installation has something to show."""

from pathlib import Path

import frontmatter
from django.db import transaction

from sitecontent.history.recording import written_via
from sitecontent.models import Article, Revision
from sitecontent.signals import aids_offered
from sitecontent.writing import Author, Change, write_articles

AIDS_FILE = Path(__file__).with_name("aids.jsonl")
SUGGESTED_QUESTIONS = [
    "כמה עולה הודעת SMS?",
    "איך מייבאים אנשי קשר מאקסל?",
    "איך משנים את שם השולח?",
    "מה שעות הפעילות של התמיכה?",
]


def load_sample() -> int:
    """Loads the sample and its search aids into a site that has no articles, and returns how many it created."""
    if Article.objects.exists():
        return 0
    pages = map(_read, sorted(Path(__file__).parent.glob("*.md")))
    # One transaction, so that no job finds the articles without their aids, and pays for new ones.
    with transaction.atomic(), written_via(Revision.Via.IMPORT):
        created = write_articles(pages, author=Author.IMPORT).created
        aids_offered.send_robust(sender=Article, path=AIDS_FILE)
    return len(created)


def remove_sample() -> int:
    """Deletes the articles that are marked as samples, and returns how many."""
    _, deleted = Article.objects.filter(is_sample=True).delete()
    return deleted.get(Article._meta.label, 0)


def _read(path: Path) -> Change:
    page = frontmatter.loads(path.read_text(encoding="utf-8"))
    # The articles link to each other by these slugs.
    kind, _, slug = str(page["key"]).partition(":")
    return {**page.metadata, "kind": kind, "slug": slug, "body": page.content, "is_sample": True}
