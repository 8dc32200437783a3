"""Each section's new rule: the options applied, then pins wherever Word would not go on."""

from collections.abc import Sequence

from docnotes.errors import RefusedError
from docnotes.model import (
    DEFAULT_FORMAT,
    KINDS,
    LARGEST_ID,
    Division,
    Kind,
    Restart,
    Rule,
    other_kind,
)
from docnotes.numbering.marks import tally
from docnotes.numbering.rules import carries_on, pin, run_openers
from docnotes.writer.planning.plan import Plan


def plan_rules(plan: Plan, restarting: set[int]) -> None:
    stated = {kind: _stated_rules(plan, kind, restarting) for kind in KINDS}
    analysis = plan.analysis
    counted = tally(
        analysis.manuscript, plan.references, analysis.identities, _with_rules(plan, stated)
    )
    final = {}
    for kind, rules in stated.items():
        counts = counted.counts[kind]
        start = plan.options.start_of(kind)
        if start is not None and takes_options(plan, kind):
            rules = _started(plan, kind, rules, counts, start)
        carrying = carries_on(rules, counted.counted_sections)
        if not plan.covers(kind):
            # Only the new pieces of a split section may change, and only to keep their marks.
            carrying = [
                rule != analysis.manuscript.divisions[origin].rules[kind]
                for rule, origin in zip(rules, plan.origins, strict=True)
            ]
        final[kind] = pin(rules, counts, carrying)
        if any(rule.pinned and rule.start > LARGEST_ID for rule in final[kind]):
            raise RefusedError(f"{analysis.manuscript.name}: {kind}s would start past {LARGEST_ID}")
        _plan_settings(plan, kind, final[kind][0])
    plan.divisions = _with_rules(plan, final)
    wanted = plan.options.position
    if wanted and (wanted == "section") != analysis.manuscript.endnotes_at_section_end:
        plan.endnote_position = wanted
        plan.record("position", f"endnotes now stand at the end of the {wanted}")


def takes_options(plan: Plan, kind: Kind) -> bool:
    """Rules are not written for a kind that the manuscript does not use, unless it uses neither."""
    named = plan.options.kind or plan.options.convert_to
    if named:
        return kind == named
    return not plan.references or any(reference.kind == kind for reference in plan.references)


def _with_rules(plan: Plan, rules: dict[Kind, list[Rule]]) -> list[Division]:
    return [
        division._replace(rules={kind: rules[kind][index] for kind in KINDS})
        for index, division in enumerate(plan.divisions)
    ]


def _stated_rules(plan: Plan, kind: Kind, restarting: set[int]) -> list[Rule]:
    options = plan.options
    rules = [division.rules[kind] for division in plan.divisions]
    if _inherits_series(plan, kind):
        rules = [_inherited(plan, kind, division) for division in plan.divisions]
    for index in range(1, len(rules)):
        is_later_piece = plan.origins[index] == plan.origins[index - 1]
        if is_later_piece and (rules[index].restart == "section" or rules[index].pinned):
            rules[index] = Rule("never", 1, rules[index].number_format)
    if not takes_options(plan, kind):
        return rules
    if options.number_format:
        rules = [rule._replace(number_format=options.number_format) for rule in rules]
    if options.restart == "page" and kind == "endnote":
        if kind in (options.kind, options.convert_to):
            plan.warn("endnotes cannot restart on each page, so their restarts are left alone")
    elif options.restart is not None:
        otherwise: Restart = "page" if options.restart == "page" else "never"
        rules = [
            Rule("section" if index in restarting else otherwise, 1, rule.number_format)
            for index, rule in enumerate(rules)
        ]
    return rules


def _inherits_series(plan: Plan, kind: Kind) -> bool:
    """Converted notes take their numbering along, unless they join a series that is there."""
    if plan.options.convert_to != kind:
        return False
    numbered = {item.kind for item in plan.analysis.references if not item.has_symbol_mark}
    return len(numbered) == 1 and kind not in numbered


def _inherited(plan: Plan, kind: Kind, division: Division) -> Rule:
    rule = division.rules[other_kind(kind)]
    if kind == "footnote" and rule.number_format == DEFAULT_FORMAT["endnote"]:
        rule = rule._replace(number_format=DEFAULT_FORMAT["footnote"])
    if rule.number_format.startswith("custom:"):
        rule = rule._replace(number_format=DEFAULT_FORMAT["footnote"])
    if rule.pinned or (rule.restart == "page" and kind == "endnote"):
        return Rule("never", 1, rule.number_format)
    return rule


def _started(
    plan: Plan, kind: Kind, rules: list[Rule], counts: Sequence[int], start: int
) -> list[Rule]:
    first_with_notes = next((index for index, count in enumerate(counts) if count), 0)
    opener = run_openers(carries_on(rules, len(rules)))[first_with_notes]
    old = rules[opener]
    if old.restart == "page" and start != 1:
        plan.warn(f"the first {kind}s restart on each page, so they cannot start at {start}")
        return rules
    if start == 1:
        # Otherwise the first notes would go on from a start that an empty section states.
        rules = [rule._replace(start=1, pinned=False) for rule in rules[:opener]] + rules[opener:]
    if old.start == start and not old.pinned:
        return rules
    # No note comes earlier, so an offset does it, and every version of Word agrees on those.
    first = Rule(old.restart if start == 1 else "never", start, old.number_format)
    # Word gives a whole document a start by stating it in every section.
    later = [
        rule._replace(start=1) if rule.start == old.start and not rule.pinned else rule
        for rule in rules[opener + 1 :]
    ]
    return [*rules[:opener], first, *later]


def _plan_settings(plan: Plan, kind: Kind, first: Rule) -> None:
    """Word ignores the copy in settings.xml, but keeps it like the first section's."""
    if not takes_options(plan, kind) or not plan.analysis.manuscript.has_settings:
        return
    options, inherits = plan.options, _inherits_series(plan, kind)
    old = new = plan.analysis.manuscript.stores[kind].settings_rule
    restarts = options.restart is not None and (options.restart, kind) != ("page", "endnote")
    if inherits or restarts or options.start_of(kind) is not None:
        new = new._replace(restart=first.restart, start=first.start)
    if inherits or options.number_format:
        new = new._replace(number_format=first.number_format)
    if new != old:
        plan.settings_rules[kind] = new
