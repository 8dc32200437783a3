"""The two marks of each reference: what Word shows, and what is intended."""

from bisect import bisect_right
from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple

from docnotes.model import KINDS, Anchor, Division, Kind, Manuscript, Rule
from docnotes.numbering.formats import format_number
from docnotes.numbering.pairing import sections_of
from docnotes.numbering.rules import carries_on, intended_firsts, word_firsts


class Tally(NamedTuple):
    """Which references take a number, once repeats are repaired."""

    sections: Sequence[int]
    owners: Sequence[int]
    """Each reference itself or, for a repeat, the reference that keeps the note."""
    counts: Mapping[Kind, Sequence[int]]
    counted_sections: int


class Sequencing(NamedTuple):
    """One kind's numbering, section by section."""

    rules: Sequence[Rule]
    counts: Sequence[int]
    carrying: Sequence[bool]
    shown: Sequence[int]
    intended: Sequence[int]


class Marks(NamedTuple):
    references: Sequence[Anchor]
    divisions: Sequence[Division]
    sections: Sequence[int]
    owners: Sequence[int]
    sequencing: Mapping[Kind, Sequencing]
    shown: Sequence[str]
    intended: Sequence[str]
    certain: Sequence[bool]

    def section_at(self, offset: int) -> int:
        found = bisect_right(self.divisions, offset, key=lambda division: division.end)
        return min(found, len(self.divisions) - 1)

    def labels(self, marks: Sequence[str]) -> list[str]:
        """`marks` as a reader sees them: a typed number can begin in the run before."""
        return [item.lead + mark for item, mark in zip(self.references, marks, strict=True)]


def tally(
    manuscript: Manuscript,
    references: Sequence[Anchor],
    identities: Sequence[Hashable],
    divisions: Sequence[Division],
) -> Tally:
    sections = sections_of(references, divisions)
    owners: Sequence[int] = range(len(references))
    if len(set(identities)) < len(identities):
        owners = _owners(references, identities, divisions, sections)
    counts = {kind: [0] * len(divisions) for kind in KINDS}
    for index, reference in enumerate(references):
        if owners[index] == index and reference.custom is None:
            counts[reference.kind][sections[index]] += 1
    counted = len(divisions)
    if manuscript.unseen_from is not None:
        counted = 1 + sum(division.end <= manuscript.unseen_from for division in divisions)
    return Tally(sections, owners, counts, counted)


def _owners(
    references: Sequence[Anchor],
    identities: Sequence[Hashable],
    divisions: Sequence[Division],
    sections: Sequence[int],
) -> list[int]:
    keepers: dict[Hashable, int] = {}
    keys: list[Hashable] = []
    for index, (reference, section) in enumerate(zip(references, sections, strict=True)):
        # On another page a repeat has another mark, and a field cannot show a symbol font's.
        needs_own_note = divisions[section].rules[reference.kind].restart == "page" or (
            reference.custom is not None and (reference.deleted or not reference.has_text_mark)
        )
        key = index if needs_own_note else (section, identities[index], reference.custom)
        keys.append(key)
        kept = keepers.setdefault(key, index)
        if kept != index and references[kept].deleted and not reference.deleted:
            keepers[key] = index
    return [keepers[key] for key in keys]


def compute_marks(
    manuscript: Manuscript,
    references: Sequence[Anchor],
    identities: Sequence[Hashable],
    divisions: Sequence[Division],
) -> Marks:
    """Marks for these references and sections: the manuscript's own, or those of a plan."""
    sections, owners, counts, counted = tally(manuscript, references, identities, divisions)
    sequencing = {}
    for kind in KINDS:
        rules = [division.rules[kind] for division in divisions]
        carrying = carries_on(rules, counted)
        sequencing[kind] = Sequencing(
            rules,
            counts[kind],
            carrying,
            word_firsts(rules, counts[kind]),
            intended_firsts(rules, counts[kind], carrying),
        )

    shown, intended, certain = [], [], []
    seen: dict[tuple[Kind, bool, int], int] = {}
    unseen_from, english = manuscript.unseen_from, manuscript.english
    for index, (reference, section) in enumerate(zip(references, sections, strict=True)):
        mark = meant = reference.custom or ""
        sure = True
        if reference.custom is None and owners[index] == index:
            sequence = sequencing[reference.kind]
            rule = sequence.rules[section]
            per_page = rule.restart == "page"
            scope = bisect_right(manuscript.page_starts, reference.offset) if per_page else section
            key = (reference.kind, per_page, scope)
            position = seen[key] = seen.get(key, -1) + 1
            first, meant_first = sequence.shown[section], sequence.intended[section]
            mark, sure = format_number(first + position, rule.number_format, english)
            meant = mark
            if meant_first != first:
                meant, known = format_number(meant_first + position, rule.number_format, english)
                sure = sure and known
            after_unseen = unseen_from is not None and reference.offset >= unseen_from
            sure = sure and not per_page and rule.start > 0 and not after_unseen
        shown.append(mark)
        intended.append(meant)
        certain.append(sure)
    for index, owner in enumerate(owners):
        if owner != index:
            shown[index], intended[index] = shown[owner], intended[owner]
            certain[index] = certain[owner]
    return Marks(references, divisions, sections, owners, sequencing, shown, intended, certain)


def once_accepted(
    manuscript: Manuscript, marks: Marks, identities: Sequence[Hashable]
) -> tuple[list[int], Marks]:
    """The references that outlast the pending deletions, and their marks then."""
    kept = [index for index, reference in enumerate(marks.references) if not reference.deleted]
    references = [marks.references[index] for index in kept]
    divisions = [division for division in marks.divisions if not division.deleted]
    return kept, compute_marks(manuscript, references, [identities[at] for at in kept], divisions)


def accepted_marks(
    manuscript: Manuscript, marks: Marks, identities: Sequence[Hashable]
) -> dict[int, str]:
    """Each reference's mark once all is accepted; empty if no deletion is pending."""
    if not any(item.deleted for items in (marks.references, marks.divisions) for item in items):
        return {}
    kept, accepted = once_accepted(manuscript, marks, identities)
    return dict(zip(kept, accepted.intended, strict=True))
