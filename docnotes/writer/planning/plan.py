"""The plan: everything that will change, in the model's terms."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from docnotes.model import Anchor, Division, Kind, Rule, Story
from docnotes.numbering.analysis import Analysis
from docnotes.numbering.chapters import Chapter
from docnotes.numbering.fields import CrossReference
from docnotes.results import Change, Changes
from docnotes.writer.options import Options


class Replacement(NamedTuple):
    """New content for a stretch of one paragraph."""

    story: Story
    start: int
    end: int
    text: str
    form: Literal["text", "link", "repeat", "own-mark"] = "text"
    target: int | None = None
    """The reference that a "link" or "repeat" field names."""
    tracked: bool = False


class Placement(NamedTuple):
    """A note of the result: where it comes from. No entry means a stand-in."""

    source: Kind
    entry: int | None
    copy: bool
    reference: int | None


class Separator(NamedTuple):
    entry: int | None
    type: str
    id: int


class NotesPart(NamedTuple):
    """One kind's notes part as it will be."""

    separators: Sequence[Separator]
    notes: Sequence[Placement]
    ids: Sequence[int]
    dropped: Sequence[int]
    listed: Sequence[int] | None
    """The separators for settings.xml, if its list changes."""
    changed: bool
    relink: bool


@dataclass(eq=False)
class Plan:
    analysis: Analysis
    options: Options
    references: Sequence[Anchor]
    """The body's references, with their new kinds and marks."""
    changes: Changes = field(default_factory=Changes)
    divisions: Sequence[Division] = ()
    origins: Sequence[int] = ()
    """For each new section, the old one that it is, or is a piece of."""
    breaks: Sequence[Chapter] = ()
    settings_rules: dict[Kind, Rule] = field(default_factory=dict)
    endnote_position: str | None = None
    dropped: set[tuple[str, int | None]] = field(default_factory=set)
    """Notes that go, by kind and entry."""
    parts: dict[Kind, NotesPart] = field(default_factory=dict)
    anchors: list[tuple[Story, int, Kind, int]] = field(default_factory=list)
    """References whose kind or id changes, by their position in their story."""
    replacements: list[Replacement] = field(default_factory=list)
    empty_fields: list[tuple[CrossReference, str]] = field(default_factory=list)
    redirected_fields: list[tuple[CrossReference, int]] = field(default_factory=list)
    made_automatic: list[int] = field(default_factory=list)
    marks_to_add: list[int] = field(default_factory=list)
    marks_to_trim: list[tuple[int, int]] = field(default_factory=list)
    """A reference, and how many automatic marks its note keeps."""
    next_numbers: Mapping[Kind, int | None] = field(default_factory=dict)
    """Where a following file would go on; None if that cannot be known."""

    def record(self, action: str, message: str) -> None:
        self.changes.append(Change(action, message))

    def warn(self, message: str) -> None:
        self.changes.warnings.append(message)

    def keeps(self, story: Story, offset: int) -> bool:
        """Whether this place will still be there."""
        return not self.dropped or (story.role, story.entry_at(offset)) not in self.dropped

    def covers(self, kind: Kind) -> bool:
        """Whether this kind's marks may change."""
        return not self.options.keep_marks and self.options.kind in (None, kind)
