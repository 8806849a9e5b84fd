"""Formatting that is set directly or inherited through styles."""

from sitecontent.importing.formats.common.office_package import Element, is_on

from .elements import W, child, value

_MAX_ANCESTORS = 20  # styles may be based on each other in a circle


class Styles:
    def __init__(self, root: Element) -> None:
        self._styles = {style.get(f"{W}styleId"): style for style in root.iterchildren(f"{W}style")}
        usual = (name for name, style in self._styles.items() if _is_usual_for_paragraphs(style))
        self._usual = next(usual, "")
        self._found: dict[tuple[str, ...], Element | None] = {}
        self._of_paragraphs: dict[Element | None, str] = {}

    def setting(self, style: str, *path: str) -> Element | None:
        """From the style, or the nearest one that it is based on."""
        key = (style, *path)
        if key not in self._found:
            found, current = None, self._styles.get(style)
            for _ancestor in range(_MAX_ANCESTORS):
                if current is None or (found := child(current, *path)) is not None:
                    break
                current = self._styles.get(value(current, "basedOn"))
            self._found[key] = found
        return self._found[key]

    def of_paragraph(self, paragraph: Element | None) -> str:
        if paragraph not in self._of_paragraphs:  # each of its runs asks, and a search passes them all
            self._of_paragraphs[paragraph] = value(paragraph, "pPr", "pStyle") or self._usual
        return self._of_paragraphs[paragraph]

    def table_setting(self, table: Element, *path: str) -> Element | None:
        return self.setting(value(table, "tblPr", "tblStyle"), *path)

    def paragraph_setting(self, paragraph: Element, *path: str) -> Element | None:
        direct = child(paragraph, "pPr", *path)
        return self.setting(self.of_paragraph(paragraph), "pPr", *path) if direct is None else direct

    def run_settings(self, run: Element | None, paragraph: Element | None, *names: str) -> list[Element | None]:
        """`run` may be a paragraph's `pPr`, which holds the formatting of its closing mark."""
        properties = child(run, "rPr")
        styles = (value(properties, "rStyle"), self.of_paragraph(paragraph))
        settings = []
        for name in names:
            found = child(properties, name)
            for style in styles:
                if found is None and style:
                    found = self.setting(style, "rPr", name)
            settings.append(found)
        return settings


def _is_usual_for_paragraphs(style: Element) -> bool:
    return style.get(f"{W}type") == "paragraph" and is_on(style.get(f"{W}default"))
