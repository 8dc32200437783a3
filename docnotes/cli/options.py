"""Options that several commands share."""

from collections.abc import Callable
from typing import Any, TypeVar

import click
from click.shell_completion import CompletionItem

from docnotes.numbering.formats import FORMATS

Function = TypeVar("Function", bound=Callable[..., Any])
Decorator = Callable[[Function], Function]

# The library names the cause of a bad path better than click does.
PATH = click.Path(readable=False)


def completing(
    *words: str,
) -> Callable[[click.Context, click.Parameter, str], list[CompletionItem]]:
    return lambda _context, _parameter, typed: [
        CompletionItem(word) for word in words if word.startswith(typed)
    ]


def formats(*names: str) -> Decorator[Any]:
    choices = click.Choice(names)
    return click.option("--format", "form", type=choices, default=names[0], show_default=True)


def flag(name: str, help_text: str) -> Decorator[Any]:
    return click.option(name, is_flag=True, help=help_text)


config = click.option("--config", type=PATH, help="Settings file, instead of the nearest one.")
limit_factor = click.option(
    "--limit-factor",
    type=click.IntRange(min=1),
    default=1,
    metavar="N",
    help="Multiply the limits on size, members and nesting.",
)

_WRITING = (
    click.option("-o", "--output", type=PATH, help="The new file; with several files, a folder."),
    flag("--in-place", "Replace the input."),
    flag("--dry-run", "Say what would change, and write no document."),
    click.option(
        "--restart",
        metavar="section|never|page|chapter|N,N",
        shell_complete=completing("section", "never", "page", "chapter"),
        help="Where numbers restart; N,N lists sections.",
    ),
    click.option("--start", type=int, metavar="N", help="The document's first number."),
    click.option(
        "--number-format",
        metavar="NAME",
        shell_complete=completing(*FORMATS),
        help="Such as decimal, lowerRoman, upperLetter or chicago.",
    ),
    click.option("--chapter-style", metavar="NAME", help="The style that opens a chapter."),
    click.option("--chapter-level", type=int, metavar="N", help="The level that opens a chapter."),
    flag("--make-automatic", "Turn typed note numbers into automatic ones."),
    flag("--drop-orphans", "Remove notes that have no reference."),
    flag("--keep-typed", 'Leave typed references such as "supra note 12" alone.'),
    flag("--link", "Turn typed references into live NOTEREF fields."),
    flag("--track", "Write edited numbers as tracked changes."),
    click.option("--author", default="docnotes", metavar="NAME", help="For tracked changes."),
    click.option("--map", "map_file", type=PATH, help="Write old and new marks: .csv or .json."),
    flag("--force", "Change a signed file, which breaks its signature."),
    formats("text", "json"),
    config,
    limit_factor,
)


def writing_options(function: Function) -> Function:
    for option in reversed(_WRITING):
        function = option(function)
    return function
