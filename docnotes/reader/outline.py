"""The body's headings, and where its pages are likely to start."""

from collections import Counter
from collections.abc import Sequence
from functools import cache

from docnotes.model import Division, Heading, readable
from docnotes.package.parsing import Element
from docnotes.reader.scan import Scan
from docnotes.reader.sections import paragraph_of_property
from docnotes.reader.styles import Styles, heading_level
from docnotes.reader.vocabulary import Vocabulary, enclosing, parent_of


def read_headings(
    scan: Scan, w: Vocabulary, styles: Styles, chapter_style: str | None
) -> tuple[list[Heading], list[str]]:
    """Paragraphs with an outline level or with `chapter_style`, and the styles in use."""
    level_of = cache(styles.level)

    @cache
    def is_chapter_style(style_id: str) -> bool:
        names = (style_id.casefold(), styles.name(style_id).casefold())
        return chapter_style is not None and chapter_style.casefold() in names

    uses: Counter[str] = Counter()
    candidates: dict[int, Element] = {}
    for offset, element in scan.layout:
        tag = element.tag
        if tag == w.pStyle:
            style_id = element.get(w.val, "")
            uses[style_id] += 1
            if level_of(style_id) is None and not is_chapter_style(style_id):
                continue
        elif tag != w.outlineLvl:
            continue
        if (paragraph := paragraph_of_property(element, w)) is not None:
            candidates[offset] = paragraph

    headings = []
    for start, paragraph in candidates.items():
        style_id = w.value(paragraph, w.pPr, w.pStyle) or ""
        stated = w.value(paragraph, w.pPr, w.outlineLvl)
        level = level_of(style_id) if stated is None else heading_level(stated)
        style = chapter_style if is_chapter_style(style_id) else None
        end = scan.text.index("\n", start)
        text = " ".join(readable(scan.text[start:end]).split())
        if text and (level or style):
            in_table = enclosing(paragraph, w.tc) is not None
            headings.append(Heading(start, end, text, level, style, in_table))
    return headings, [styles.name(style_id) for style_id, _ in uses.most_common()]


def read_page_starts(
    scan: Scan,
    w: Vocabulary,
    styles: Styles,
    divisions: Sequence[Division],
    section_nodes: Sequence[Element | None],
) -> list[int]:
    """Offsets at which a page starts. Only boundaries matter, so one counted twice is harmless."""
    starts = [
        division.end
        for division, following in zip(divisions, section_nodes[1:], strict=False)
        if w.value(following, w.type) not in ("continuous", "nextColumn")
    ]
    breaking_styles: dict[str | None, bool] = {}
    split_cells: dict[Element | None, Element] = {}
    for offset, element in scan.layout:
        tag = element.tag
        if tag == w.pStyle:
            style_id = element.get(w.val)
            if breaking_styles.get(style_id, True):
                properties = parent_of(element)
                breaks = styles.breaks_page(properties)
                if w.child(properties, w.pageBreakBefore) is None:
                    breaking_styles[style_id] = breaks
                if breaks and paragraph_of_property(element, w) is not None:
                    starts.append(offset)
        elif tag == w.pageBreakBefore:
            if paragraph_of_property(element, w) is not None and w.toggle(element):
                starts.append(offset)
        elif tag in (w.lastRenderedPageBreak, w.br):
            # Every cell of a row that is split over two pages stores the same break.
            cell = enclosing(element, w.tc)
            if cell is None or split_cells.setdefault(enclosing(cell, w.tr), cell) is cell:
                starts.append(offset)
    return sorted(starts)


def first_unseen(scan: Scan, w: Vocabulary) -> int | None:
    unseen = (w.altChunk, w.subDoc)
    return next((offset for offset, element in scan.layout if element.tag in unseen), None)
