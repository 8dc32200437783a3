"""Section breaks before chapters, placed so that the pages look as they did."""

from copy import deepcopy

from docnotes.numbering.chapters import Chapter
from docnotes.package.parsing import Element
from docnotes.reader.manuscript import Reading
from docnotes.reader.vocabulary import Vocabulary, enclosing, parent_of
from docnotes.wording import counted, listed, quoted
from docnotes.writer.editing.schema import add, ensure, insert_in_order, local_name, make, remove
from docnotes.writer.planning.plan import Plan

_BLOCKS = frozenset({"p", "tbl", "sdt", "customXml", "altChunk", "AlternateContent"})


def split_sections(plan: Plan, reading: Reading, originals: list[Element]) -> list[Element]:
    """The w:sectPr of every section of the result. An old one closes its last piece."""
    w = reading.w
    page_breaks = {
        offset - 1: element
        for offset, element in reading.scans[reading.manuscript.body].layout
        if element.tag == w.br and enclosing(element, w.ins) is None
    }
    keeps_endnotes = reading.manuscript.endnotes_at_section_end and not plan.covers("endnote")
    chapters = iter(plan.breaks)
    sections, continuous = [], []
    opens_page: bool | None = None
    for index, origin in enumerate(plan.origins):
        is_last_piece = index + 1 == len(plan.origins) or plan.origins[index + 1] != origin
        properties = originals[origin] if is_last_piece else deepcopy(originals[origin])
        if opens_page is not None:
            _as_later_piece(properties, opens_page, w)
        opens_page = None
        if not is_last_piece:
            chapter = next(chapters)
            remove(w.child(properties, w.sectPrChange))
            if keeps_endnotes:
                ensure(properties, w.noEndnote, w).attrib.clear()
            carrier, opens_page = _place_break(reading, chapter, page_breaks)
            paragraph_properties = w.child(carrier, w.pPr)
            if paragraph_properties is None:
                carrier.insert(0, paragraph_properties := make(carrier, w.pPr))
            insert_in_order(paragraph_properties, properties, w)
            continuous += [] if opens_page else [quoted(chapter.title, 30)]
        sections.append(properties)
    _describe(plan, continuous)
    return sections


def _describe(plan: Plan, continuous: list[str]) -> None:
    titles = listed([quoted(chapter.title, 30) for chapter in plan.breaks], 5)
    plan.record(
        "section-break", f"added {counted(len(plan.breaks), 'section break')}, before {titles}"
    )
    plan.changes.insert(0, plan.changes.pop())
    if continuous:
        plan.warn(
            f"{counted(len(continuous), 'chapter does', 'chapters do')} not open a page, so the "
            f"break is continuous, and Word may add a page there: {listed(continuous, 5)}"
        )
    if any(
        field.instruction.upper().split()[:1] in (["SECTION"], ["SECTIONPAGES"])
        for story in plan.analysis.manuscript.stories
        for field in story.fields
    ):
        plan.warn("SECTION and SECTIONPAGES fields will count the new sections")


def _place_break(
    reading: Reading, chapter: Chapter, page_breaks: dict[int, Element]
) -> tuple[Element, bool]:
    """The paragraph that ends the section before, and whether the chapter opens a page."""
    w, body = reading.w, reading.manuscript.body
    paragraphs = reading.scans[body].paragraph_nodes
    heading = paragraphs[body.paragraph_at(chapter.start)]
    first = chapter.start
    while body.text[first] in " \t\xa0":
        first += 1
    # The new section starts the page, so the page break that did so must go.
    if first in page_breaks:
        remove(page_breaks[first])
        return _carrier_before(heading, w), True
    last = chapter.start - 1
    while last > 0 and body.text[last] in " \t\xa0\n":
        last -= 1
    if last in page_breaks:
        holder = paragraphs[body.paragraph_at(last)]
        following = paragraphs[body.paragraph_at(last) + 1]
        between = paragraphs[body.paragraph_at(last) : body.paragraph_at(chapter.start)]
        plain = all(
            enclosing(item, w.tc) is None and w.child(item, w.pPr, w.sectPr) is None
            for item in between
        )
        breaks_again = following is not heading and reading.styles.breaks_page(
            w.child(heading, w.pPr)
        )
        if plain and not breaks_again and holder in page_breaks[last].iterancestors(w.p):
            remove(page_breaks[last])
            return _carrier_before(following, w), True
    opens_page = reading.styles.breaks_page(w.child(heading, w.pPr))
    # An empty paragraph that holds a section break loses its line, which would pull the text up.
    keeps_blank_line = not opens_page and body.text[chapter.start - 2] == "\n"
    return _carrier_before(heading, w, reuse=not keeps_blank_line), opens_page


def _carrier_before(paragraph: Element, w: Vocabulary, reuse: bool = True) -> Element:
    """The paragraph before, where it can hold a break; otherwise a new one, 1 point high."""
    block = paragraph
    while True:
        earlier = (
            item for item in block.itersiblings(preceding=True) if local_name(item) in _BLOCKS
        )
        previous = next(earlier, None)
        if previous is not None or parent_of(block).tag == w.body:
            break
        block = parent_of(block)
    if reuse and previous is not None and previous.tag == w.p:
        properties = w.child(previous, w.pPr)
        # A break on a tracked paragraph mark would come and go with that change.
        unfit = (w.sectPr, w.framePr, w.ins, w["del"], w.moveFrom, w.moveTo)
        if properties is None or next(properties.iter(unfit), None) is None:
            return previous
    carrier = make(block, w.p)
    (block.addprevious if previous is None else previous.addnext)(carrier)
    properties = add(carrier, w.pPr)
    spacing = {w.before: "0", w.after: "0", w.line: "20", w.lineRule: "exact"}
    add(properties, w.spacing, spacing)
    mark = add(properties, w.rPr)
    for size in (w.sz, w.szCs):
        add(mark, size, {w.val: "2"})
    return carrier


def _as_later_piece(properties: Element, opens_page: bool, w: Vocabulary) -> None:
    """Drop all that happens at the start of a section. Headers are linked to the previous."""
    ensure(properties, w.type, w).set(w.val, "nextPage" if opens_page else "continuous")
    for item in list(properties.iterchildren(w.headerReference, w.footerReference, w.titlePg)):
        remove(item)
    if (page_numbers := w.child(properties, w.pgNumType)) is not None:
        page_numbers.attrib.pop(w.start, "")
    lines = w.child(properties, w.lnNumType)
    if lines is not None and lines.get(w.restart) == "newSection":
        lines.set(w.restart, "continuous")
    borders = w.child(properties, w.pgBorders)
    if borders is not None and borders.get(w.display) == "firstPage":
        remove(borders)
    elif borders is not None:
        borders.attrib.pop(w.display, "")
    if (trays := w.child(properties, w.paperSrc)) is not None:
        trays.set(w.first, trays.get(w.other, "0"))
