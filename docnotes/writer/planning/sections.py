"""The sections of the result: the old ones, split where a chapter lacks a break."""

from bisect import bisect_right

from docnotes.errors import OptionError
from docnotes.model import Division
from docnotes.numbering.chapters import Chapter, find_chapters
from docnotes.wording import counted, listed, quoted
from docnotes.writer.planning.plan import Plan


def plan_sections(plan: Plan) -> set[int]:
    """Returns the sections that `--restart` names."""
    manuscript, restart = plan.analysis.manuscript, plan.options.restart
    plan.divisions = manuscript.divisions
    plan.origins = range(len(plan.divisions))
    if restart == "chapter":
        return _split_at_chapters(plan, _chapters(plan))
    if restart is None or isinstance(restart, str):
        return set(plan.origins) if restart == "section" else set()
    for number in restart:
        if not 1 <= number <= len(plan.divisions):
            has = counted(len(plan.divisions), "section")
            raise OptionError(f"{manuscript.name}: there is no section {number}; it has {has}")
    return {number - 1 for number in restart}


def _chapters(plan: Plan) -> list[Chapter]:
    manuscript, options = plan.analysis.manuscript, plan.options
    chapters = find_chapters(manuscript, options.chapter_level, options.chapter_style)
    if not chapters:
        wanted = "chapter heading"
        if options.chapter_style:
            wanted = f"heading in the style {quoted(options.chapter_style)}"
        elif options.chapter_level:
            wanted = f"heading of level {options.chapter_level}"
        styles = listed([quoted(name) for name in manuscript.styles_in_use], 20)
        advice = f"the styles in use are {styles}; name one with --chapter-style"
        raise OptionError(
            f"{manuscript.name}: no {wanted} was found; "
            + (advice if styles else "no paragraph style but the default is in use")
        )
    level = next(item.level for item in manuscript.headings if item.start == chapters[0].start)
    if level != 1 and not options.chapter_level and not options.chapter_style:
        plan.warn(f"there is no heading of level 1, so those of level {level} open the chapters")
    plan.analysis.chapters = chapters
    plan.changes.chapters = [chapter.title for chapter in chapters]
    return chapters


def _split_at_chapters(plan: Plan, chapters: list[Chapter]) -> set[int]:
    manuscript = plan.analysis.manuscript
    starts = [chapter.start for chapter in chapters]
    divisions: list[Division] = []
    origins, breaks, opening = [], [], set()
    start = 0
    for origin, division in enumerate(manuscript.divisions):
        inside = chapters[bisect_right(starts, start - 1) : bisect_right(starts, division.end - 1)]
        for position, chapter in enumerate(inside):
            if position or manuscript.body.text[start : chapter.start].strip():
                divisions.append(Division(chapter.start, division.rules))
                origins.append(origin)
                breaks.append(chapter)
            opening.add(len(divisions))
        divisions.append(division)
        origins.append(origin)
        start = division.end
    plan.divisions, plan.origins, plan.breaks = divisions, origins, breaks
    return opening
