"""NOTEREF fields and typed references that must follow their notes."""

from collections.abc import Mapping

from docnotes.citations.finder import find_citations
from docnotes.citations.following import Follower, Retyping
from docnotes.citations.resolver import Scheme
from docnotes.model import readable
from docnotes.numbering.analysis import Analysis
from docnotes.numbering.fields import CrossReference, cross_references
from docnotes.numbering.marks import Marks, accepted_marks, once_accepted
from docnotes.numbering.upkeep import stale_span
from docnotes.wording import counted, listed, quoted
from docnotes.writer.planning.plan import Plan, Replacement


def plan_fields(plan: Plan, marks: Marks, as_accepted: bool) -> None:
    analysis = plan.analysis
    accepted = accepted_marks(analysis.manuscript, marks, analysis.identities)
    if as_accepted:
        shown = [accepted.get(index, mark) for index, mark in enumerate(marks.shown)]
        marks = marks._replace(shown=shown)
    left: dict[str, list[CrossReference]] = {}
    for item in analysis.cross_references:
        reason = plan.keeps(item.story, item.field.start) and _plan_field(
            plan, marks, item, accepted
        )
        if reason and item.story.is_shown(item.field.start):
            left.setdefault(reason, []).append(item)
    if marks.shown != analysis.marks.shown:
        for item in cross_references(analysis.manuscript, analysis.targets, frozenset({"REF"})):
            target = item.target
            if (
                target is not None
                and marks.shown[target] != item.result == analysis.marks.shown[target]
            ):
                left.setdefault("a REF field is no way to get a note's mark", []).append(item)
    for reason, items in left.items():
        places = [f"{quoted(item.result)} ({_place(plan, marks, item)})" for item in items]
        fields = counted(len(items), "cross-reference")
        plan.warn(f"left {fields} alone, as {reason}: {listed(places, 20)}")


def _plan_field(
    plan: Plan, marks: Marks, item: CrossReference, accepted: Mapping[int, str]
) -> str | None:
    """Returns why the field is left alone, where the editor should know."""
    if item.bookmarks > 1:
        return "the bookmark exists more than once"
    if item.target is None:
        return "the bookmark is missing or holds no note reference"
    owner, mark = marks.owners[item.target], marks.shown[item.target]
    mark = marks.references[owner].lead + mark
    if owner != item.target:
        plan.redirected_fields.append((item, owner))
    if not marks.certain[owner]:
        return "the note's mark is uncertain"
    span = stale_span(item, marks, accepted)
    if span is None:
        changed = marks.shown[owner] != plan.analysis.marks.shown[owner] and not item.stored_mark()
        return "the result is not a plain mark; update it in Word" if changed else None
    if item.field.locked:
        return "the field is locked"
    if span[0] == span[1]:
        plan.empty_fields.append((item, mark))
    else:
        plan.replacements.append(Replacement(item.story, *span, mark, tracked=plan.options.track))
    if item.story.is_shown(item.field.start):
        old = item.story.text[span[0] : span[1]] or "(empty)"
        plan.record(
            "cross-reference", f"{_place(plan, marks, item)}: cross-reference {old} → {mark}"
        )
    return None


def _place(plan: Plan, marks: Marks, item: CrossReference) -> str:
    return plan.analysis.place_at(item.story, item.field.start, marks).short


def plan_citations(plan: Plan, marks: Marks, older: Analysis | None, tracked: bool) -> None:
    analysis, options = plan.analysis, plan.options
    old, scheme = analysis.marks, Scheme(marks)
    renumbered = (old.labels(old.shown), old.certain) != (scheme.labels, marks.certain)
    # In a chain, the other files' notes are renumbered even if these are not.
    renumbered = renumbered or options.chained
    if options.keep_typed or not (renumbered or options.link or older or options.convert_to):
        return
    history = None
    if older is None:
        citations = find_citations(analysis, options.patterns)
    else:
        from docnotes.citations.history import History
        from docnotes.citations.versions import Comparison, Version

        before, now = (Version(version, options.patterns) for version in (older, analysis))
        history = History(Comparison(before, now, same_file=tracked))
        citations = list(now.citations)
    accepted, survivors = _once_accepted(plan, marks) if tracked else (None, None)
    follower = Follower(
        analysis,
        scheme,
        link=options.link,
        renumbered=renumbered,
        history=history,
        accepted=accepted,
        survivors=survivors,
    )
    for citation in citations:
        if plan.keeps(citation.story, citation.start):
            follower.follow(citation)
    for retyping in follower.retypings:
        _retype(plan, marks, retyping)
    plan.changes.warnings += follower.warnings
    for index, opening in history.displaced_ibids() if history else ():
        place = analysis.place_of(index, marks).short
        plan.warn(f"{place} opens with {quoted(opening)} but now follows a different note")
    if options.convert_to and plan.references != analysis.references:
        misnamed = [item for item in citations if item.kind not in (None, options.convert_to)]
        if misnamed:
            texts = listed([quoted(item.text) for item in misnamed], 3)
            says = counted(
                len(misnamed), "typed reference still says", "typed references still say"
            )
            plan.warn(f"{says} {misnamed[0].kind}; only numbers are ever retyped: {texts}")


def _retype(plan: Plan, marks: Marks, retyping: Retyping) -> None:
    citation, options = retyping.citation, plan.options
    story = citation.story
    for number, label, target in retyping.numbers:
        replacement = Replacement(story, number.start, number.end, label, tracked=options.track)
        # A field would show only the custom part of a mark that begins in the run before.
        if options.link and not marks.references[target].lead:
            replacement = replacement._replace(form="link", target=marks.owners[target])
        plan.replacements.append(replacement)
    if story.is_shown(citation.start):
        place = plan.analysis.place_at(story, citation.start, marks).short
        old, new = quoted(citation.text, 200), quoted(readable(retyping.new_text), 200)
        edit = old if old == new else f"{old} → {new}"
        if options.link:
            plan.record("link", f"{place}: {edit} is now a live cross-reference")
        else:
            plan.record("typed-reference", f"{place}: {edit}")


def _once_accepted(plan: Plan, marks: Marks) -> tuple[Scheme, dict[int, int]]:
    kept, accepted = once_accepted(plan.analysis.manuscript, marks, plan.analysis.identities)
    return Scheme(accepted, intended=True), {index: at for at, index in enumerate(kept)}
