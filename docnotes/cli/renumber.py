from typing import Any

import click

from docnotes.cli import options
from docnotes.model import KINDS


@click.command("renumber")
@click.argument("files", nargs=-1, required=True, type=options.PATH)
@options.writing_options
@click.option("--kind", type=click.Choice(KINDS), help="Renumber only this kind of note.")
@options.flag("--keep-marks", "Repair the structure, and change no note's mark.")
@options.flag("--chain", "Start each file where the one before ended.")
@click.option(
    "--since",
    type=options.PATH,
    metavar="OLD|tracked",
    help="Mend typed references that were right in an older version.",
)
def command(files: tuple[str, ...], **given: Any) -> int:
    """Renumber and repair the notes, and change nothing else."""
    from docnotes.cli.writing import write

    return write(files, **given)
