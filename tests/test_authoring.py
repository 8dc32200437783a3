"""Notes for python-docx users."""

import io
import re

import docx
import pytest

import docnotes
from corpus import builder as b
from tests import oracle
from tests.helpers import corpus, marks, rules


def saved(document):
    document.save(out := io.BytesIO())
    return out.getvalue()


def test_a_note_is_formatted_with_python_docx_as_usual():
    document = docx.Document()
    paragraph = document.add_paragraph("A claim.")
    note = docnotes.add_note(paragraph, "See ")
    note.paragraphs[0].add_run("Mill Book").italic = True
    note.add_paragraph().add_run().add_picture(io.BytesIO(b.png()))
    docnotes.add_note(paragraph, "Last.", kind="endnote").paragraphs[0].alignment = 1
    data = saved(document)
    assert (marks(data), oracle.note_texts(data), rules(data)) == (
        "1 i",
        ["See Mill Book", "Last."],
        [],
    )
    assert oracle.links(data, "footnotes") == [b.png()]
    assert [item.style.name for item in note.paragraphs] == ["footnote text"] * 2
    assert "<w:i/>" in oracle.xml(data, "footnotes")
    assert docnotes.renumber(document) == []


def test_a_note_is_added_beside_an_entry_with_no_numeric_id():
    document = docx.Document(io.BytesIO(b.document(b.p("Text."), footnotes=b.notes("Old."))))
    (part,) = (x for x in document.part.package.iter_parts() if "footnotes" in x.partname)
    part._blob = re.sub(rb'w:id="-?\d+"', b'w:id="x"', part.blob)
    docnotes.add_note(document.paragraphs[0], "New.")
    assert "New." in oracle.xml(saved(document), "footnotes")


def test_ids_stay_in_reading_order_wherever_a_note_is_added():
    document = docx.Document()
    paragraphs = [document.add_paragraph(str(number)) for number in range(4)]
    for number in (2, 0, 3, 1):
        docnotes.add_note(paragraphs[number], f"Note {number}")
    data = saved(document)
    assert oracle.note_texts(data) == [f"Note {number}" for number in range(4)]
    assert oracle.ids(data, "document", "footnoteReference") == [1, 2, 3, 4]
    assert oracle.ids(data, "footnotes", "footnote") == [-1, 0, 1, 2, 3, 4]


def test_a_note_goes_with_its_reference_its_mark_and_its_picture():
    document = docx.Document(io.BytesIO(corpus("rich-notes.docx")))
    star, _, seal, *_ = docnotes.get_notes(document)
    docnotes.remove_note(star)
    docnotes.remove_note(seal)
    data = saved(document)
    assert (marks(data), rules(data)) == ("1 2 3 4 5", [])
    assert ("*" in oracle.body_text(data), "word/media/seal.png" in oracle.members(data)) == (
        False,
        False,
    )
    with pytest.raises(docnotes.DocnotesError, match="removed already"):
        docnotes.remove_note(star)


def test_what_word_would_reject_changes_nothing():
    document = docx.Document()
    header, body = document.sections[0].header.paragraphs[0], document.add_paragraph()
    before = oracle.members(saved(document))
    for arguments in ((header, "Text"), (body, "Bell\a"), (body, "Text", "sidenote")):
        with pytest.raises(docnotes.OptionError):
            docnotes.add_note(*arguments)
    assert oracle.members(saved(document)) == before


def test_a_note_is_still_itself_after_a_conversion():
    document = docx.Document()
    first = docnotes.add_note(document.add_paragraph("A"), "First.")
    docnotes.convert(document, to="endnotes")
    docnotes.add_note(document.add_paragraph("B"), "Second.")
    assert first.kind == "endnote"
    docnotes.remove_note(first)
    assert (oracle.note_texts(saved(document)), rules(document)) == (["Second."], [])
