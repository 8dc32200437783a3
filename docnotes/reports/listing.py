"""What `list` prints."""

from collections.abc import Iterator
from itertools import groupby

from docnotes.reports.records import as_csv, as_json, columns, records
from docnotes.reports.safety import log_line, one_line
from docnotes.results import Listing, Reference

Group = tuple[str, list[Reference]]


def listing_json(listing: Listing) -> str:
    sections = [
        {"number": item.number}
        | dict(zip(("footnote", "endnote"), records([item.footnote, item.endnote]), strict=True))
        for item in listing.sections
    ]
    references = records(listing.references)
    return as_json(sections=sections, references=references, warnings=listing.warnings)


def listing_csv(listing: Listing) -> str:
    return as_csv(columns(Reference), records(listing.references))


def groups(listing: Listing) -> Iterator[Group]:
    """The references under each section and heading."""
    for (section, heading), items in groupby(
        listing.references, key=lambda item: (item.section, item.heading)
    ):
        yield f"Section {section}" + (f": {heading}" if heading else ""), list(items)


def mark_label(item: Reference) -> str:
    if item.certain and item.mark == item.intended and not item.revision:
        return item.mark
    remarks = [
        f"intended {item.intended}" if item.intended != item.mark else "",
        "" if item.certain else "estimated",
        item.revision or "",
    ]
    return f"{item.mark} ({', '.join(filter(None, remarks))})"


def listing_text(listing: Listing) -> str:
    lines = []
    for title, items in groups(listing):
        labels = [mark_label(item) for item in items]
        width = max(map(len, labels))
        lines.append(log_line(title))
        for item, label in zip(items, labels, strict=True):
            context = f"  [after: {item.context}]" if item.context else ""
            lines.append(log_line(f"  {item.kind:8} {label:{width}}  {item.text}{context}"))
    return "\n".join(lines or ["No notes."]) + "\n"


def print_table(listing: Listing) -> None:
    """For a terminal. Text objects keep rich from reading brackets as markup."""
    from rich.box import SIMPLE_HEAD
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    console = Console()
    for title, items in groups(listing):
        table = Table(box=SIMPLE_HEAD, expand=True, show_edge=False)
        table.add_column("Kind", width=8, style="dim")
        table.add_column("Mark", min_width=4, style="bold")
        table.add_column("After", ratio=1, style="dim", overflow="fold")
        table.add_column("Note", ratio=3, overflow="fold")
        for item in items:
            cells = (item.kind, mark_label(item), item.context, item.text)
            table.add_row(*(Text(one_line(text)) for text in cells))
        console.print(Text(one_line(title), style="bold underline"), table, "", sep="\n")
