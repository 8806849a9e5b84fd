"""The index's folder: opening it, and writing to it what the database has and it lacks.

Each document is named by its entry's revision. Catching up is comparing two sets of revisions, so it depends on no
order of commits and on no history: a missing folder, or one from another database, is only a larger difference.
"""

import shutil
from pathlib import Path

import tantivy
from filelock import FileLock

from sandy.conf import deployment
from sandy.models.knowledge import Entry

from .documents import FORMAT, SCHEMA, documents
from .snapshot import UnreadableIndex, reading_index

ARTICLE_OVERHEAD_CHARS = 500  # an empty article takes as long to index as this much more text


def location() -> Path:
    return deployment().data_dir / "index" / f"v{FORMAT}"


def lock(folder: Path, wait: float) -> FileLock:
    folder.parent.mkdir(parents=True, exist_ok=True)
    return FileLock(folder.parent / "lock", timeout=wait)


@reading_index()
def open_index(folder: Path) -> tuple[tantivy.Index, set[int]]:
    """The index, and the revisions in it."""
    index = tantivy.Index.open(str(folder))
    index.config_reader("manual")
    searcher = index.searcher()
    hits = searcher.search(tantivy.Query.all_query(), searcher.num_docs + 1, count=False).hits
    revisions = searcher.fast_field_values("revision", [address for _, address in hits])
    return index, {int(revision or 0) for revision in revisions}


def wanted_work() -> dict[int, int]:
    """The revisions that belong in the index, each with the work of indexing it, in characters."""
    rows = Entry.objects.offered().values_list("revision", "text_chars")
    return {revision: chars + ARTICLE_OVERHEAD_CHARS for revision, chars in rows}


def catch_up(folder: Path) -> tantivy.Searcher:
    """The caller holds the lock."""
    try:
        index, held = open_index(folder)
    except UnreadableIndex:
        shutil.rmtree(folder, ignore_errors=True)  # its room may be needed
        return build(folder)
    try:
        return _update(index, held)
    except UnreadableIndex:
        return build(folder)


def build(folder: Path) -> tantivy.Searcher:
    """Built beside the index and moved into its place, so that a failure leaves the old one as it was."""
    building = folder.with_name("building")
    shutil.rmtree(building, ignore_errors=True)
    try:
        building.mkdir()
        _update(tantivy.Index(SCHEMA, str(building)), set())
        shutil.rmtree(folder, ignore_errors=True)
        building.rename(folder)
    finally:
        shutil.rmtree(building, ignore_errors=True)  # or half an index would keep a full disk full
    return open_index(folder)[0].searcher()


def build_in_memory() -> tantivy.Searcher:
    return _update(tantivy.Index(SCHEMA), set())


@reading_index()
def _update(index: tantivy.Index, held: set[int]) -> tantivy.Searcher:
    wanted = set(wanted_work())
    if held != wanted:
        writer = index.writer(heap_size=64_000_000, num_threads=1)
        try:
            writer.garbage_collect_files()  # those of a write that failed
            for revision in held - wanted:
                writer.delete_documents_by_query(tantivy.Query.term_query(SCHEMA, "revision", revision))
            for document in documents(wanted - held):
                writer.add_document(document)
            writer.commit()
        finally:
            writer.wait_merging_threads()  # also gives up tantivy's own lock
        index.reload()
    return index.searcher()
