"""Rebuilding the notes parts as planned, and pointing the references at them."""

from docnotes.model import KINDS, MISSING_NOTE_TEXT, Kind
from docnotes.package.parsing import Element
from docnotes.reader.manuscript import Reading
from docnotes.writer.editing.conversion import Converter
from docnotes.writer.editing.links import link_ids, release_links
from docnotes.writer.editing.new_notes import copy_of, list_separators, new_note, new_separator
from docnotes.writer.editing.note_marks import swap_own_mark
from docnotes.writer.editing.schema import remove
from docnotes.writer.editing.workspace import Workspace
from docnotes.writer.planning.plan import Placement, Plan


def point_references(plan: Plan, reading: Reading, converter: Converter | None) -> None:
    for story in {story for story, *_ in plan.anchors}:
        reading.package.touch(story.part)
    for story, position, kind, note_id in plan.anchors:
        reference = reading.scans[story].anchor_nodes[position]
        reference.set(reading.w.id, str(note_id))
        if converter and kind != story.anchors[position].kind:
            converter.convert_reference(reference)


def rebuild_parts(
    plan: Plan, reading: Reading, workspace: Workspace, converter: Converter | None
) -> None:
    w, links = reading.w, reading.parts.notes
    stored: dict[Kind, list[Element]] = {}
    for kind, store in reading.manuscript.stores.items():
        stored[kind] = (
            [note.element for note in reading.scans[store.story].notes] if store.exists else []
        )

    def element_for(kind: Kind, item: Placement) -> Element:
        if item.entry is None:
            reference = None if item.reference is None else plan.references[item.reference]
            custom = reference and reference.custom and reference.lead + reference.custom
            return new_note(workspace, kind, MISSING_NOTE_TEXT, custom or None)
        note = stored[item.source][item.entry]
        return copy_of(workspace, note) if item.copy else note

    def match_own_mark(item: Placement, note: Element) -> None:
        """One note can be cited with different marks, and each copy must open with its own."""
        if item.reference is not None and item.entry is not None:
            model = plan.references[plan.analysis.citing[item.source][item.entry]]
            reference = plan.references[item.reference]
            if reference.custom != model.custom:
                swap_own_mark(workspace, note, item.source, model.custom, reference.custom)

    # Every copy is made before any original is converted.
    changed = [kind for kind in KINDS if plan.parts[kind].changed]
    notes = {kind: [element_for(kind, item) for item in plan.parts[kind].notes] for kind in changed}
    released = {kind: set[str]() for kind in KINDS}
    for kind in changed:
        part = plan.parts[kind]
        for item, note in zip(part.notes, notes[kind], strict=True):
            match_own_mark(item, note)
        dropped = [stored[kind][position] for position in part.dropped]
        released[kind] |= link_ids(workspace, links[kind].name, dropped)
        for note in dropped:
            remove(note)
        arriving = [
            note
            for item, note in zip(part.notes, notes[kind], strict=True)
            if item.source != kind and item.entry is not None
        ]
        if arriving and converter:
            source = converter.source
            released[source] |= link_ids(workspace, links[source].name, arriving)
            converter.convert_notes(arriving)
        separators = [
            new_separator(workspace, kind, item.type)
            if item.entry is None
            else stored[kind][item.entry]
            for item in part.separators
        ]
        ordered = [*separators, *notes[kind]]
        ids = [item.id for item in part.separators] + list(part.ids)
        for note, note_id in zip(ordered, ids, strict=True):
            note.set(w.id, str(note_id))
        _arrange(workspace.notes_root(kind), ordered)
        if part.listed is not None:
            list_separators(workspace, kind, part.listed)
    for kind in KINDS:
        release_links(workspace, links[kind].name, released[kind])
        if plan.parts[kind].relink:
            workspace.connect(links[kind], f"{kind}s")


def _arrange(root: Element, ordered: list[Element]) -> None:
    """Moving a note costs a walk through it, so those already in place stay."""
    wanted = set(ordered)
    present = (child for child in list(root) if child in wanted)
    moved: set[Element] = set()
    waiting = next(present, None)
    for note in ordered:
        while waiting in moved:
            waiting = next(present, None)
        if note is waiting:
            waiting = next(present, None)
        elif waiting is None:
            root.append(note)
        else:
            waiting.addprevious(note)
            moved.add(note)
