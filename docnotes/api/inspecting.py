"""The functions that only read."""

import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, TypeAlias, Union

from docnotes.model import Manuscript
from docnotes.numbering.analysis import Analysis
from docnotes.numbering.listing import listing
from docnotes.package.limits import scaled_limits
from docnotes.package.opening import Source, open_package, path_of
from docnotes.reader.manuscript import read_package
from docnotes.results import Difference, Finding, Listing

if TYPE_CHECKING:
    from docnotes.settings import Settings

Config: TypeAlias = Union[str, "os.PathLike[str]", None]


def load(source: Source, limit_factor: int) -> Manuscript:
    with open_package(source, scaled_limits(limit_factor)) as package:
        return read_package(package).manuscript


def read(source: Source, *, accepted: bool = False, limit_factor: int = 1) -> Listing:
    """The sections, and every note reference with its mark and its note's text.

    `source` is a path, bytes, a binary file or a python-docx Document. With `accepted`, notes are
    numbered as if all tracked changes were accepted.
    """
    manuscript = load(source, limit_factor)
    return listing(Analysis(manuscript.accepted() if accepted else manuscript))


def check(
    source: Source,
    *,
    select: Sequence[str] | None = None,
    ignore: Sequence[str] = (),
    severity: Mapping[str, str] | None = None,
    config: Config = None,
    limit_factor: int = 1,
) -> list[Finding]:
    """The faults in the document's notes, under the same settings as the command."""
    from docnotes.settings import load_settings

    settings = load_settings(config, path_of(source)).overridden(select, ignore, severity)
    return check_with(source, settings, limit_factor, with_notes=False)[0]


def check_with(
    source: Source, settings: "Settings", limit_factor: int, with_notes: bool
) -> tuple[list[Finding], Listing | None]:
    from docnotes.checks.running import find

    severities = settings.severities()
    analysis = Analysis(load(source, limit_factor))
    findings = find(analysis, severities, settings.house_style, settings.patterns)
    return findings, listing(analysis) if with_notes else None


def diff(
    old: Source, new: Source, *, config: Config = None, limit_factor: int = 1
) -> list[Difference]:
    """The notes that were added, removed, moved, edited, renumbered or converted."""
    from docnotes.citations.versions import Comparison, Version
    from docnotes.settings import load_settings

    patterns = load_settings(config, path_of(new)).patterns
    before, after = (Version(Analysis(load(side, limit_factor)), patterns) for side in (old, new))
    return Comparison(before, after).differences()
