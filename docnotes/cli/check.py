import sys
from collections.abc import Callable, Iterable, Sequence
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

import click

from docnotes.cli import options
from docnotes.cli.streams import complain, emit
from docnotes.errors import InputError

if TYPE_CHECKING:
    from docnotes.reports.findings import FileReport

_REPORT_MODULES = {
    "text": "findings",
    "json": "findings",
    "sarif": "sarif",
    "junit": "junit",
    "github": "findings",
    "html": "page",
}


@click.command("check")
@click.argument("paths", nargs=-1, required=True, type=options.PATH)
@options.formats(*_REPORT_MODULES)
@click.option("--strict/--no-strict", default=None, help="Fail on warnings too.")
@click.option("--select", multiple=True, metavar="RULE,RULE", help="Run only these rules.")
@click.option("--extend-select", multiple=True, metavar="RULE,RULE", help="Run these as well.")
@click.option("--ignore", multiple=True, metavar="RULE,RULE", help="Leave these rules out.")
@click.option("--severity", multiple=True, metavar="RULE=error|warning|off")
@click.option("-j", "--jobs", type=click.IntRange(min=1), metavar="N", help="Default: every core.")
@options.config
@options.limit_factor
def command(
    paths: tuple[str, ...],
    form: str,
    strict: bool | None,
    select: tuple[str, ...],
    extend_select: tuple[str, ...],
    ignore: tuple[str, ...],
    severity: tuple[str, ...],
    jobs: int | None,
    config: str | None,
    limit_factor: int,
) -> int:
    """Check the notes of files and folders. Exit 1 on errors, 2 if a file cannot be read."""
    from docnotes.api.batches import check_files, find_documents, usable_cores
    from docnotes.settings import Settings, load_settings

    files = find_documents(paths)
    if not files and not all(Path(path).name.startswith("~$") for path in paths):
        raise InputError(f"{', '.join(paths)}: no Word documents were found")
    levels = dict(item.partition("=")[::2] for items in severity for item in items.split(","))
    by_folder: dict[Path, Settings] = {}
    for path in map(Path, files):
        if path.parent not in by_folder:
            settings = load_settings(config, path)
            settings = settings.overridden(select or None, ignore, levels, extend_select)
            settings.severities()  # A wrong selection fails once, not for each file.
            by_folder[path.parent] = (
                settings if strict is None else settings._replace(strict=strict)
            )
    tasks = [(file, by_folder[Path(file).parent], limit_factor, form == "html") for file in files]
    reports = _collect(check_files(tasks, jobs or usable_cores()), len(tasks))
    errors = [report.error for report in reports if report.error is not None]
    for error in errors:
        complain(error)
    emit(_renderer(form)(reports))
    if errors:
        return 2
    return int(any(report.fails_on(item) for report in reports for item in report.findings))


def _renderer(form: str) -> "Callable[[Sequence[FileReport]], str]":
    module = import_module(f"docnotes.reports.{_REPORT_MODULES[form]}")
    return getattr(module, f"findings_{form}")  # type: ignore[no-any-return]


def _collect(reports: "Iterable[FileReport]", total: int) -> "list[FileReport]":
    if total < 2 or sys.stderr is None or not sys.stderr.isatty():
        return list(reports)
    from rich.console import Console
    from rich.progress import track

    # No refresh thread: workers are forked once this has begun.
    console = Console(stderr=True)
    return list(
        track(reports, "Checking", total, auto_refresh=False, console=console, transient=True)
    )
