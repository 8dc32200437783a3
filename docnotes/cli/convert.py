from typing import Any

import click

from docnotes.cli import options


@click.command("convert")
@click.argument("file", type=options.PATH)
@click.option("--to", type=click.Choice(["footnotes", "endnotes"]), required=True)
@click.option("--all", "convert_all", is_flag=True, help="Also notes marked with a symbol.")
@click.option(
    "--position",
    type=click.Choice(["section", "document"]),
    help="Endnotes stand at the end of this.",
)
@options.writing_options
def command(file: str, to: str, **given: Any) -> int:
    """Turn footnotes into endnotes, or the reverse."""
    from docnotes.cli.writing import write
    from docnotes.writer.options import target_kind

    return write([file], convert_to=target_kind(to), **given)
