"""What `check` prints as text, JSON and GitHub annotations."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from docnotes.reports.records import as_json, records
from docnotes.reports.safety import log_line, log_lines, one_line
from docnotes.results import Finding, Listing
from docnotes.wording import counted


class FileReport(NamedTuple):
    file: str
    findings: Sequence[Finding] = ()
    strict: bool = False
    error: str | None = None
    listing: Listing | None = None

    def fails_on(self, finding: Finding) -> bool:
        return self.strict or finding.severity == "error"


def full_message(finding: Finding) -> str:
    return one_line(f"{finding.where}: {finding.message}. {finding.fix}")


def totals(reports: Sequence[FileReport]) -> str:
    findings = [finding for report in reports for finding in report.findings]
    levels = Counter(finding.severity for finding in findings)
    unread = sum(report.error is not None for report in reports)
    text = f"{counted(levels['error'], 'error')} and {counted(levels['warning'], 'warning')}"
    text = f"{text if findings else 'No findings'} in {counted(len(reports) - unread, 'file')}"
    if mendable := sum(finding.mendable for finding in findings):
        text += f"; `docnotes renumber` mends {mendable}"
    return f"{text}; {counted(unread, 'file')} could not be checked." if unread else f"{text}."


def findings_text(reports: Sequence[FileReport]) -> str:
    lines = []
    for report in reports:
        for finding in report.findings:
            lines += [
                f"{report.file}: {finding.severity} [{finding.rule}] {finding.message}",
                f"  where: {finding.where}",
                f"  {'mendable' if finding.mendable else 'to mend'}: {finding.fix}",
            ]
    return log_lines([*lines, totals(reports)])


def findings_json(reports: Sequence[FileReport]) -> str:
    return as_json(
        files=[
            {"file": report.file, "findings": records(report.findings), "error": report.error}
            for report in reports
        ]
    )


def findings_github(reports: Sequence[FileReport]) -> str:
    lines = []
    for report in reports:
        if report.error is not None:
            lines.append(_annotation("error", report.file, "unreadable", report.error))
        for finding in report.findings:
            level = "error" if report.fails_on(finding) else "warning"
            lines.append(_annotation(level, report.file, finding.rule, full_message(finding)))
    return "".join(lines)


def _annotation(level: str, file: str, rule: str, message: str) -> str:
    def data(text: str) -> str:
        return log_line(text).replace("%", "%25")

    name = data(file).replace(":", "%3A").replace(",", "%2C")
    return f"::{level} file={name},title=docnotes {rule}::{data(message)}\n"
