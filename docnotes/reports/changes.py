"""What `renumber` and `convert` print."""

from collections.abc import Sequence
from typing import NamedTuple

from docnotes.model import KINDS
from docnotes.reports.records import as_json, records
from docnotes.reports.safety import file_name, log_lines
from docnotes.results import Changes
from docnotes.wording import counted


class Outcome(NamedTuple):
    file: str
    output: str | None
    """None in a dry run, or after an error."""
    changes: Changes
    error: str | None = None


def ranges(changes: Changes) -> dict[str, list[str]]:
    """Each kind's first and last mark, leaving out symbols where there are others."""
    found = {}
    for kind in KINDS:
        marks = [row.new for row in changes.marks if row.kind == kind]
        marks = [mark for mark in marks if any(map(str.isalnum, mark))] or marks
        if marks:
            found[str(kind)] = [marks[0], marks[-1]]
    return found


def changes_text(outcome: Outcome, dry_run: bool, chain: bool) -> str:
    changes = outcome.changes
    head = counted(len(changes), "change") if changes else "no changes"
    if chain:
        spans = (f"{kind}s {first}–{last}" for kind, (first, last) in ranges(changes).items())
        head = f"{', '.join(spans) or 'no notes'}; {head}"
    if dry_run:
        head += " (dry run, nothing written)"
    elif outcome.output != outcome.file:
        head += f", written to {outcome.output}"
    lines = [file_name(f"{outcome.file}: {head}")]
    if dry_run and changes.chapters:
        lines.append(f"  found {counted(len(changes.chapters), 'chapter')}:")
        lines += [f"    {number}. {title}" for number, title in enumerate(changes.chapters, 1)]
    lines += [f"  - {change.message}" for change in changes]
    lines += changes.advice
    return log_lines(lines)


def changes_json(outcomes: Sequence[Outcome]) -> str:
    return as_json(
        files=[
            {
                "file": file_name(item.file),
                "output": item.output and file_name(item.output),
                "changes": records(item.changes),
                "warnings": item.changes.warnings,
                "advice": item.changes.advice,
                "chapters": item.changes.chapters,
                "ranges": ranges(item.changes),
                "error": item.error and file_name(item.error),
            }
            for item in outcomes
        ]
    )
