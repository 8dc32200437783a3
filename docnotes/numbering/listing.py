"""The public list of sections and references."""

from collections.abc import Iterator

from docnotes.model import KINDS
from docnotes.numbering.analysis import Analysis, words_before
from docnotes.numbering.marks import Marks
from docnotes.results import Listing, Numbering, Reference, Section
from docnotes.wording import counted, listed


def listing(analysis: Analysis) -> Listing:
    marks, body = analysis.marks, analysis.manuscript.body
    sections = [
        Section(number, *(Numbering(*division.rules[kind]) for kind in KINDS))
        for number, division in enumerate(marks.divisions, 1)
    ]
    references = [
        Reference(
            anchor.kind,
            anchor.id,
            marks.sections[index] + 1,
            marks.shown[index],
            marks.intended[index],
            marks.certain[index],
            analysis.note_text(index),
            analysis.heading_at(anchor.offset),
            words_before(body, anchor.offset),
            anchor.custom is not None,
            "deleted" if anchor.deleted else "inserted" if anchor.inserted else None,
        )
        for index, anchor in enumerate(analysis.references)
    ]
    warnings = [message for _, message in uncertainties(analysis)]
    return Listing(sections, references, [*warnings, *stated_restart_warnings(marks)])


def uncertainties(analysis: Analysis) -> Iterator[tuple[int, str]]:
    """For each cause of uncertain marks: the first such reference, and a sentence."""
    marks, unseen_from = analysis.marks, analysis.manuscript.unseen_from
    groups: dict[tuple[str, str], list[int]] = {}
    for index, certain in enumerate(marks.certain):
        if certain:
            continue
        reference = analysis.references[index]
        rule = marks.divisions[marks.sections[index]].rules[reference.kind]
        if rule.restart == "page":
            cause = "they restart on each page, so they are estimated from stored page breaks"
        elif unseen_from is not None and reference.offset >= unseen_from:
            cause = "they follow imported content or a subdocument, whose notes cannot be counted"
        elif rule.start < 1:
            cause = f"what Word does with a start of {rule.start} is not recorded"
        else:
            cause = f"Word's sequence for the format {rule.number_format!r} is not known here"
        groups.setdefault((reference.kind, cause), []).append(index)
    for (kind, cause), found in groups.items():
        yield found[0], f"{counted(len(found), f'uncertain {kind} mark')}: {cause}"


def stated_restart_warnings(marks: Marks) -> Iterator[str]:
    for kind, sequence in marks.sequencing.items():
        sections = [
            index + 1
            for index, rule in enumerate(sequence.rules)
            if rule.restart == "section" and rule.start > 1 and sequence.counts[index]
        ]
        if sections:
            yield (
                f"{kind}s restart above 1 in section {listed(sections)}; Word's marks for that "
                "are recorded for one version only, so check them in yours"
            )
