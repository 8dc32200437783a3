"""The one path of every change: read, plan, edit."""

from typing import Literal

from docnotes.numbering.analysis import Analysis
from docnotes.package.base import Package
from docnotes.reader.manuscript import Reading, read_package
from docnotes.writer.editing.conversion import Converter
from docnotes.writer.editing.fields import add_bookmarks, mend_fields, name_bookmarks
from docnotes.writer.editing.note_marks import mend_note_marks
from docnotes.writer.editing.notes import point_references, rebuild_parts
from docnotes.writer.editing.rules import write_sections, write_settings
from docnotes.writer.editing.runs import Runs
from docnotes.writer.editing.text import locate, replace_text
from docnotes.writer.editing.workspace import Workspace
from docnotes.writer.options import Options
from docnotes.writer.planning.plan import Plan
from docnotes.writer.planning.planner import make_plan


def revise(package: Package, options: Options, since: Analysis | Literal["tracked"] | None) -> Plan:
    """Edit the package in memory. Every refusal comes before the first edit."""
    reading = read_package(package, chapter_style=options.chapter_style)
    tracked = since == "tracked"
    if isinstance(since, str):
        since = Analysis(read_package(package, rejected=True).manuscript)
    plan = make_plan(Analysis(reading.manuscript), options, since, tracked)
    _carry_out(plan, reading)
    return plan


def _carry_out(plan: Plan, reading: Reading) -> None:
    located = locate(reading, plan.replacements)
    workspace = Workspace(reading.package, reading.parts, reading.w, reading.styles)
    runs = Runs(workspace, plan.options.author)
    converter = None
    if plan.options.convert_to and plan.references != plan.analysis.references:
        converter = Converter(workspace, plan.options.convert_to)
        converter.restyle_beside_references(plan, reading)
    names, new_bookmarks = name_bookmarks(plan, workspace)
    # Offsets hold only until the structure changes, and copies must take the edited text along.
    replace_text(reading, runs, located, names)
    mend_note_marks(plan, reading, workspace)
    add_bookmarks(reading, workspace, runs, names, new_bookmarks)
    mend_fields(plan, reading, runs, names)
    point_references(plan, reading, converter)
    rebuild_parts(plan, reading, workspace, converter)
    write_sections(plan, reading, workspace)
    write_settings(plan, workspace)
