import time
from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError
from django.utils import translation

from sitecontent.importing import Report, SourceError, read_source, run_import
from sitecontent.importing.formats import SUFFIXES
from sitecontent.importing.readers import is_address
from sitecontent.importing.web.options import GivenOptions
from sitecontent.management.content_command import ContentCommand
from sitecontent.management.report_lines import outcome_lines, warning_lines

PROGRESS_SECONDS = 2


class Command(ContentCommand):
    help = "Creates or updates articles by key, and reports what was created, changed, kept and skipped."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("source", help=f"a site's address or sitemap, a folder, or a file: {' '.join(SUFFIXES)}")
        parser.add_argument("--dry-run", action="store_true", help="show what would happen, and change nothing")
        parser.add_argument("--overwrite", action="store_true", help="replace the changes that editors made, too")
        files = parser.add_argument_group("files")
        files.add_argument("--name", default="", help="what the source is remembered by; default: its path")
        files.add_argument("--unpublish-absent", action="store_true", help="unpublish what it once held, and lacks now")
        site = parser.add_argument_group("a site (each is remembered until it is given again; '' clears it)")
        site.add_argument("--include", action="append", metavar="PATTERN", help="read only matching addresses")
        site.add_argument("--exclude", action="append", metavar="PATTERN", help="leave out matching addresses")
        site.add_argument("--selector", metavar="CSS", help="where a page's main text is")

    def handle(self, *args: Any, source: str, dry_run: bool, overwrite: bool, **options: Any) -> None:
        self.shown_at = time.monotonic()
        crawl = _crawl_options(options)
        if (options["name"] or options["unpublish_absent"]) if is_address(source) else crawl:
            raise CommandError("--name and --unpublish-absent are for files; patterns and a selector are for a site.")
        try:
            with translation.override("en"):
                report = run_import(
                    read_source(source, trusted=True, dry_run=dry_run, name=options["name"], options=crawl),
                    dry_run=dry_run,
                    overwrite=overwrite,
                    unpublish_absent=options["unpublish_absent"],
                    progress=self._show_progress,
                )
        except SourceError as error:
            raise CommandError(f"{source}: {error}") from error
        except KeyboardInterrupt:
            raise CommandError("Interrupted. Run the same import again to finish it.", returncode=130) from None
        for line in warning_lines(report):
            self.stderr.write(_printable(line), style_func=str)
        if not report.read:
            self.stderr.write(f"{source} holds no articles.")
        elif report.read == len(report.skipped):
            raise CommandError(f"{source}: Nothing could be imported.")
        if dry_run or options["verbosity"] > 1:
            for line in outcome_lines(report):
                self.stdout.write(_printable(line))
        self.stdout.write(f"Dry run, so nothing was saved: {report}" if dry_run else str(report))

    def _show_progress(self, report: Report) -> None:
        if time.monotonic() - self.shown_at >= PROGRESS_SECONDS:
            self.shown_at = time.monotonic()
            self.stderr.write(f"{report.read:,} read...", style_func=str)


def _crawl_options(given: dict[str, Any]) -> GivenOptions:
    """An empty value clears that option."""
    options: GivenOptions = {}
    for name in ("include", "exclude"):
        if given[name] is not None:
            options[name] = tuple(filter(None, given[name]))
    if given["selector"] is not None:
        options["selector"] = given["selector"]
    return options


def _printable(line: str) -> str:
    """Names come from the source, which must not steer the terminal."""
    return "".join(char if char.isprintable() else " " for char in line)
