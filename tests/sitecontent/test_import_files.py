from io import StringIO
from zipfile import ZIP_BZIP2

import pytest
from django.core.management import CommandError, call_command

from sitecontent.importing import SourceError, files, read_source
from sitecontent.models import Article
from tests.sitecontent.files import docx, import_file, paragraph, xlsx, zipped

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("english")]
PAGE = "# מחירון\n\nהודעה עולה שקל."


def stored(*fields):
    return Article.objects.values_list(*fields).get()


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1255"])
def test_markdown_reads_the_same_however_it_was_saved(tmp_path, encoding, newline):
    text = "\n---\nTitle: מחירון\ndescription: כמה עולה\nurl: /pricing/\n---\n# מחירון\n\nשורה\nועוד אחת\n"
    import_file(tmp_path / "a.md", text.replace("\n", newline).encode(encoding))
    assert stored("key", "title", "summary", "body", "url") == ("file:a.md", "מחירון", "כמה עולה", "שורה\nועוד אחת", "")


@pytest.mark.parametrize(
    ("text", "field", "value"),
    [
        ("טקסט", "title", "שם הקובץ"),
        ("כותרת\n===\nטקסט", "title", "כותרת"),
        ("---\ntitle: 1.10\n---\nטקסט", "title", "1.10"),
        ("---\nkey: legal:terms\n---\nטקסט", "kind", "legal"),
        ("---\ndraft: true\n---\nטקסט", "published", False),
        ("+++\ndraft = true\n+++\nטקסט", "published", False),
        ("---\npublished: 2026-01-01\n---\nטקסט", "published", True),
        ("---\nפתיחה\n---\nטקסט", "body", "---\nפתיחה\n---\nטקסט"),
    ],
)
def test_front_matter_is_understood(tmp_path, text, field, value):
    import_file(tmp_path / "שם_הקובץ.md", text)
    assert stored(field) == (value,)


def test_a_word_document_keeps_its_headings_and_tables(tmp_path):
    rows = "".join(f"<w:tr><w:tc>{paragraph(a)}</w:tc><w:tc>{paragraph(b)}</w:tc></w:tr>" for a, b in ["אב", "12"])
    document = docx(
        paragraph("מחירון", "a3"), paragraph("חבילות", "2"), paragraph("יש שתיים."), f"<w:tbl>{rows}</w:tbl>"
    )
    import_file(tmp_path / "a.docx", document)
    assert stored("title", "body") == ("מחירון", "## חבילות\n\nיש שתיים.\n\n| א | ב |\n| --- | --- |\n| 1 | 2 |")


def test_an_html_file_gives_its_text_and_no_script(tmp_path):
    page = '<meta charset="windows-1255"><h1>מחירון</h1><p>הודעה עולה שקל אחד.</p><script>alert(1)</script>'
    import_file(tmp_path / "a.html", page.encode("cp1255"))
    assert stored("key", "title", "body") == ("file:a.html", "מחירון", "הודעה עולה שקל אחד.")


def test_bad_files_are_named_and_the_rest_of_a_folder_imports(tmp_path):
    bad = {"a.odt": "x", "b.docx": "x", "c.xlsx": "x", "d.md": "---\na: b: c\n---\nx", "e.md": "", "f.jsonl": "{"}
    for name, text in {**bad, "good.md": PAGE, ".DS_Store": "x", "~$b.docx": "x"}.items():
        (tmp_path / name).write_text(text)
    (tmp_path / "link.md").symlink_to(tmp_path / "good.md")
    report = import_file(tmp_path)
    assert [each.name for each in report.skipped] == [*bad, "link.md"]
    assert "unsupported" in report.skipped[0].reason
    assert report.created == ["file:good.md"]


def test_a_zip_updates_what_its_folder_made(tmp_path):
    (tmp_path / "help/guides").mkdir(parents=True)
    (tmp_path / "help/guides/מחיר.md").write_text(PAGE)
    import_file(tmp_path / "help")
    archive = zipped({"help/": "", "help/guides/מחיר.md": PAGE, "__MACOSX/help/guides/._מחיר.md": "\0"})
    assert str(import_file(tmp_path / "Archive.zip", archive)) == "0 created, 0 changed, 1 unchanged."


@pytest.mark.parametrize("encoding", ["cp862", "cp1255", "utf-8"])
@pytest.mark.parametrize("title", ["מחירון", "א", "דף", "שאלות 2024", "SMS לחול"])
def test_hebrew_names_in_a_zip_that_does_not_declare_their_encoding(tmp_path, encoding, title):
    name = title.encode(encoding)
    archive = zipped({f"{'x' * len(name)}.md": "טקסט"}).replace(b"x" * len(name), name)
    import_file(tmp_path / "a.zip", archive)
    assert stored("key", "title") == (f"file:{title}.md", title)


def test_a_long_path_still_has_a_key_of_its_own(tmp_path):
    archive = zipped({f"{'א' * 300}{number}.md": PAGE for number in range(2)})
    assert len(import_file(tmp_path / "a.zip", archive).created) == 2


def test_a_member_that_cannot_be_unpacked_within_bounds_is_skipped(tmp_path):
    assert (
        "ordinary compression" in import_file(tmp_path / "a.zip", zipped({"a.md": PAGE}, ZIP_BZIP2)).skipped[0].reason
    )


@pytest.mark.parametrize(
    ("name", "content", "limit"),
    [
        ("a.zip", zipped({"a.md": PAGE}), "MAX_FILE_BYTES"),
        ("a.zip", zipped({"a.md": PAGE}), "MAX_UNPACKED_BYTES"),
        ("a.zip", zipped({"a.md": PAGE, "b.md": PAGE}), "MAX_FILES"),
        ("a.docx", docx(paragraph("א" * 9000)), "MAX_UNPACKED_WORD_BYTES"),
        ("a.xlsx", xlsx([["title", "body"], ["א", "ב"]]), "MAX_UNPACKED_TABLE_BYTES"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_archive_past_a_limit_is_refused(tmp_path, monkeypatch, name, content, limit):
    monkeypatch.setattr(files, limit, 1)
    with pytest.raises(SourceError, match="over the limit"):
        import_file(tmp_path / name, content)
    assert not Article.objects.exists()


def test_a_file_past_its_formats_limit_is_refused(tmp_path):
    with pytest.raises(SourceError, match="over the limit of 10 MB"):
        import_file(tmp_path / "a.md", bytes(files.MAX_PAGE_BYTES + 1))


def test_only_the_command_line_may_name_a_path(tmp_path):
    with pytest.raises(SourceError, match="http"):
        read_source(str(tmp_path), trusted=False)


def test_a_dry_run_on_the_command_line_lists_what_would_happen(tmp_path):
    (tmp_path / "a.md").write_text(PAGE)
    (tmp_path / "b.odt").write_text("x")
    output, warnings = StringIO(), StringIO()
    call_command("content_import", str(tmp_path), "--dry-run", stdout=output, stderr=warnings)
    assert output.getvalue().splitlines() == [
        "created: file:a.md",
        "    # מחירון",
        "    הודעה עולה שקל.",
        "Dry run, so nothing was saved: 1 created, 0 changed, 0 unchanged, 1 skipped.",
    ]
    assert "Skipped b.odt: This kind of file is unsupported" in warnings.getvalue()
    assert not Article.objects.exists()


def test_an_import_in_which_everything_was_skipped_fails(tmp_path):
    (tmp_path / "b.odt").write_text("x")
    with pytest.raises(CommandError, match="Nothing could be imported"):
        call_command("content_import", str(tmp_path), stderr=StringIO())
