"""Takes many elements out of a tree at once. One at a time, each would copy all the text gathered before it."""

from collections.abc import Iterable, Iterator

from lxml import html


def drop_tags(elements: Iterable[html.HtmlElement]) -> None:
    """What they hold stays."""
    _drop(set(elements), keeps_content=True)


def drop_trees(elements: Iterable[html.HtmlElement]) -> None:
    """What they hold goes too."""
    _drop(set(elements), keeps_content=False)


def _drop(dropped: set[html.HtmlElement], *, keeps_content: bool) -> None:
    def what_stays(inside: html.HtmlElement) -> Iterator[html.HtmlElement | str]:
        for child in inside:
            if child not in dropped:
                yield child
                continue
            if keeps_content:
                yield child.text or ""
                yield from what_stays(child)
            yield child.tail or ""

    for parent in {each.getparent() for each in dropped} - dropped - {None}:
        last = None
        gained: dict[html.HtmlElement | None, list[str]] = {last: []}  # the text that joins each child's tail
        for each in what_stays(parent):
            if isinstance(each, str):
                gained[last].append(each)
            else:
                last, gained[each] = each, []
        if opening := "".join(gained.pop(None)):
            parent.text = (parent.text or "") + opening
        parent[:] = list(gained)
        for child, texts in gained.items():
            if child is not None and any(texts):
                child.tail = (child.tail or "") + "".join(texts)
