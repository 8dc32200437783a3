"""Judgements that `check` and `renumber` must share, so that one mends what the other promises."""

import re
from collections.abc import Mapping
from typing import Literal

from docnotes.model import LARGEST_ID, NOTE_MARK, OBJECT, Kind, Manuscript, readable
from docnotes.numbering.analysis import Analysis, opens_with
from docnotes.numbering.fields import CrossReference
from docnotes.numbering.marks import Marks
from docnotes.numbering.pairing import SharedId
from docnotes.wording import counted

MarkFault = Literal["missing", "typed", "doubled", "quoted", "unclear"]
MENDABLE_MARK_FAULTS = ("missing", "typed", "doubled")
_MARK_IN_SENTENCE = re.compile(rf"[^\s{NOTE_MARK}] *{NOTE_MARK} *[^\s{NOTE_MARK}]")


def is_valid_id(note_id: int | None) -> bool:
    return note_id is not None and -(2**31) <= note_id <= LARGEST_ID


def absent_separators(manuscript: Manuscript, kind: Kind) -> list[int | None]:
    store = manuscript.stores[kind]
    present = {entry.id for entry in store.story.entries if entry.special}
    return [listed for listed in store.listed_separators if listed not in present]


def mark_fault(analysis: Analysis, index: int) -> MarkFault | None:
    """What is wrong with the mark inside a reference's note. "typed" is its own number, typed."""
    reference, entry = analysis.references[index], analysis.entry_of(index)
    if entry is None or reference.deleted or (entry.marks == 1 and reference.custom is None):
        return None
    whole = analysis.story_of(index).text[entry.start : entry.end]
    if entry.marks > 1:
        # A mark inside a sentence may be the author's way to name this very note.
        return "quoted" if _MARK_IN_SENTENCE.search(whole) else "doubled"
    text = readable(whole).strip()
    if not text and OBJECT not in whole:
        return None  # Its fault is that it is empty.
    mark = reference.lead + analysis.marks.shown[index]
    opens_with_mark = bool(mark) and opens_with(text, mark, entry)
    if reference.custom is None:
        if entry.opening:
            stands_apart = text[len(mark) : len(mark) + 1].isspace()
            return "typed" if entry.opening == mark and stands_apart else "unclear"
        numbered = re.match(r"\d{1,3}\t|[\[(]?\d{1,3}[.)\]]\s", text)
        return "unclear" if numbered or (opens_with_mark and mark.isdecimal()) else "missing"
    if entry.marks:
        return "doubled" if opens_with_mark else None
    if opens_with_mark or not mark:
        return None
    return "missing" if reference.has_text_mark and not entry.opening else "unclear"


def stale_span(
    item: CrossReference, marks: Marks, accepted: Mapping[int, str]
) -> tuple[int, int] | None:
    """Where a field's stored result holds another mark than its note's."""
    span = item.stored_mark()
    if span is None or item.target is None:
        return None
    # Whether a field shows the whole of a mark that begins in the run before is not recorded.
    mark, lead = marks.shown[item.target], marks.references[item.target].lead
    # A result that is itself a pending change may be meant for when all is accepted.
    later = accepted.get(item.target) if item.field.revised else None
    return None if item.story.text[span[0] : span[1]] in (mark, lead + mark, later) else span


def obstacle(analysis: Analysis, drop_orphans: bool = False) -> str | None:
    """Why `renumber` must refuse this manuscript, if it must."""
    for item in analysis.pairing.shared_ids:
        if not item.paired:
            return f"{cannot_pair(item)} without a guess"
    for kind, store in analysis.manuscript.stores.items():
        notes = sum(not entry.special for entry in store.story.entries)
        cited = notes - len(analysis.pairing.orphans[kind])
        if (cited if drop_orphans else notes) > LARGEST_ID:
            return too_many_notes(kind, notes) + ", or use --drop-orphans" * (cited <= LARGEST_ID)
    return None


def too_many_notes(kind: Kind, count: int) -> str:
    return f"{count:,} {kind}s need ids past Word's limit of {LARGEST_ID:,}; split the document"


def cannot_pair(item: SharedId) -> str:
    return (
        f"{item.notes} {item.kind}s share id {item.id}, and "
        f"{counted(len(item.references), 'reference')} cannot be paired with them"
    )
