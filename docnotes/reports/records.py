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
    """One item a line: easy to read and to grep, and it keeps the fast C encoder."""
    encode = json.JSONEncoder(check_circular=False).encode
    parts = [f'{{\n  "schema": {SCHEMA}']
    for name, items in lists.items():
        lines = ",\n    ".join(map(encode, items))
        parts.append(f'  "{name}": [\n    {lines}\n  ]' if items else f'  "{name}": []')
    return ",\n".join(parts) + "\n}\n"


def as_csv(names: Sequence[str], rows: Iterable[Record]) -> str:
    """With a BOM, without which Excel does not read UTF-8."""
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(names)
    writer.writerows([cell(row[name]) for name in names] for row in rows)
    return "\ufeff" + out.getvalue()
