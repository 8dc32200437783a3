"""Bookmarks for new NOTEREF fields, and repairs to the fields that are there."""

import re
from collections.abc import Iterator, Mapping

from docnotes.numbering.fields import CrossReference
from docnotes.package.parsing import Element
from docnotes.reader.manuscript import Reading
from docnotes.reader.scan import FieldNodes
from docnotes.reader.vocabulary import parent_of
from docnotes.writer.editing.runs import Runs
from docnotes.writer.editing.schema import add, remove, set_text
from docnotes.writer.editing.workspace import Workspace
from docnotes.writer.planning.plan import Plan

# Word takes names of _Ref and digits for its own, and hides them.
_STEM = "_Ref9000"


def name_bookmarks(plan: Plan, workspace: Workspace) -> tuple[dict[int, str], list[int]]:
    """A bookmark name for each reference that a field will need, and those that are new."""
    needed = {item.target for item in plan.replacements if item.target is not None}
    needed.update(owner for _, owner in plan.redirected_fields)
    names: dict[int, str] = {}
    targets = plan.analysis.targets
    for (story, bookmark), *others in targets.named.values() if needed else ():
        index = targets.body_reference_in(story, bookmark)
        if index in needed and not others and bookmark.name[4:].isdecimal():
            reference = plan.analysis.references[index]
            is_tight = bookmark.end - bookmark.start <= 1 + len(reference.custom or "")
            if is_tight and bookmark.name.startswith("_Ref"):
                names[index] = bookmark.name
    new = sorted(needed - set(names))
    names.update((index, workspace.bookmark_name(_STEM)) for index in new)
    return names, new


def add_bookmarks(
    reading: Reading, workspace: Workspace, runs: Runs, names: Mapping[int, str], new: list[int]
) -> None:
    body = reading.manuscript.body
    for index in reversed(new):
        workspace.edit(body.part)
        reference = reading.scans[body].anchor_nodes[index]
        # A custom mark belongs in the run of its reference.
        is_custom = reference.get(reading.w.customMarkFollows) is not None
        run = runs.split_before(reference) if is_custom else runs.isolate(reference)
        start, end = workspace.bookmark(names[index], run)
        run.addprevious(start)
        run.addnext(end)


def mend_fields(plan: Plan, reading: Reading, runs: Runs, names: Mapping[int, str]) -> None:
    w = reading.w
    for item, owner in plan.redirected_fields:
        nodes = _edited(reading, item)
        name, rest = re.split(r'\s+|(?=")', item.field.instruction.lstrip(), maxsplit=1)
        instruction = f" {name} {rest.replace(item.code.argument, names[owner], 1)}"
        if nodes.instruction:
            set_text(nodes.instruction[0], instruction)
            for later in nodes.instruction[1:]:
                remove(later)
        else:
            nodes.begin.set(w.instr, instruction)
    for item, mark in plan.empty_fields:
        nodes = _edited(reading, item)
        if nodes.end is None:
            place = add(nodes.begin, w.r)
            runs.insert_after(place, [runs.like(place, w.t, mark)], plan.options.track)
            remove(place)
            continue
        last = runs.split_before(nodes.end)
        if nodes.separate is None:
            last.addprevious(runs.field_character(last, "separate"))
        place = runs.like(last, w.t)
        last.addprevious(place)
        runs.insert_after(place, [runs.like(last, w.t, mark)], plan.options.track)
        remove(place)


def field_runs(reading: Reading, item: CrossReference) -> Iterator[Element]:
    nodes, w = reading.scans[item.story].field_nodes[item.position], reading.w
    if nodes.end is None:
        yield from nodes.begin.iter(w.r)
        return
    first, last = parent_of(nodes.begin), parent_of(nodes.end)
    yield first
    if first is not last and first.getparent() is last.getparent():
        for sibling in first.itersiblings():
            yield from sibling.iter(w.r)
            if sibling is last:
                return


def _edited(reading: Reading, item: CrossReference) -> FieldNodes:
    reading.package.touch(item.story.part)
    return reading.scans[item.story].field_nodes[item.position]
