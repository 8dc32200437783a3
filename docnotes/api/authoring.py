"""Notes for python-docx users. python-docx is imported only when one of these is called."""

from typing import TYPE_CHECKING, Protocol

from docnotes.model import Kind

if TYPE_CHECKING:
    from docx.document import Document
    from docx.text.paragraph import Paragraph


class Note(Protocol):
    """A footnote or endnote of a python-docx Document."""

    @property
    def kind(self) -> Kind: ...

    @property
    def id(self) -> int | None:
        """Not its mark, and it rises when a note is added before this one."""

    @property
    def text(self) -> str: ...

    @property
    def paragraphs(self) -> "list[Paragraph]":
        """The first one opens with the note's mark, which assigning its `text` would delete."""

    def add_paragraph(self, text: str = "", style: str | None = None) -> "Paragraph": ...


def add_note(paragraph: "Paragraph", text: str = "", kind: Kind = "footnote") -> Note:
    """Add a note whose reference ends the paragraph, creating parts and styles as needed."""
    from docnotes.writer.authoring import add_to

    return add_to(paragraph, text, kind)


def get_notes(document: "Document") -> list[Note]:
    """The document's notes of both kinds, in reading order."""
    from docnotes.writer.authoring import notes_of

    return list(notes_of(document.part))


def remove_note(note: Note) -> None:
    """Take out a note from `add_note` or `get_notes`, together with its reference."""
    from docnotes.writer.authoring import LiveNote

    if not isinstance(note, LiveNote):
        raise TypeError("remove_note takes a note from add_note or get_notes")
    note.remove()
