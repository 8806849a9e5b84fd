import pytest

from sitecontent.importing import Draft, SourceError, files, read_source
from tests.sitecontent.files import zipped

INNER = zipped({"index.md": "טקסט" * 100})


def read(path, content=None):
    if content:
        path.write_bytes(content)
    return read_source(str(path), trusted=True)


def names(items):
    return [each.key if isinstance(each, Draft) else each.name for each in items]


def test_each_inner_zip_is_a_folder(tmp_path):
    members = {"a.zip": INNER, "b.ZIP": INNER, "bad.zip": b"x", "c.md": "טקסט".encode()}
    for name, content in members.items():
        (tmp_path / name).write_bytes(content)
    expected = ["file:c.md", "file:a/index.md", "file:b/index.md", "bad.zip"]
    assert names(read(tmp_path)) == expected
    assert names(read(tmp_path / "all.zip", zipped(members))) == expected


def test_a_zip_that_only_wraps_another_adds_nothing_to_the_keys(tmp_path):
    assert names(read(tmp_path / "a.zip", zipped({"Export-5d1c.zip": INNER}))) == ["file:index.md"]


def test_zips_are_read_to_a_stated_depth(tmp_path):
    three_deep = zipped({"b.zip": zipped({"c.zip": INNER})})
    assert names(read(tmp_path / "a.zip", three_deep)) == ["file:index.md"]
    (skipped,) = read(tmp_path / "a.zip", zipped({"a.zip": three_deep}))
    assert "3 deep" in skipped.reason


@pytest.mark.parametrize(("limit", "value"), [("MAX_FILES", 4), ("MAX_UNPACKED_BYTES", 1500)])
def test_limits_count_the_whole_before_anything_is_read(tmp_path, monkeypatch, limit, value):
    monkeypatch.setattr(files, limit, value)
    members = {"a.md": b"text", "b.zip": INNER, "c.zip": INNER}
    for name, content in members.items():
        (tmp_path / name).write_bytes(content)
    with pytest.raises(SourceError, match="over the limit"):
        next(iter(read(tmp_path)))
    with pytest.raises(SourceError, match="over the limit"):
        next(iter(read(tmp_path / "all.zip", zipped(members))))
