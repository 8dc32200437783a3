"""The functions that change documents. The writer is imported only when one is called."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypedDict, Unpack

from docnotes.api.inspecting import Config
from docnotes.model import Kind
from docnotes.package.opening import Source
from docnotes.results import Changes

if TYPE_CHECKING:
    from docnotes.api.jobs import Context
    from docnotes.package.saving import Output


class SharedOptions(TypedDict, total=False):
    """Keywords of every function here. Each is the command's option of that name."""

    restart: str | Sequence[int] | None
    start: int | None
    number_format: str | None
    chapter_style: str | None
    chapter_level: int | None
    drop_orphans: bool
    make_automatic: bool
    keep_typed: bool
    link: bool
    track: bool
    author: str
    force: bool
    dry_run: bool


def renumber(
    source: Source,
    output: "Output | None" = None,
    *,
    kind: Kind | None = None,
    keep_marks: bool = False,
    since: Source | None = None,
    map_file: Config = None,
    config: Config = None,
    limit_factor: int = 1,
    **options: Unpack[SharedOptions],
) -> Changes:
    """Make Word show the intended marks, repair the notes, and change nothing else.

    Always writes `output`, a path or a binary file. Only a python-docx Document may go without
    one, and is then edited in place. `since` is an older version, or "tracked". Returns the list
    of changes, empty if there are none.
    """
    from docnotes.api.jobs import Job, run_together

    context = _context(options, config, limit_factor, kind=kind, keep_marks=keep_marks)
    return run_together([Job(source, output, since)], context, map_file=map_file)[0]


def renumber_chain(
    sources: "Sequence[str | os.PathLike[str]]",
    folder: "str | os.PathLike[str]",
    *,
    kind: Kind | None = None,
    map_file: Config = None,
    config: Config = None,
    limit_factor: int = 1,
    **options: Unpack[SharedOptions],
) -> list[Changes]:
    """Start each file where the one before ended, and write all of them into `folder`, or none."""
    from docnotes.api.jobs import jobs_into_folder, run_together

    jobs = jobs_into_folder([Path(source) for source in sources], Path(folder))
    context = _context(options, config, limit_factor, kind=kind)
    return run_together(jobs, context, chain=True, folder=Path(folder), map_file=map_file)


def convert(
    source: Source,
    output: "Output | None" = None,
    *,
    to: str,
    all: bool = False,
    position: str | None = None,
    map_file: Config = None,
    config: Config = None,
    limit_factor: int = 1,
    **options: Unpack[SharedOptions],
) -> Changes:
    """Turn notes into "footnotes" or "endnotes". `all` includes those marked with a symbol."""
    from docnotes.api.jobs import Job, run_together
    from docnotes.writer.options import target_kind

    own = {"convert_to": target_kind(to), "convert_all": all, "position": position}
    context = _context(options, config, limit_factor, **own)
    return run_together([Job(source, output)], context, map_file=map_file)[0]


def _context(shared: SharedOptions, config: Config, limit_factor: int, **own: object) -> "Context":
    from docnotes.api.jobs import Context
    from docnotes.writer.options import Options

    for name in shared.keys() - SharedOptions.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {name!r}")
    return Context(Options(**shared, **own), config, limit_factor)  # type: ignore[arg-type]
