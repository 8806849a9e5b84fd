"""Takes out what the author hid or deleted."""

from collections.abc import Iterator

from sitecontent.importing.formats.common.office_package import Element

from .elements import W, child, has_text, is_set, make, remove, set_property
from .omissions import Omission
from .styles import Styles

_FIELD_PARTS = (f"{W}fldChar", f"{W}instrText")


def remove_hidden(root: Element, styles: Styles) -> Iterator[Omission]:
    filled_rows = [row for row in root.iter(f"{W}tr") if has_text(row)]
    yield from _remove_rows_and_cells(root)
    yield from _remove_deletions(root)
    yield from _remove_hidden_runs(root, styles)
    for row in filled_rows:
        if not has_text(row):
            remove(row)
    _join_paragraphs(root, styles)
    if next(root.iter(f"{W}commentReference"), None) is not None:
        yield Omission.COMMENTS


def _remove_rows_and_cells(root: Element) -> Iterator[Omission]:
    for part in list(root.iter(f"{W}tr", f"{W}tc")):
        if is_set(child(part, "trPr", "hidden")):
            remove(part)
            yield Omission.HIDDEN
        elif child(part, "trPr", "del") is not None or child(part, "tcPr", "cellDel") is not None:
            remove(part)
            yield Omission.DELETIONS


def _remove_deletions(root: Element) -> Iterator[Omission]:
    for deletion in list(root.iter(f"{W}del", f"{W}moveFrom")):
        if len(deletion):  # an empty one marks the end of a paragraph
            remove(deletion)
            yield Omission.DELETIONS


def _remove_hidden_runs(root: Element, styles: Styles) -> Iterator[Omission]:
    by_table = {table: styles.table_setting(table, "rPr", "vanish") for table in root.iter(f"{W}tbl")}
    for run in list(root.iter(f"{W}r")):
        (vanish,) = styles.run_settings(run, next(run.iterancestors(f"{W}p"), None), "vanish")
        if vanish is None:
            vanish = by_table.get(next(run.iterancestors(f"{W}tbl"), None))
        if not is_set(vanish):
            continue
        if has_text(run):
            yield Omission.HIDDEN
        # A field that lost its end would run on to the end of the document.
        run[:] = [part for part in run if part.tag in _FIELD_PARTS]
        for part in run:
            del part[:]


def _join_paragraphs(root: Element, styles: Styles) -> None:
    """A paragraph whose mark was deleted joins the next. One that is all hidden takes no number."""
    carried: dict[Element, list[Element]] = {}
    for paragraph in list(root.iter(f"{W}p")):
        properties = child(paragraph, "pPr")
        is_deleted = any(child(properties, "rPr", name) is not None for name in ("del", "moveFrom"))
        (vanish,) = styles.run_settings(properties, paragraph, "vanish")
        content = carried.pop(paragraph, [])
        if not (is_deleted or content or is_set(vanish)):
            continue
        content += (part for part in paragraph if part is not properties)
        following = paragraph.getnext()
        if is_deleted and following is not None and following.tag == f"{W}p":
            carried[following] = content
            remove(paragraph)
            continue
        paragraph[:] = content if properties is None else [properties, *content]
        if properties is not None:
            properties[:] = [each for each in properties if each.tag != f"{W}rPr"]
        if (is_deleted or is_set(vanish)) and not has_text(paragraph):
            set_property(paragraph, "pPr", make("numPr", make("numId", val="0")))
