"""An import's report, for a terminal."""

from collections.abc import Iterator

from sitecontent.importing.report import Preview, Report

_SIGNS = {"stored": "- ", "source": "+ ", "both": "  "}


def outcome_lines(report: Report) -> Iterator[str]:
    previews = {preview.key: preview for preview in report.previews}
    for outcome in ("created", "changed", "unpublished"):
        for key in getattr(report, outcome):
            yield f"{outcome}: {key}"
            if preview := previews.get(key):
                yield from (f"    {line}".rstrip() for line in _preview_lines(preview))


def _preview_lines(preview: Preview) -> Iterator[str]:
    yield f"# {preview.title}"
    yield from preview.text.splitlines()
    for label, lines in preview.differences:
        yield f"{label}:"
        yield from ("…" if side == "gap" else _SIGNS[side] + line for side, line in lines)


def warning_lines(report: Report) -> Iterator[str]:
    yield from (f"Skipped {each.name}: {each.reason}" for each in report.skipped)
    yield from (f"In {each.key}: {each.text}" for each in report.notes)
    yield from (f"Not published, as the source says: {key}" for key in report.drafts)
    yield from (f"Kept an editor's {', '.join(fields)} in {key}." for key, fields in report.kept.items())
    if report.kept:
        yield "Compare the versions in admin, or use --overwrite to take the source's."
    for twin in report.twins:
        yield f"Likely twins: the new {twin.new.key} ({twin.new.title}) and {twin.old.key} ({twin.old.title})."
    yield from (f"No longer in the source, but still published: {each.key} ({each.title})" for each in report.absent)
    if report.absent:
        yield "Use --unpublish-absent to unpublish what has left the source."
    if report.summarised:
        yield f"Summaries made from the opening, and marked for an editor: {len(report.summarised)}."
