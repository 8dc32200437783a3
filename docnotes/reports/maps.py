"""The map of old and new marks."""

from collections.abc import Sequence

from docnotes.reports import records
from docnotes.reports.safety import file_name
from docnotes.results import Changes, MarkChange


def render_map(results: Sequence[tuple[str, Changes]], as_json: bool) -> str:
    rows = [
        row | {"file": file_name(name)}
        for name, changes in results
        for row in records.records(changes.marks)
    ]
    if as_json:
        return records.as_json(marks=rows)
    return records.as_csv([*records.columns(MarkChange), "file"], rows)
