"""Rules about the ids that join references to notes."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from itertools import pairwise

from docnotes.checks.fault import Fault, marks_of
from docnotes.model import KINDS, LARGEST_ID, MISSING_NOTE_TEXT, Kind, readable
from docnotes.numbering.analysis import Analysis, Place
from docnotes.numbering.upkeep import absent_separators, cannot_pair, is_valid_id
from docnotes.wording import listed, quoted


def faults(analysis: Analysis) -> Iterator[Fault]:
    for kind in KINDS:
        references = [at for at, item in enumerate(analysis.references) if item.kind == kind]
        yield from _missing_notes(analysis, kind, references)
        yield from _orphans(analysis, kind)
        yield from _shared_ids(analysis, kind)
        yield from _separators(analysis, kind, references)
        yield from _ids(analysis, kind, references)
    yield from _repeats(analysis)
    yield from _strays(analysis)


def _whole_part(kind: Kind) -> Place:
    return Place(f"the {kind}s", kind)


def _missing_notes(analysis: Analysis, kind: Kind, references: list[int]) -> Iterator[Fault]:
    store = analysis.manuscript.stores[kind]
    if references and store.exists and not store.linked:
        message = f"the {kind}s are in the file, but no relationship leads Word to them"
        yield Fault("missing-note", message, analysis.place_of(references[0]), mendable=True)
    lost: dict[Hashable, int] = {}
    for index in references:
        if analysis.pairing.notes[index] is None:
            lost.setdefault(analysis.identities[index], index)
    if len(lost) > 1 and all(entry.special for entry in store.story.entries):
        firsts = list(lost.values())
        message = f"the text of all {len(lost)} {kind}s is lost: {marks_of(analysis, firsts)}"
        yield Fault("missing-note", message, analysis.place_of(firsts[0]))
    else:
        for index in lost.values():
            message = f"the reference has no note (id {analysis.references[index].id})"
            yield Fault("missing-note", message, analysis.place_of(index))
    if MISSING_NOTE_TEXT in store.story.text:
        for index in analysis.citing[kind].values():
            if analysis.note_text(index).startswith(MISSING_NOTE_TEXT):
                message = f"the note's text was lost, and it reads {MISSING_NOTE_TEXT}"
                yield Fault("missing-note", message, analysis.place_of(index))


def _orphans(analysis: Analysis, kind: Kind) -> Iterator[Fault]:
    store = analysis.manuscript.stores[kind]
    story, citing = store.story, analysis.citing[kind]
    orphans, previous = set(analysis.pairing.orphans[kind]), None
    for position, entry in enumerate(story.entries if orphans else ()):
        previous = citing.get(position, previous)
        if position in orphans:
            text = quoted(readable(story.text[entry.start : entry.end]) or entry.deleted_text)
            place = Place(f"an uncited {kind}", kind)
            if previous is not None:
                near = analysis.place_of(previous)
                place = near._replace(name=f"stored after {near.name}", mark=None, context="")
            yield Fault("orphan-note", f"the {kind} {text} has no reference", place)


def _shared_ids(analysis: Analysis, kind: Kind) -> Iterator[Fault]:
    shared = [item for item in analysis.pairing.shared_ids if item.kind == kind]
    for item in shared:
        if not item.paired:
            place = analysis.place_of(item.references[0])
            yield Fault("duplicate-note-id", cannot_pair(item), place)
    entries = analysis.manuscript.stores[kind].story.entries
    uses = Counter(entry.id for entry in entries)
    ids = [item.id for item in shared if item.paired]
    ids += [entry.id for entry in entries if entry.special and uses[entry.id] > 1]
    if ids:
        cited = [index for item in shared if item.paired for index in item.references]
        place = analysis.place_of(min(cited)) if cited else _whole_part(kind)
        message = f"several {kind}s or separators share an id: {listed(list(dict.fromkeys(ids)))}"
        yield Fault("duplicate-note-id", message, place, mendable=True)


def _separators(analysis: Analysis, kind: Kind, references: list[int]) -> Iterator[Fault]:
    store = analysis.manuscript.stores[kind]
    absent = absent_separators(analysis.manuscript, kind)
    if not absent and not store.linked and not references:
        absent = list(store.listed_separators)
    if absent:
        message = (
            f"the settings list {kind} separators that Word will not find: id {listed(absent)}"
        )
        yield Fault("missing-separator", message, _whole_part(kind), mendable=True)


def _ids(analysis: Analysis, kind: Kind, references: list[int]) -> Iterator[Fault]:
    entries = analysis.manuscript.stores[kind].story.entries
    invalid = [at for at, entry in enumerate(entries) if not is_valid_id(entry.id)]
    if invalid:
        cited = analysis.citing[kind].get(invalid[0])
        ids = listed(["no number" if entries[at].id is None else entries[at].id for at in invalid])
        message = f"Word takes {kind} ids up to {LARGEST_ID}, not: {ids}"
        place = _whole_part(kind) if cited is None else analysis.place_of(cited)
        yield Fault("id-out-of-range", message, place, mendable=True)
    shared = {item.id for item in analysis.pairing.shared_ids if item.kind == kind}
    first_uses: dict[int, int] = {}
    for index in references:
        note_id = analysis.references[index].id
        if note_id is not None and note_id <= LARGEST_ID and note_id not in shared:
            first_uses.setdefault(note_id, index)
    disordered = next((later for earlier, later in pairwise(first_uses) if later < earlier), None)
    if disordered is not None:
        message = f"{kind} ids are not in reading order, so LibreOffice shows the wrong texts"
        yield Fault("ids-out-of-order", message, analysis.place_of(first_uses[disordered]), True)


def _repeats(analysis: Analysis) -> Iterator[Fault]:
    if len(set(analysis.identities)) == len(analysis.identities):
        return
    unpaired = {(item.kind, item.id) for item in analysis.pairing.shared_ids if not item.paired}
    uses = defaultdict(list)
    for index, reference in enumerate(analysis.references):
        if (reference.kind, reference.id) not in unpaired:
            uses[analysis.identities[index]].append(index)
    for references in uses.values():
        if len(references) > 1:
            sections = sorted({analysis.marks.sections[index] + 1 for index in references})
            message = f"one note is cited {len(references)} times, in section {listed(sections)}"
            yield Fault("repeated-reference", message, analysis.place_of(references[1]), True)


def _strays(analysis: Analysis) -> Iterator[Fault]:
    for story, _, anchor, *_ in analysis.pairing.strays:
        if story.is_shown(anchor.offset) and not anchor.deleted:
            inside = "a text box" if story.aside_at(anchor.offset) else f"a {story.role}"
            inside = inside.replace("a endnote", "an endnote")
            message = (
                f"this {anchor.kind} reference is inside {inside}, where Word gives it no mark"
            )
            yield Fault("misplaced-reference", message, analysis.place_at(story, anchor.offset))
