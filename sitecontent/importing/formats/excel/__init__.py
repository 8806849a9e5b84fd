"""An Excel workbook, with a table on each sheet.

The XML is streamed here, since openpyxl's streaming mode gives no links, merged cells or hidden rows, its other mode
holds an object for every cell, and neither opens the Strict format.
"""

from .reader import read_xlsx

__all__ = ["read_xlsx"]
