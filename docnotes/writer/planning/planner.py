"""The steps of a plan, in the order in which they depend on each other."""

from docnotes.errors import RefusedError
from docnotes.model import Kind
from docnotes.numbering.analysis import Analysis
from docnotes.numbering.marks import Marks, compute_marks
from docnotes.numbering.upkeep import obstacle
from docnotes.writer.options import Options
from docnotes.writer.planning.cross_references import plan_citations, plan_fields
from docnotes.writer.planning.notes import plan_notes
from docnotes.writer.planning.plan import Plan
from docnotes.writer.planning.references import (
    plan_automatic,
    plan_body_marks,
    plan_kinds,
    plan_note_marks,
)
from docnotes.writer.planning.rules import plan_rules
from docnotes.writer.planning.sections import plan_sections
from docnotes.writer.planning.summary import describe_numbering


def make_plan(
    analysis: Analysis, options: Options, older: Analysis | None, since_tracked: bool
) -> Plan:
    manuscript = analysis.manuscript
    if reason := obstacle(analysis, options.drop_orphans):
        raise RefusedError(f"{manuscript.name}: {reason}")
    plan = Plan(analysis, options, analysis.references)
    plan_kinds(plan)
    plan_automatic(plan)
    plan_rules(plan, plan_sections(plan))
    marks = compute_marks(manuscript, plan.references, analysis.identities, plan.divisions)
    describe_numbering(plan, marks)
    plan_body_marks(plan, marks)
    plan_note_marks(plan, marks)
    plan_notes(plan, marks)
    plan_fields(plan, marks, since_tracked)
    plan_citations(plan, marks, older, since_tracked)
    plan.next_numbers = _next_numbers(marks, manuscript.unseen_from is not None)
    if manuscript.signed and (plan.changes or plan.breaks):
        if not options.force and not options.dry_run:
            raise RefusedError(
                f"{manuscript.name}: it is digitally signed, and a change would break the "
                "signature; use --force to change it all the same"
            )
        plan.warn("these changes break the digital signature")
    return plan


def _next_numbers(marks: Marks, has_unseen: bool) -> dict[Kind, int | None]:
    following: dict[Kind, int | None] = {}
    for kind, sequence in marks.sequencing.items():
        for rule, count, first in zip(sequence.rules, sequence.counts, sequence.shown, strict=True):
            if count:
                following[kind] = None if rule.restart == "page" or has_unseen else first + count
    return following
