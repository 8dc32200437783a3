"""References that change kind or become automatic, and the marks inside their notes."""

from docnotes.model import Anchor, readable
from docnotes.numbering.analysis import opens_with
from docnotes.numbering.marks import Marks
from docnotes.numbering.upkeep import MENDABLE_MARK_FAULTS, mark_fault
from docnotes.wording import counted, listed, quoted
from docnotes.writer.planning.plan import Plan, Replacement


def plan_kinds(plan: Plan) -> None:
    target = plan.options.convert_to
    if target is None:
        return
    others = [item for item in plan.references if item.kind != target]
    staying = [item for item in others if item.has_symbol_mark and not plan.options.convert_all]
    present = [item for item in plan.references if item.kind == target and not item.has_symbol_mark]
    kept = set(staying)
    plan.references = [
        item if item in kept else item._replace(kind=target) for item in plan.references
    ]
    moving = len(others) - len(staying)
    if moving:
        plan.record("convert", f"converted {counted(moving, others[0].kind)} to {target}s")
        if present:
            plan.warn(
                f"two series became one: {counted(moving, others[0].kind)} merged in reading "
                f"order with {counted(len(present), target)}"
            )
    elif not staying:
        plan.warn(f"there are no notes to convert to {target}s")
    if staying:
        symbols = listed([item.custom for item in staying])
        plan.warn(f"{staying[0].kind}s marked with a symbol stay ({symbols}); --all converts them")


def plan_automatic(plan: Plan) -> None:
    if not plan.options.make_automatic:
        return
    analysis = plan.analysis
    references = list(plan.references)
    for index, reference in enumerate(references):
        number = reference.typed_number
        has_digits = any(map(str.isdecimal, reference.custom or ""))
        if not has_digits or not plan.covers(reference.kind):
            continue
        entry = analysis.entry_of(index)
        if reference.deleted:
            reason = "it is a tracked deletion"
        elif number is None:
            reason = "its mark is more than digits"
        elif entry and entry.opening.strip(".()[]") not in ("", number):
            reason = f"its note opens with {quoted(entry.opening)}"
        else:
            references[index] = reference._replace(custom=None, lead="")
            plan.made_automatic.append(index)
            continue
        plan.warn(f"{analysis.place_of(index).short} keeps its typed number: {reason}")
    plan.references = references
    if plan.made_automatic:
        made = counted(len(plan.made_automatic), "typed number")
        plan.record("make-automatic", f"made {made} automatic")


def plan_body_marks(plan: Plan, marks: Marks) -> None:
    """Repeats become fields, and typed numbers leave the body."""
    analysis, body = plan.analysis, plan.analysis.manuscript.body
    for index in plan.made_automatic:
        old = analysis.references[index]
        if marks.owners[index] == index:
            start, end = _extent(body.text, old)
            spans = ((start, old.offset), (end - len(old.custom or ""), end))
            plan.replacements += [
                Replacement(body, *span, "") for span in spans if span[0] < span[1]
            ]
    repeats = [index for index, owner in enumerate(marks.owners) if owner != index]
    for index in repeats:
        owner = marks.owners[index]
        start, end = _extent(body.text, analysis.references[index])
        if marks.references[index].lead:
            start = analysis.references[index].offset
        plan.replacements.append(Replacement(body, start, end, marks.shown[owner], "repeat", owner))
    if repeats:
        shown = listed(list(dict.fromkeys(marks.shown[index] for index in repeats)))
        replaced = counted(len(repeats), "repeated reference")
        fields = "a NOTEREF field" if len(repeats) == 1 else "NOTEREF fields"
        plan.record("repeat", f"replaced {replaced} to note {shown} with {fields}")


def plan_note_marks(plan: Plan, marks: Marks) -> None:
    analysis = plan.analysis
    automatic = set(plan.made_automatic)
    mended = []
    for notes in analysis.citing.values():
        for index in notes.values():
            if index in automatic:
                _replace_typed_mark(plan, index)
                continue
            fault = mark_fault(analysis, index)
            if fault == "typed":
                _replace_typed_mark(plan, index)
            elif fault == "missing":
                plan.marks_to_add.append(index)
            elif fault == "doubled":
                plan.marks_to_trim.append((index, int(analysis.references[index].custom is None)))
            if fault in MENDABLE_MARK_FAULTS:
                mended.append(analysis.place_of(index, marks).name)
    if mended:
        plan.record("note-mark", f"mended the mark inside {listed(mended)}")


def _replace_typed_mark(plan: Plan, index: int) -> None:
    analysis = plan.analysis
    story, entry = analysis.story_of(index), analysis.entry_of(index)
    assert entry is not None
    typed = analysis.references[index].typed_number or entry.opening
    text = readable(story.text[entry.start : entry.end]).lstrip()
    if text[:1] in ("(", "["):
        text = text[1:]
    start = story.text.find(typed, entry.start, entry.end)
    if start >= 0 and opens_with(text, typed, entry):
        span = (start, start + len(typed))
        plan.replacements.append(
            Replacement(story, *span, "", "text" if entry.marks else "own-mark")
        )
    elif not entry.marks:
        plan.marks_to_add.append(index)
    if entry.marks > 1:
        plan.marks_to_trim.append((index, 1))


def _extent(text: str, reference: Anchor) -> tuple[int, int]:
    """A reference with its typed mark."""
    end = reference.offset + 1
    if reference.custom:
        found = text.find(reference.custom, end, end + len(reference.custom) + 16)
        end = end if found < 0 else found + len(reference.custom)
    return reference.offset - len(reference.lead), end
