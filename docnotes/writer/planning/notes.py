"""Which notes each part will hold, in what order and under which ids."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from itertools import count, islice, pairwise

from docnotes.errors import RefusedError
from docnotes.model import KINDS, LARGEST_ID, MISSING_NOTE_TEXT, Kind, readable
from docnotes.numbering.marks import Marks
from docnotes.numbering.pairing import Stray
from docnotes.numbering.upkeep import is_valid_id, too_many_notes
from docnotes.wording import counted, listed, quoted
from docnotes.writer.planning.plan import NotesPart, Placement, Plan
from docnotes.writer.planning.separators import plan_separators


def plan_notes(plan: Plan, marks: Marks) -> None:
    analysis = plan.analysis
    wanted: dict[Kind, list[Placement]] = {kind: [] for kind in KINDS}
    placed: set[tuple[Kind, int | None]] = set()
    for index, (old, new) in enumerate(zip(analysis.references, plan.references, strict=True)):
        if marks.owners[index] == index:
            entry = analysis.pairing.notes[index]
            is_copy = entry is not None and marks.owners[analysis.citing[old.kind][entry]] != index
            placed.add((old.kind, entry))
            wanted[new.kind].append(Placement(old.kind, entry, is_copy, index))

    plan.dropped = _dropped_notes(plan)
    strays = [
        stray for stray in analysis.pairing.strays if plan.keeps(stray.story, stray.anchor.offset)
    ]
    slots: dict[Hashable, int] = {}
    for kind in KINDS:
        entries = analysis.manuscript.stores[kind].story.entries
        orphans = set(analysis.pairing.orphans[kind])
        rest = [
            position
            for position, entry in enumerate(entries)
            if not entry.special and (kind, position) not in placed
            if (kind, position) not in plan.dropped
        ]
        # Notes that only stray references cite come after the body's, and orphans last.
        lost = [
            stray for stray in strays if stray.anchor.kind == kind and stray[3:] == (None, None)
        ]
        order: dict[Hashable, int | None] = {(kind, at): at for at in rest if at not in orphans}
        order |= dict.fromkeys(map(_slot, lost))
        order |= {(kind, at): at for at in rest if at in orphans}
        for slot, entry_position in order.items():
            slots[slot] = len(wanted[kind])
            wanted[kind].append(Placement(kind, entry_position, False, None))
        gone = [at for at in range(len(entries)) if (kind, at) in plan.dropped] if orphans else []
        plan.parts[kind] = _plan_part(plan, kind, wanted[kind], gone)
        _describe(plan, marks, kind)
    _point_references(plan, marks, strays, slots)


def _slot(stray: Stray) -> Hashable:
    kind = stray.anchor.kind
    return (kind, "lost", stray.anchor.id) if stray.note is None else (kind, stray.note)


def _dropped_notes(plan: Plan) -> set[tuple[str, int | None]]:
    """The orphans, and the notes that only they cite."""
    if not plan.options.drop_orphans:
        return set()
    analysis = plan.analysis
    strays = [stray for stray in analysis.pairing.strays if stray.note is not None]
    uses = Counter((stray.anchor.kind, stray.note) for stray in strays)
    cited_from = defaultdict(list)
    for story, _, anchor, note, _ in strays:
        cited_from[story.role, story.entry_at(anchor.offset)].append((anchor.kind, note))
    dropped: set[tuple[str, int | None]] = set()
    waiting: list[tuple[Kind, int | None]] = [
        (kind, position) for kind in KINDS for position in analysis.pairing.orphans[kind]
    ]
    while waiting:
        gone = waiting.pop()
        dropped.add(gone)
        for kind, note in cited_from.get(gone, ()):
            uses[kind, note] -= 1
            if not uses[kind, note] and note not in analysis.citing[kind] and (kind, note) != gone:
                waiting.append((kind, note))
    return dropped


def _plan_part(plan: Plan, kind: Kind, notes: list[Placement], dropped: list[int]) -> NotesPart:
    manuscript = plan.analysis.manuscript
    store = manuscript.stores[kind]
    entries = store.story.entries
    separators, listed_ids = plan_separators(manuscript, kind, bool(notes))
    reserved = {separator.id for separator in separators}
    stored = [position for position, entry in enumerate(entries) if not entry.special]
    same_notes = all(item.source == kind and not item.copy for item in notes) and (
        [item.entry for item in notes] == stored
    )
    ids = [entries[position].id or 0 for position in stored]
    # Gaps in ascending ids harm nobody, so they are no reason to rewrite the body.
    ids_are_sound = (
        same_notes
        and all(is_valid_id(entries[position].id) for position in stored)
        and reserved.isdisjoint(ids)
        and all(earlier < later for earlier, later in pairwise(ids))
    )
    if not ids_are_sound:
        first = max(reserved | {0}) + 1
        first = first if first + len(notes) - 1 <= LARGEST_ID else 1
        ids = list(
            islice((number for number in count(first) if number not in reserved), len(notes))
        )
        if ids and ids[-1] > LARGEST_ID:
            raise RefusedError(f"{manuscript.name}: {too_many_notes(kind, len(notes))}")
    return NotesPart(
        separators,
        notes,
        ids,
        dropped,
        listed_ids,
        changed=not ids_are_sound or listed_ids is not None,
        relink=not store.linked and bool(notes or store.listed_separators),
    )


def _point_references(
    plan: Plan, marks: Marks, strays: Sequence[Stray], slots: dict[Hashable, int]
) -> None:
    references, body = plan.analysis.references, plan.analysis.manuscript.body
    new: dict[int, tuple[Kind, int]] = {
        item.reference: (kind, note_id)
        for kind, part in plan.parts.items()
        if part.changed or strays
        for item, note_id in zip(part.notes, part.ids, strict=True)
        if item.reference is not None
    }
    plan.anchors += [(body, index, *to) for index, to in new.items() if to != references[index][:2]]
    for stray in strays:
        kind = stray.anchor.kind
        if stray.reference is None:
            to = (kind, plan.parts[kind].ids[slots[_slot(stray)]])
        else:
            to = new[marks.owners[stray.reference]]
        if to != stray.anchor[:2]:
            plan.anchors.append((stray.story, stray.position, *to))


def _describe(plan: Plan, marks: Marks, kind: Kind) -> None:
    analysis, part = plan.analysis, plan.parts[kind]
    store = analysis.manuscript.stores[kind]
    entries = store.story.entries

    def texts(positions: Sequence[int]) -> str:
        spans = (entries[position][1:3] for position in positions)
        return listed([quoted(readable(store.story.text[a:b]), 40) for a, b in spans], 3)

    def shown(items: Sequence[Placement]) -> str:
        return listed([marks.shown[item.reference] for item in items if item.reference is not None])

    if part.relink and store.exists:
        plan.record("reconnect", f"reconnected the {kind}s, which no relationship led to")
    if part.listed is not None and store.exists | bool(store.listed_separators):
        plan.record("separators", f"restored the {kind} separators")
    if shared := [item.id for item in analysis.pairing.shared_ids if item.kind == kind]:
        plan.record("pair", f"gave each {kind} its own id; these were shared: {listed(shared)}")
    if copies := [item for item in part.notes if item.copy]:
        made = counted(len(copies), "copy", "copies")
        plan.record("copy", f"made {made} of {kind}s cited again elsewhere: {shown(copies)}")
    if lost := [item for item in part.notes if item.entry is None]:
        plan.record("missing-note", f"added {counted(len(lost), kind)} reading {MISSING_NOTE_TEXT}")
        which = shown(lost) or "(not in the body)"
        plan.warn(f"the text of {kind} {which} is lost; it now reads {MISSING_NOTE_TEXT}")
    if part.dropped:
        gone = counted(len(part.dropped), kind)
        plan.record("drop-orphans", f"removed {gone} without a reference: {texts(part.dropped)}")
    elif orphans := analysis.pairing.orphans[kind]:
        kept = counted(len(orphans), kind)
        plan.warn(f"kept {kept} without a reference: {texts(orphans)}; --drop-orphans removes them")
    own = [
        (item.entry, note_id)
        for item, note_id in zip(part.notes, part.ids, strict=True)
        if part.changed and item.source == kind and not item.copy
    ]
    positions = [position for position, _ in own if position is not None]
    if positions != sorted(positions) or any(
        position is not None and entries[position].id != note_id for position, note_id in own
    ):
        plan.record("ids", f"put the {kind}s and their ids in reading order")
