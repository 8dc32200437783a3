"""What `diff` prints."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from docnotes.reports.records import as_csv, as_json, columns, records
from docnotes.reports.safety import log_lines
from docnotes.results import Difference
from docnotes.wording import quoted


def differences_json(differences: Sequence[Difference]) -> str:
    return as_json(differences=records(differences))


def differences_csv(differences: Sequence[Difference]) -> str:
    rows = zip(records(differences), differences, strict=True)
    return as_csv(
        columns(Difference), (row | {"changes": " ".join(item.changes)} for row, item in rows)
    )


def differences_text(differences: Sequence[Difference]) -> str:
    several = any((item.new_section or item.old_section or 1) > 1 for item in differences)
    lines = []
    for _, group in groupby(differences, key=_stretch):
        items = list(group)
        first, last = items[0], items[-1]
        section = f" (section {first.new_section or first.old_section})" if several else ""
        if len(items) > 1:
            marks = f"{first.old_mark}–{last.old_mark} → {first.new_mark}–{last.new_mark}"
            lines.append(f"renumbered {first.kind}s {marks}{section}")
            continue
        marks = " → ".join(
            dict.fromkeys(m for m in (first.old_mark, first.new_mark) if m is not None)
        )
        head = f"{', '.join(first.changes)} {first.kind} {marks}{section}"
        old, new = first.old_text or "", first.new_text or ""
        if "edited" in first.changes:
            lines += [head, *_first_difference(old, new)]
        else:
            lines.append(f"{head}: {quoted(new or old, 80)}")
    counts = Counter(change for item in differences for change in item.changes)
    lines.append(", ".join(f"{n} {change}" for change, n in counts.items()) or "No differences.")
    return log_lines(lines)


def _stretch(item: Difference) -> object:
    """Notes that only shifted, and by the same amount, share a line."""
    old, new = item.old_mark or "", item.new_mark or ""
    if item.changes == ("renumbered",) and old.isdecimal() and new.isdecimal():
        return item.kind, item.new_section, int(new) - int(old)
    return id(item)


def _first_difference(old: str, new: str) -> list[str]:
    same = next((at for at, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), None)
    start = max((min(len(old), len(new)) if same is None else same) - 25, 0)
    start = old.rfind(" ", 0, start) + 1
    cut = "…" if start else ""
    return [
        f"  {label}: {quoted(cut + text[start:], 90)}"
        for label, text in (("old", old), ("new", new))
    ]
