"""Results as JSON and CSV."""

import csv
import io
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields
from operator import attrgetter
from typing import TYPE_CHECKING

from docnotes.reports.safety import cell

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

SCHEMA = 1
Record = Mapping[str, object]


def columns(result_type: "type[DataclassInstance]") -> list[str]:
    return [field.name for field in fields(result_type)]


def records(items: "Sequence[DataclassInstance]") -> list[dict[str, object]]:
    if not items:
        return []
    names = columns(type(items[0]))
    values = attrgetter(*names)
    return [dict(zip(names, values(item), strict=True)) for item in items]


def as_json(**lists: Sequence[object]) -> str:
    """One record a line: easy to read and to grep. `indent` would lose the fast C encoder."""
    parts = [f'{{\n  "schema": {SCHEMA}']
    for name, items in lists.items():
        text = json.dumps(items, check_circular=False)[1:-1]
        if items and isinstance(items[0], dict):
            # A quotation mark inside a string is escaped, so only a record can open like this.
            opening = f'{{"{next(iter(items[0]))}": '
            text = text.replace(f"}}, {opening}", f"}},\n    {opening}")
        parts.append(f'  "{name}": [\n    {text}\n  ]' if items else f'  "{name}": []')
    return ",\n".join(parts) + "\n}\n"


def as_csv(names: Sequence[str], rows: Iterable[Record]) -> str:
    """With a BOM, without which Excel does not read UTF-8."""
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(names)
    writer.writerows([cell(row[name]) for name in names] for row in rows)
    return "\ufeff" + out.getvalue()
