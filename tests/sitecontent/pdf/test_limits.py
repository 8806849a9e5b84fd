import zlib

import billiard
import pytest

from sitecontent.importing import SourceError, files
from sitecontent.importing.formats.pdf import read_pdf
from tests.sitecontent.files import import_file
from tests.support.pdfs import hebrew, pdf, stream

pytestmark = pytest.mark.usefixtures("english")
GOOD = pdf([hebrew("טקסט תקין", 200)])


def test_too_many_pages_are_refused():
    with pytest.raises(SourceError, match="limit of 1000 pages"):
        read_pdf(pdf(*[[]] * 1001), "a.pdf")


def test_too_many_bytes_are_refused():
    with pytest.raises(SourceError, match="limit of 50 MB"):
        read_pdf(GOOD + bytes(files.MAX_PDF_BYTES), "a.pdf")


@pytest.mark.parametrize("limit", ["MAX_PDF_PAGE_SECONDS", "MAX_PDF_SECONDS"])
def test_an_endless_file_is_stopped(monkeypatch, limit):
    monkeypatch.setattr(files, limit, 1)
    form = "/Subtype/Form/BBox[0 0 9 9]/Resources<</XObject<</X {} 0 R>>>>"
    forms = [stream("/X Do " * 10, form.format(8 + depth)) for depth in range(12)]
    with pytest.raises(SourceError, match="too long"):
        read_pdf(pdf(["/X Do"], resources="/XObject<</X 7 0 R>>", more=forms), "a.pdf")


def test_a_decompression_bomb_is_stopped(monkeypatch):
    monkeypatch.setattr(files, "MAX_PDF_MEMORY_BYTES", 250 * files.MB)
    packer = zlib.compressobj()
    first, block = (packer.compress(b" " * files.MB) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    with pytest.raises(SourceError, match="too much memory"):
        read_pdf(pdf(stream(first + block * 2000, "/Filter/Fl")), "a.pdf")


@pytest.mark.django_db
def test_a_damaged_file_fails_alone(tmp_path):
    (tmp_path / "cut.pdf").write_bytes(GOOD[:150])
    (tmp_path / "good.pdf").write_bytes(GOOD)
    (tmp_path / "loop.pdf").write_bytes(GOOD.replace(b"/Kids[7 0 R]", b"/Kids[2 0 R]"))
    report = import_file(tmp_path)
    assert report.created == ["file:good.pdf"]
    assert {each.name: "damaged" in each.reason for each in report.skipped} == {"cut.pdf": True, "loop.pdf": True}


def test_a_daemonic_process_such_as_a_celery_worker_reads_a_pdf():
    results = billiard.SimpleQueue()
    worker = billiard.Process(target=lambda: results.put(read_pdf(GOOD, "a.pdf")[0].body), daemon=True)
    worker.start()
    worker.join()
    assert worker.exitcode == 0
    assert results.get().endswith("טקסט תקין")
