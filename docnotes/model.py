"""What a manuscript holds, free of XML.

Each story (the body, a notes part, a header) is one string, and everything in it is placed by an
offset into that string. Records that exist once for each note are named tuples, which are several
times cheaper to build than frozen dataclasses.
"""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

Kind = Literal["footnote", "endnote"]
Restart = Literal["never", "section", "page"]
Role = Literal["body", "footnote", "endnote", "header", "footer", "comment"]

KINDS: tuple[Kind, Kind] = ("footnote", "endnote")
DEFAULT_FORMAT: Mapping[Kind, str] = {"footnote": "decimal", "endnote": "lowerRoman"}
LARGEST_ID = 32767
MISSING_NOTE_TEXT = "[missing note]"

# Stand-ins in a story's text. XML cannot hold these characters, so no author typed them.
REFERENCE = "\x02"
NOTE_MARK = "\x03"
OBJECT = "\x04"
PAGE_BREAK = "\f"
LINE_BREAK = "\v"


def readable(text: str) -> str:
    """Story text without its stand-ins."""
    text = text.replace(REFERENCE, "").replace(NOTE_MARK, "").replace(OBJECT, "")
    return text.replace(PAGE_BREAK, "\n").replace(LINE_BREAK, "\n")


class Rule(NamedTuple):
    """How one section numbers one kind of note."""

    restart: Restart
    start: int
    number_format: str
    pinned: bool = False
    """docnotes stated the start only to make Word carry on from the section before."""


def other_kind(kind: Kind) -> Kind:
    return "endnote" if kind == "footnote" else "footnote"


def default_rule(kind: Kind) -> Rule:
    return Rule("never", 1, DEFAULT_FORMAT[kind])


class Division(NamedTuple):
    """A section: it holds the body's text up to `end`."""

    end: int
    rules: Mapping[Kind, Rule]
    deleted: bool = False
    """Its break is a tracked deletion."""


class Anchor(NamedTuple):
    """A footnote or endnote reference."""

    kind: Kind
    id: int | None
    offset: int
    custom: str | None = None
    """The author's own mark; None for an automatic one."""
    lead: str = ""
    """Superscript digits before a custom mark that belong to it."""
    deleted: bool = False
    inserted: bool = False

    @property
    def has_text_mark(self) -> bool:
        """A custom mark that does not depend on a symbol font."""
        return bool(self.custom and self.custom.isprintable())

    @property
    def has_symbol_mark(self) -> bool:
        """Such as an author's *: it stands outside the series of notes."""
        return self.custom is not None and not any(map(str.isalnum, self.custom))

    @property
    def typed_number(self) -> str | None:
        return self.lead + self.custom if self.custom and self.custom.isdecimal() else None


class Entry(NamedTuple):
    """An item of a notes part: a note, or a separator if it has a `special` type."""

    id: int | None
    start: int
    end: int
    special: str | None = None
    marks: int = 1
    """How many automatic marks it holds."""
    opening: str = ""
    """The superscript text that it opens with."""
    revised: bool = False
    deleted_text: str = ""


class Field(NamedTuple):
    """A field, whose stored result is the text from `start` to `end`."""

    instruction: str
    start: int
    end: int
    locked: bool = False
    revised: bool = False


class Bookmark(NamedTuple):
    name: str
    start: int
    end: int


class Aside(NamedTuple):
    """Text outside the flow, stored after it: a text box, or a branch that Word does not show."""

    start: int
    anchor: int
    shown: bool


class Heading(NamedTuple):
    start: int
    end: int
    text: str
    level: int | None
    """1 for the top level; None for a paragraph that only has the style asked for."""
    style: str | None
    in_table: bool


@dataclass(frozen=True, eq=False)
class Story:
    role: Role
    part: str
    text: str = ""
    flow_end: int = 0
    paragraphs: Sequence[int] = ()
    anchors: Sequence[Anchor] = ()
    entries: Sequence[Entry] = ()
    fields: Sequence[Field] = ()
    bookmarks: Sequence[Bookmark] = ()
    asides: Sequence[Aside] = ()

    def aside_at(self, offset: int) -> Aside | None:
        if offset < self.flow_end or not self.asides:
            return None
        return self.asides[bisect_right(self.asides, offset, key=lambda aside: aside.start) - 1]

    def is_shown(self, offset: int) -> bool:
        aside = self.aside_at(offset)
        return aside is None or aside.shown

    def in_flow(self, offset: int) -> int:
        """The offset itself, or where its text box is anchored."""
        aside = self.aside_at(offset)
        return offset if aside is None else aside.anchor

    def entry_at(self, offset: int) -> int | None:
        found = bisect_right(self.entries, self.in_flow(offset), key=lambda entry: entry.start)
        return found - 1 if found else None

    def paragraph_at(self, offset: int) -> int:
        return bisect_right(self.paragraphs, offset) - 1


@dataclass(frozen=True, eq=False)
class NoteStore:
    """One kind's notes part, and what settings.xml says about that kind."""

    story: Story
    exists: bool
    linked: bool
    listed_separators: Sequence[int | None]
    settings_rule: Rule


@dataclass(frozen=True, eq=False)
class Manuscript:
    name: str
    body: Story
    stores: Mapping[Kind, NoteStore]
    stories: Sequence[Story]
    """The body, both notes stories, then headers, footers and comments."""
    references: Sequence[Anchor]
    """The anchors in the body's flow: those that Word numbers."""
    divisions: Sequence[Division]
    headings: Sequence[Heading]
    page_starts: Sequence[int]
    unseen_from: int | None
    """Where content that is not in this package first enters the body."""
    styles_in_use: Sequence[str]
    english: bool
    has_settings: bool
    endnotes_at_section_end: bool
    signed: bool

    def accepted(self) -> "Manuscript":
        """As if every tracked change were accepted. Story text already leaves deletions out."""
        return replace(
            self,
            references=[reference for reference in self.references if not reference.deleted],
            divisions=[division for division in self.divisions if not division.deleted],
        )
