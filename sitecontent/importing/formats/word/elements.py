"""Reading and making WordprocessingML elements."""

from lxml import etree

from sitecontent.importing.formats.common.office_package import Element, is_on

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"


def child(parent: Element | None, *path: str) -> Element | None:
    for name in path:
        if parent is not None:
            parent = next(parent.iterchildren(W + name), None)
    return parent


def value(parent: Element | None, *path: str) -> str:
    found = child(parent, *path)
    return "" if found is None else str(found.get(f"{W}val", ""))


def number(text: str | None, default: int) -> int:
    return int(text) if text and text.isdecimal() and len(text) < 10 else default


def is_set(switch: Element | None) -> bool:
    return switch is not None and is_on(switch.get(f"{W}val", "1"))


def make(name: str, *children: Element, text: str | None = None, **attributes: str) -> Element:
    element = etree.Element(W + name, {W + key: given for key, given in attributes.items()})
    element.text = text
    element.extend(children)
    return element


def set_property(owner: Element, group: str, setting: Element) -> None:
    """Replaces one setting in a run's `rPr` or a paragraph's `pPr`."""
    properties = child(owner, group)
    if properties is None:
        owner.insert(0, properties := make(group))
    etree.strip_elements(properties, setting.tag)
    properties.append(setting)


def remove(element: Element) -> None:
    if element.getparent() is not None:
        element.getparent().remove(element)


def has_text(element: Element) -> bool:
    return any((text.text or "").strip() for text in element.iter(f"{W}t"))
