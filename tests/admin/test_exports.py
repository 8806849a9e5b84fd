import codecs
import csv
import io

import pytest

from sandy.models import LedgerEntry
from tests.support.traffic import asked


def rows_of(response):
    content = b"".join(response.streaming_content)
    assert content.startswith(codecs.BOM_UTF8)
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"))))[1:]


@pytest.mark.parametrize("screen", ["exchange", "conversation"])
def test_filtered_transcripts_open_in_excel_as_hebrew_and_a_formula_stays_text(operator, screen):
    kept = asked('כמה עולה, "בערך"?', answer="=1+1", outcome="quoted")
    asked("אחר")
    (row,) = rows_of(operator.get(f"/admin/sandy/{screen}/export/?outcome=quoted"))
    assert row[3:5] == ['כמה עולה, "בערך"?', "'=1+1"]
    assert kept.conversation.token not in str(row)


def test_the_filtered_ledger_is_exported_to_the_nanodollar_and_a_formula_stays_text(operator):
    LedgerEntry.objects.create(purpose="visitor", model="=1+1", reserved=9, cost=364_501)
    LedgerEntry.objects.create(purpose="terminal", model="demo", reserved=9)
    (row,) = rows_of(operator.get("/admin/sandy/ledgerentry/export/?by=visitor"))
    assert (row[1], row[6]) == ("'=1+1", "0.000364501")


def test_an_export_keeps_the_lists_order_across_batches(operator, monkeypatch):
    monkeypatch.setattr("sandy.admin.common.exports.ROWS_AT_ONCE", 2)
    for number in range(5):
        asked(f"שאלה {number}")
    rows = rows_of(operator.get("/admin/sandy/exchange/export/"))
    assert [row[3] for row in rows] == [f"שאלה {number}" for number in reversed(range(5))]
