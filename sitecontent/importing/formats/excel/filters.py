"""Excel marks a row that a filter leaves out just as it marks one that the author hid."""

from dataclasses import dataclass

from openpyxl.utils import range_boundaries

from sitecontent.importing.formats.common.office_package import Element, is_on
from sitecontent.importing.formats.common.table_rows import TableRow


@dataclass(frozen=True)
class Filter:
    rows: range
    # By column: the values that pass, or None for a condition of another kind, such as "greater than".
    passing: dict[int, frozenset[str] | None]

    def may_hide(self, row: TableRow) -> bool:
        """False for a row that passes, since only its author can have hidden it."""
        return row.number in self.rows and any(
            values is None or row.text(column).strip().casefold() not in values
            for column, values in self.passing.items()
        )


def read_filter(element: Element) -> Filter:
    left, top, _right, bottom = range_boundaries(element.get("ref", "A1"))
    conditions = (each for each in element.iterchildren("{*}filterColumn") if len(each))
    passing = {(left or 1) - 1 + int(each.get("colId", "0")): _passing(each) for each in conditions}
    return Filter(range((top or 1) + 1, (bottom or 2**20) + 1), passing)


def _passing(condition: Element) -> frozenset[str] | None:
    listed = condition.find("{*}filters")
    if listed is None or listed.find("{*}dateGroupItem") is not None:
        return None
    values = [each.get("val", "").strip().casefold() for each in listed]
    return frozenset([*values, ""] if is_on(listed.get("blank")) else values)
