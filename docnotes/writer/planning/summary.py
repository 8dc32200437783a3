"""Telling the editor which rules and marks change, and why."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby

from docnotes.model import KINDS, Kind, Rule
from docnotes.numbering.formats import format_number
from docnotes.numbering.listing import stated_restart_warnings
from docnotes.numbering.marks import Marks, compute_marks
from docnotes.numbering.rules import describe_opener, run_openers
from docnotes.results import MarkChange
from docnotes.wording import counted, listed
from docnotes.writer.planning.plan import Plan

_RESTARTS = {"never": "continue", "section": "restart", "page": "restart on each page"}


def describe_numbering(plan: Plan, marks: Marks) -> None:
    analysis = plan.analysis
    old, new = analysis.marks.labels(analysis.marks.shown), marks.labels(marks.shown)
    plan.changes.marks = [
        MarkChange(
            reference.kind,
            marks.sections[index] + 1,
            old[index],
            new[index],
            marks.certain[index] and analysis.marks.certain[index],
            analysis.references[index].kind,
            analysis.marks.sections[index] + 1,
            analysis.note_text(index),
        )
        for index, reference in enumerate(marks.references if plan.options.with_map else ())
    ]
    for kind in KINDS:
        pinned_after_restart = _describe_rules(plan, marks, kind)
        changed = [
            index
            for index, reference in enumerate(marks.references)
            if reference.kind == kind and old[index] != new[index]
        ]
        if changed:
            known = all(marks.certain[at] and analysis.marks.certain[at] for at in changed)
            estimate = "" if known else " (estimated)"
            what = counted(len(changed), f"{kind} mark")
            plan.record(
                "marks", f"changed {what}{estimate}: {_stretches(marks, changed, old, new)}"
            )
        if changed and pinned_after_restart and plan.options.restart is None:
            _advise(plan, kind, len(changed), old)
    plan.changes.warnings += stated_restart_warnings(marks)


def _describe_rules(plan: Plan, marks: Marks, kind: Kind) -> bool:
    """Returns whether a restart made a pin necessary."""
    sequence = marks.sequencing[kind]
    openers = run_openers(sequence.carrying)
    sections: dict[str, list[int]] = defaultdict(list)
    pins: dict[int, list[int]] = defaultdict(list)
    for index, (rule, origin) in enumerate(zip(sequence.rules, plan.origins, strict=True)):
        old = plan.analysis.manuscript.divisions[origin].rules[kind]
        if rule.number_format != old.number_format:
            sections[f"use the format {rule.number_format}"].append(index + 1)
        if rule._replace(number_format=old.number_format) != old:
            if rule.pinned:
                pins[openers[index]].append(index)
            else:
                sections[_how_it_starts(rule)].append(index + 1)
    for what, numbers in sections.items():
        where = f"section{'s' * (len(numbers) > 1)} {listed(numbers)}"
        everywhere = len(numbers) == len(sequence.rules) > 1
        plan.record("rule", f"{kind}s now {what} in {'every section' if everywhere else where}")
    for opener, pinned in pins.items():
        starts = listed(
            [
                f"section {index + 1} at "
                + format_number(sequence.shown[index], sequence.rules[index].number_format)[0]
                for index in pinned
            ]
        )
        cause = describe_opener(sequence.rules, sequence.counts, opener)
        plan.record("pin", f"pinned {kind}s to go on from {cause}: {starts}")
    if kind in plan.settings_rules and not sections and not pins:
        plan.record("rule", f"the {kind} rule in the settings now matches the first section's")
    return any(sequence.rules[opener].restart == "section" for opener in pins)


def _how_it_starts(rule: Rule) -> str:
    if rule.start == 1:
        return _RESTARTS[rule.restart]
    verb = "start" if rule.restart == "never" else _RESTARTS[rule.restart]
    return f"{verb} at {rule.start}"


def _stretches(marks: Marks, changed: Sequence[int], old: Sequence[str], new: Sequence[str]) -> str:
    """Such as "5–59 → 1–55": marks that shift together."""

    def stretch(position: int) -> tuple[int, int] | int:
        index = changed[position]
        if old[index].isdecimal() and new[index].isdecimal():
            return int(new[index]) - int(old[index]), int(new[index]) - position
        return marks.sections[index]

    groups = (list(group) for _, group in groupby(range(len(changed)), key=stretch))
    stretches = [(changed[group[0]], changed[group[-1]]) for group in groups]

    def spelled(first: int, last: int) -> str:
        sides = (dict.fromkeys(side[at] or "(none)" for at in (first, last)) for side in (old, new))
        where = f" in section {marks.sections[first] + 1}"
        is_in_one = len(marks.divisions) > 1 and marks.sections[first] == marks.sections[last]
        return " → ".join("–".join(side) for side in sides) + where * is_in_one

    return listed([spelled(*stretch) for stretch in stretches], 6)


def _advise(plan: Plan, kind: Kind, changed: int, old: Sequence[str]) -> None:
    analysis = plan.analysis
    one_sequence = [
        division._replace(
            rules={**division.rules, kind: Rule("never", 1, division.rules[kind].number_format)}
        )
        for division in plan.divisions
    ]
    marks = compute_marks(analysis.manuscript, plan.references, analysis.identities, one_sequence)
    fewer = sum(
        reference.kind == kind and before != after
        for reference, before, after in zip(
            plan.references, old, marks.labels(marks.shown), strict=True
        )
    )
    if fewer < changed:
        never = (
            f"Recommended: --restart never, which changes {counted(fewer, f'{kind} mark')} "
            f"instead of {changed}."
        )
    else:
        never = f"If the restart is not wanted, --restart never gives one sequence of {kind}s."
    plan.changes.advice += [never, "To repair the file and change no mark, use --keep-marks."]
    plan.changes.advice[:] = dict.fromkeys(plan.changes.advice)
