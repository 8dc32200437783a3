"""Which note each reference belongs to, also where merged chapters share ids."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from docnotes.model import KINDS, Anchor, Division, Kind, Manuscript, Story


class SharedId(NamedTuple):
    kind: Kind
    id: int | None
    notes: int
    references: Sequence[int]
    paired: bool


class Stray(NamedTuple):
    """A reference that Word does not number: in a note, header, comment or text box."""

    story: Story
    position: int
    anchor: Anchor
    note: int | None
    reference: int | None
    """The nearest reference of the body with its id."""


class Pairing(NamedTuple):
    notes: Sequence[int | None]
    """For each reference of the body, its entry in the notes story."""
    shared_ids: Sequence[SharedId]
    strays: Sequence[Stray]
    orphans: dict[Kind, list[int]]


def sections_of(references: Sequence[Anchor], divisions: Sequence[Division]) -> list[int]:
    ends = [division.end for division in divisions[:-1]]
    return [bisect_right(ends, reference.offset) for reference in references]


def pair(manuscript: Manuscript) -> Pairing:
    entries: dict[tuple[Kind, int | None], list[int]] = defaultdict(list)
    for kind in KINDS:
        for index, entry in enumerate(manuscript.stores[kind].story.entries):
            if not entry.special:
                entries[kind, entry.id].append(index)

    candidates = (entries.get(reference[:2]) for reference in manuscript.references)
    notes = [found[0] if found else None for found in candidates]
    shared = _pair_shared_ids(manuscript, entries, notes)
    strays = _pair_strays(manuscript, entries, notes)
    pairs = list(zip(manuscript.references, notes, strict=True))
    cited = {kind: {note for item, note in pairs if item.kind == kind} for kind in KINDS}
    for story, _, anchor, note, _ in strays:
        if (story.role, story.entry_at(anchor.offset)) != (anchor.kind, note):
            cited[anchor.kind].add(note)
    for item in shared:
        if not item.paired:
            cited[item.kind].update(entries[item.kind, item.id])
    orphans = {
        kind: [
            index
            for index, entry in enumerate(manuscript.stores[kind].story.entries)
            if index not in cited[kind] and not entry.special
        ]
        for kind in KINDS
    }
    return Pairing(notes, shared, strays, orphans)


def _pair_strays(
    manuscript: Manuscript,
    entries: dict[tuple[Kind, int | None], list[int]],
    notes: Sequence[int | None],
) -> list[Stray]:
    references = manuscript.references
    found = [
        (story, position, anchor)
        for story in manuscript.stories
        for position, anchor in enumerate(story.anchors)
        if story is not manuscript.body or anchor.offset >= story.flow_end
    ]
    users = defaultdict(list)
    for index, reference in enumerate(references if found else ()):
        users[reference.kind, reference.id].append(index)
    strays = []
    seen: Counter[tuple[Kind, int | None, bool]] = Counter()
    for story, position, anchor in found:
        key = (anchor.kind, anchor.id)
        near = story.in_flow(anchor.offset) if story is manuscript.body else 0
        after = bisect_left(users[key], near, key=lambda index: references[index].offset)
        beside = users[key][max(after - 1, 0) : after + 1]
        if beside:
            nearest = min((abs(references[index].offset - near), index) for index in beside)[1]
            strays.append(Stray(story, position, anchor, notes[nearest], nearest))
            continue
        # Notes that share an id go to their strays in order; a text box's twin counts apart.
        candidates, series = entries.get(key), (*key, story.is_shown(anchor.offset))
        note = candidates[min(seen[series], len(candidates) - 1)] if candidates else None
        seen[series] += 1
        strays.append(Stray(story, position, anchor, note, None))
    return strays


def _pair_shared_ids(
    manuscript: Manuscript,
    entries: dict[tuple[Kind, int | None], list[int]],
    notes: list[int | None],
) -> list[SharedId]:
    users: dict[tuple[Kind, int | None], list[int]] = {
        key: [] for key, found in entries.items() if len(found) > 1
    }
    if not users:
        return []
    for index, reference in enumerate(manuscript.references):
        users.get((reference.kind, reference.id), []).append(index)
    sections = sections_of(manuscript.references, manuscript.divisions)
    shared = []
    for key, references in users.items():
        candidates = entries[key]
        citing_sections = list(dict.fromkeys(sections[index] for index in references))
        paired = True
        if len(references) == len(candidates):
            for index, note in zip(references, candidates, strict=True):
                notes[index] = note
        elif len(citing_sections) == len(candidates):
            by_section = dict(zip(citing_sections, candidates, strict=True))
            for index in references:
                notes[index] = by_section[sections[index]]
        else:
            paired = not references
        shared.append(SharedId(*key, len(candidates), references, paired))
    return shared
