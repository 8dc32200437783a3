"""Numbering rules in the sections and the settings, and the bookmarks that record pins."""

from docnotes.model import KINDS, Kind, Rule, default_rule
from docnotes.package.parsing import Element
from docnotes.pins import parse_pin, pin_name
from docnotes.reader.manuscript import Reading
from docnotes.reader.sections import RESTART_VALUES, read_rule
from docnotes.reader.vocabulary import MC, Vocabulary, enclosing
from docnotes.writer.editing.breaks import split_sections
from docnotes.writer.editing.schema import add, ensure, remove
from docnotes.writer.editing.workspace import Workspace
from docnotes.writer.planning.plan import Plan


def write_sections(plan: Plan, reading: Reading, workspace: Workspace) -> None:
    w, old = reading.w, reading.manuscript.divisions
    kinds = [
        kind
        for kind in KINDS
        if plan.breaks
        or any(a.rules[kind] != b.rules[kind] for a, b in zip(old, plan.divisions, strict=True))
    ]
    if not kinds:
        return
    body = w.child(workspace.edit(reading.parts.main), w.body)
    assert body is not None
    sections = [add(body, w.sectPr) if node is None else node for node in reading.section_nodes]
    if plan.breaks:
        sections = split_sections(plan, reading, sections)
    story = reading.manuscript.body
    scan = reading.scans[story]
    for bookmark, nodes in zip(scan.bookmarks, scan.bookmark_nodes, strict=True):
        if (pin := parse_pin(bookmark.name)) and pin[0] in kinds:
            for node in nodes:
                remove(node)
    for division, properties in zip(plan.divisions, sections, strict=True):
        for kind in kinds:
            rule = division.rules[kind]
            write_rule(properties, kind, rule, w)
            if rule.pinned:
                # Beside the break it stays with the w:sectPr when text is moved, and outside the
                # paragraph it survives a script that rewrites that.
                paragraph = enclosing(properties, w.p)
                if paragraph is None:
                    paragraph = scan.paragraph_nodes[story.paragraph_at(story.flow_end - 1)]
                name = workspace.bookmark_name(pin_name(kind, rule))
                for node in workspace.bookmark(name, paragraph):
                    paragraph.addprevious(node)


def write_settings(plan: Plan, workspace: Workspace) -> None:
    w = workspace.w
    for kind, rule in plan.settings_rules.items():
        write_rule(workspace.settings_root(), kind, rule, w)
    if plan.endnote_position:
        position = ensure(ensure(workspace.settings_root(), w.endnotePr, w), w.pos, w)
        position.set(w.val, "sectEnd" if plan.endnote_position == "section" else "docEnd")


def write_rule(holder: Element, kind: Kind, rule: Rule, w: Vocabulary) -> None:
    """Change only the values that differ; a default is written by leaving it out."""
    old, new, default = map(_values, (read_rule(holder, kind, w), rule, default_rule(kind)))
    if old == new:
        return
    properties = ensure(holder, w[f"{kind}Pr"], w)
    for name, value in new.items():
        if value == old[name]:
            continue
        for item in list(properties.iter(w[name])):
            wrapper = enclosing(item, f"{MC}AlternateContent")
            remove(wrapper if wrapper is not None and wrapper.getparent() is properties else item)
        if value != default[name]:
            ensure(properties, w[name], w).set(w.val, value)
    if not len(properties):
        remove(properties)


def _values(rule: Rule) -> dict[str, str]:
    return {
        "numFmt": rule.number_format,
        "numStart": str(rule.start),
        "numRestart": RESTART_VALUES[rule.restart],
    }
