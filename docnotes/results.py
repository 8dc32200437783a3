"""What the library returns. Everything here is plain data and can be pickled."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from docnotes.model import Kind, Restart

Severity = Literal["error", "warning"]


@dataclass(frozen=True, slots=True)
class Numbering:
    """A section's rule for one kind of note."""

    restart: Restart
    start: int
    number_format: str
    pinned: bool


@dataclass(frozen=True, slots=True)
class Section:
    number: int
    footnote: Numbering
    endnote: Numbering


@dataclass(frozen=True, slots=True)
class Reference:
    """A note reference in the body. Word shows `mark` now, and `intended` after `renumber`."""

    kind: Kind
    id: int | None
    section: int
    mark: str
    intended: str
    certain: bool
    text: str
    heading: str
    context: str
    custom: bool
    revision: Literal["inserted", "deleted"] | None


@dataclass(frozen=True, slots=True)
class Listing:
    sections: list[Section]
    references: list[Reference]
    warnings: list[str]


@dataclass(frozen=True, slots=True)
class Finding:
    """A fault. `mendable` says that a plain `renumber` mends it; `fix` says how to."""

    rule: str
    severity: Severity
    message: str
    mendable: bool
    fix: str
    where: str = ""
    kind: Kind | None = None
    mark: str | None = None
    section: int | None = None
    heading: str = ""
    context: str = ""


@dataclass(frozen=True, slots=True)
class Change:
    action: str
    message: str


@dataclass(frozen=True, slots=True)
class MarkChange:
    """A row of the map: one reference before and after. `kind` and `section` are the new ones."""

    kind: Kind
    section: int
    old: str
    new: str
    certain: bool
    old_kind: Kind
    old_section: int
    text: str


class Changes(list[Change]):
    """The changes made, empty if none, with what the editor should know about them."""

    def __init__(self, changes: Iterable[Change] = ()) -> None:
        super().__init__(changes)
        self.advice: list[str] = []
        self.warnings: list[str] = []
        self.marks: list[MarkChange] = []
        self.chapters: list[str] = []


@dataclass(frozen=True, slots=True)
class Difference:
    """One note that differs between two versions."""

    changes: tuple[str, ...]
    kind: Kind
    old_mark: str | None
    new_mark: str | None
    old_section: int | None
    new_section: int | None
    old_text: str | None
    new_text: str | None
