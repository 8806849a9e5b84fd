"""Which of an article's sets of search aids is searched, as its text changes. The caller holds the catalog's lock."""

from collections.abc import Mapping

from sandy.core.retrieval.article_pieces import parse_once
from sandy.core.retrieval.text_identity import is_edit_of, text_digest, word_hashes
from sandy.models.knowledge import AidSet, Entry

from .values import Article


def choose(articles: Mapping[str, Article]) -> None:
    """The set for this very text, else the newest for a text that this is an edit of, else none."""
    if not (articles and AidSet.objects.exists()):
        return
    entries = list(Entry.objects.filter(key__in=articles).only("key", "text_digest"))
    _copy_from_same_texts(entries)
    held: dict[int, list[AidSet]] = {}
    for aid_set in AidSet.objects.filter(entry__in=entries).order_by("-pk"):
        held.setdefault(aid_set.entry_id, []).append(aid_set)
    changed = []
    for entry in entries:
        article, own = articles[entry.key], held.get(entry.pk, [])
        chosen = _fitting(own, article) if own else None
        for aid_set in own:
            wanted = (True, _gone_headings(aid_set, article)) if aid_set is chosen else (False, [])
            if (aid_set.in_use, aid_set.gone_headings) != wanted:
                aid_set.in_use, aid_set.gone_headings = wanted
                changed.append(aid_set)
    AidSet.objects.bulk_update(changed, ["in_use", "gone_headings"])


def headings(body: str) -> list[str]:
    document = parse_once(body)
    return [document.heading(index) for index, piece in enumerate(document.pieces) if piece.kind == "heading"]


def _copy_from_same_texts(entries: list[Entry]) -> None:
    """A text that moves to another key, as a crawled page does with its URL, takes its aids along."""
    known = AidSet.objects.filter(text_digest__in={entry.text_digest for entry in entries})
    rows = list(known.order_by("pk").values_list("entry_id", "text_digest", "pk"))
    owned, newest = {row[:2] for row in rows}, {digest: pk for _, digest, pk in rows}
    lacking = [entry for entry in entries if entry.text_digest in newest and (entry.pk, entry.text_digest) not in owned]
    originals = AidSet.objects.filter(pk__in={newest[entry.text_digest] for entry in lacking})
    copied = ("text_digest", "sketch", "origin", "asks", "words", "sections", "empty")
    values = {row["text_digest"]: row for row in originals.values(*copied)}
    copies = [AidSet(entry=entry, **values[entry.text_digest]) for entry in lacking if entry.text_digest in values]
    AidSet.objects.bulk_create(copies, ignore_conflicts=True)  # the job keeps its results without the lock


def _fitting(newest_first: list[AidSet], article: Article) -> AidSet | None:
    digest = text_digest(article.title, article.body)
    for aid_set in newest_first:
        if aid_set.text_digest == digest:
            return aid_set
    hashes = word_hashes(article.title, article.body)
    return next((aid_set for aid_set in newest_first if is_edit_of(aid_set.sketch, hashes)), None)


def _gone_headings(aid_set: AidSet, article: Article) -> list[str]:
    present = set(headings(article.body)) if aid_set.sections else set()
    return [heading for heading, _ in aid_set.sections if heading not in present]
