import sys

import click

from docnotes.api.inspecting import read
from docnotes.cli import options
from docnotes.cli.streams import emit, warn

# rich lays out about a thousand rows a second.
_LARGEST_TABLE = 1000


@click.command("list")
@click.argument("file", type=options.PATH)
@options.formats("table", "json", "csv")
@options.flag("--accepted", "Number the notes as if all tracked changes were accepted.")
@options.limit_factor
def command(file: str, form: str, accepted: bool, limit_factor: int) -> None:
    """Show every note with the mark that Word gives it."""
    from docnotes.reports.listing import listing_csv, listing_json, listing_text, print_table

    listing = read(file, accepted=accepted, limit_factor=limit_factor)
    on_terminal = sys.stdout is not None and sys.stdout.isatty()
    if form == "table" and on_terminal and 0 < len(listing.references) <= _LARGEST_TABLE:
        print_table(listing)
    else:
        emit({"table": listing_text, "json": listing_json, "csv": listing_csv}[form](listing))
    for warning in listing.warnings:
        warn(file, warning)
