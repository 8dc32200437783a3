"""Where chapters start, and what to call them."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from docnotes.model import Heading, Manuscript
from docnotes.numbering.formats import FORMATS
from docnotes.wording import quoted

_NUMBERED_TITLE = r"(?:(?:chapter|kapitel|chapitre|capítulo)\s+([\w-]+)|(\d{1,3})[.):\s])"
_NOT_A_CHAPTER = (
    r"abstract|acknowledg|(table of )?contents|foreword|preface|prologue|introduction|summary"
    r"|list of|abbreviations|part\b|vorwort|einleitung|inhalt|préface|avant-propos|introducción"
    r"|prólogo|índice"
)


class Chapter(NamedTuple):
    start: int
    title: str
    number: int | None
    """None where the headings leave in doubt what an author means by "chapter 2"."""

    @property
    def name(self) -> str:
        return f"chapter {self.number or quoted(self.title, 40)}"


def chapter_at(chapters: Sequence[Chapter], offset: int) -> int | None:
    found = bisect_right(chapters, offset, key=lambda chapter: chapter.start)
    return found - 1 if found else None


def find_chapters(
    manuscript: Manuscript, level: int | None = None, style: str | None = None
) -> list[Chapter]:
    """Chapters by style name, by outline level, or by the highest level in use."""
    headings = [heading for heading in manuscript.headings if not heading.in_table]
    if style is not None:
        headings = [heading for heading in headings if heading.style == style]
    else:
        level = level or min((heading.level for heading in headings if heading.level), default=1)
        headings = [heading for heading in headings if heading.level == level]
    opening: list[Heading] = []
    for heading in headings:
        if opening and not manuscript.body.text[opening[-1].end : heading.start].strip():
            title = f"{opening[-1].text} {heading.text}"
            opening[-1] = opening[-1]._replace(end=heading.end, text=title)
        else:
            opening.append(heading)
    numbers = _chapter_numbers([heading.text for heading in opening])
    return [
        Chapter(heading.start, heading.text, number)
        for heading, number in zip(opening, numbers, strict=True)
    ]


def parse_chapter_number(text: str) -> int | None:
    if text.isdecimal():
        return int(text) if len(text) < 5 else None
    spellings = (FORMATS["lowerRoman"], FORMATS["cardinalText"])
    for number in range(1, 60):
        if any(spell(number).lower() == text.lower() for spell in spellings):
            return number
    return None


def _chapter_numbers(titles: Sequence[str]) -> Sequence[int | None]:
    matches = [re.match(_NUMBERED_TITLE, title, re.IGNORECASE) for title in titles]
    stated = [parse_chapter_number(match[1] or match[2]) if match else None for match in matches]
    if any(stated):
        numbers = [number for number in stated if number]
        return stated if len(set(numbers)) == len(numbers) else [None] * len(titles)
    # A lone title is a chapter file's, and may be any chapter.
    if len(titles) == 1 or any(
        re.match(_NOT_A_CHAPTER, title, re.IGNORECASE) for title in titles[:-1]
    ):
        return [None] * len(titles)
    return range(1, len(titles) + 1)
