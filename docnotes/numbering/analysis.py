"""A manuscript with its notes paired and numbered: the one input of checks and plans."""

from bisect import bisect_right
from collections.abc import Hashable, Sequence
from functools import cached_property
from typing import NamedTuple

from docnotes.model import KINDS, Entry, Kind, Manuscript, Story, readable
from docnotes.numbering.chapters import Chapter, find_chapters
from docnotes.numbering.fields import CrossReference, Targets, cross_references
from docnotes.numbering.marks import Marks, compute_marks
from docnotes.numbering.pairing import pair
from docnotes.wording import quoted

_CONTEXT_CHARACTERS = 48


class Place(NamedTuple):
    """Somewhere in the manuscript, in an editor's terms."""

    name: str
    kind: Kind | None = None
    mark: str | None = None
    section: int | None = None
    heading: str = ""
    context: str = ""

    @property
    def short(self) -> str:
        """A mark is enough to find a note; any other place needs its words."""
        return self._numbered if self.mark else self._numbered + self._after

    @property
    def _numbered(self) -> str:
        return f"{self.name}, section {self.section}" if self.section else self.name

    @property
    def _after(self) -> str:
        return f", after {quoted(self.context)}" if self.context else ""

    def __str__(self) -> str:
        heading = f", under {quoted(self.heading)}" if self.heading else ""
        return self._numbered + heading + self._after


def words_before(story: Story, offset: int, most: int = _CONTEXT_CHARACTERS) -> str:
    """The last few whole words of the paragraph before `offset`."""
    window = story.text[max(0, offset - most) : offset]
    _, new_paragraph, text = window.rpartition("\n")
    words = readable(text).split()
    return " ".join(words if new_paragraph or offset <= most or len(words) < 2 else words[1:])


class Analysis:
    def __init__(self, manuscript: Manuscript) -> None:
        self.manuscript = manuscript
        self.references = manuscript.references
        self.pairing = pair(manuscript)
        self.identities: Sequence[Hashable] = [
            (reference.kind, reference.id, note)
            for reference, note in zip(self.references, self.pairing.notes, strict=True)
        ]
        self.marks = compute_marks(
            manuscript, self.references, self.identities, manuscript.divisions
        )
        self._heading_starts = [heading.start for heading in manuscript.headings]

    @cached_property
    def citing(self) -> dict[Kind, dict[int, int]]:
        """For each note, the first reference that keeps it, if possible not a deleted one."""
        citing: dict[Kind, dict[int, int]] = {kind: {} for kind in KINDS}
        for index, note in enumerate(self.pairing.notes):
            if note is not None:
                notes, owner = citing[self.references[index].kind], self.marks.owners[index]
                kept = notes.setdefault(note, owner)
                if kept != owner and self.references[kept].deleted:
                    notes[note] = owner
        return citing

    @cached_property
    def targets(self) -> Targets:
        return Targets(self.manuscript, self.pairing, self.citing)

    @cached_property
    def cross_references(self) -> Sequence[CrossReference]:
        return cross_references(self.manuscript, self.targets)

    @cached_property
    def chapters(self) -> Sequence[Chapter]:
        return find_chapters(self.manuscript)

    def story_of(self, index: int) -> Story:
        return self.manuscript.stores[self.references[index].kind].story

    def entry_of(self, index: int) -> Entry | None:
        note = self.pairing.notes[index]
        return None if note is None else self.story_of(index).entries[note]

    def note_text(self, index: int) -> str:
        """The note's text, trimmed and without its mark."""
        note, reference = self.pairing.notes[index], self.references[index]
        if note is None:
            return ""
        story = self.manuscript.stores[reference.kind].story
        entry = story.entries[note]
        text = readable(story.text[entry.start : entry.end]).strip()
        if reference.deleted and not text:
            text = entry.deleted_text.strip()
        if reference.custom:
            mark = reference.lead + reference.custom
            if opens_with(text, mark, entry):
                return text[len(mark) :].lstrip()
        return text

    def heading_at(self, offset: int) -> str:
        found = bisect_right(self._heading_starts, offset)
        return self.manuscript.headings[found - 1].text if found else ""

    def host_of(self, story: Story, offset: int) -> int | None:
        """The reference whose note holds this place."""
        entry = story.entry_at(offset)
        if entry is None or story.role not in ("footnote", "endnote"):
            return None
        return self.citing[story.role].get(entry)

    def place_of(self, index: int, marks: Marks | None = None) -> Place:
        """By the manuscript's own marks, or by those of a plan."""
        marks = marks or self.marks
        reference, mark = marks.references[index], marks.shown[index]
        return Place(
            f"{reference.kind} {reference.lead}{mark}",
            reference.kind,
            mark,
            marks.sections[index] + 1,
            self.heading_at(reference.offset),
            words_before(self.manuscript.body, reference.offset),
        )

    def place_at(self, story: Story, offset: int, marks: Marks | None = None) -> Place:
        context = words_before(story, offset)
        host = self.host_of(story, offset)
        if host is not None:
            place = self.place_of(host, marks)
            return place._replace(context=context or place.context)
        if story is self.manuscript.body:
            anchor = story.in_flow(offset)
            name = "the text" if anchor == offset else "a text box"
            section = (marks or self.marks).section_at(anchor) + 1
            return Place(name, None, None, section, self.heading_at(anchor), context)
        uncited = story.role in KINDS
        return Place(f"an uncited {story.role}" if uncited else f"a {story.role}", context=context)


def opens_with(text: str, mark: str, entry: Entry) -> bool:
    """Whether a note's trimmed text opens with this typed mark, and not just with its digits."""
    if not text.startswith(mark) or (entry.marks and mark.isalpha()):
        return False
    following = text[len(mark) : len(mark) + 2].lstrip(".,")[:1]  # "5,000" and "6.5" are text.
    return entry.opening == mark or not (
        (mark[-1:].isdecimal() and following.isdecimal())
        or (mark[-1:].isalpha() and following.isalpha())
    )
