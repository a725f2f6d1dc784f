"""A CRM export is a snapshot: it yields an event only for a deal that it shows changed."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date
from decimal import Decimal
from functools import reduce
from hashlib import sha256
from typing import Any

from ledger.errors import Problem, did_you_mean
from ledger.events import Entry, canonical
from ledger.record.crm import ATTRIBUTES, patch
from ledger.record.params import StageMap
from ledger.times import iso
from skills.files.crm_export import DealRow, Export

SOURCE = "crm-export"
Row = tuple[int, str, dict[str, Any]]  # Its line, its deal, and what it says.


def rows_of(export: Export) -> list[Row]:
    return [(row.line, row.id, _attributes(row, export.columns)) for row in export.rows]


def fingerprint(rows: Iterable[Row]) -> str:
    """The same for one export however it was saved or sorted."""
    return sha256(canonical({deal: said for _, deal, said in rows}).encode()).hexdigest()[:16]


def unmapped(rows: Iterable[Row], stages: StageMap, file: str) -> tuple[list[Row], list[Problem]]:
    """The rows whose stage is in the map, and a problem for each stage that is not."""
    mapped: list[Row] = []
    lines: dict[str, list[int]] = {}
    for row in rows:
        if stages.find(row[2]):
            mapped.append(row)
        else:
            lines.setdefault(row[2]["crm_stage"], []).append(row[0])
    return mapped, [
        Problem(
            f"the stage {name[:100]!r}, on {len(found):,} of the rows, is not in the stage map."
            f"{did_you_mean(name, stages.stages) if len(lines) < 100 else ''}"
            " Add it to stages.yaml in the workspace.",
            file,
            found[0],
        )
        for name, found in lines.items()
    ]


def changes(
    rows: Iterable[Row], at_us: int, known: Mapping[str, Sequence[Entry]]
) -> Iterator[tuple[int, dict[str, Any]]]:
    """`known` is each deal's `deal` events. An event carries the whole row, so it is right whatever arrives later."""
    at = iso(at_us)
    key = f"{SOURCE}:{at}"
    for line, deal, said in rows:
        earlier = sorted(entry for entry in known.get(deal, ()) if entry.at_us <= at_us)
        before = reduce(patch, (entry.data for entry in earlier), dict[str, Any]())
        if patch(before, said) != before or any(entry.key == key for entry in earlier):
            yield line, {"type": "deal", "key": key, "deal": deal, "at": at, "source": SOURCE, **said}


def _attributes(row: DealRow, columns: frozenset[str]) -> dict[str, Any]:
    values = {name: getattr(row, name, None) for name in ATTRIBUTES}
    said = {name: _plain(value) for name, value in values.items() if value is not None}
    cleared = [name for name in ATTRIBUTES if name in columns and name not in said]
    return said | ({"clears": cleared} if cleared else {})


def _plain(value: object) -> object:
    if isinstance(value, Decimal):
        return float(value)
    return value.isoformat() if isinstance(value, date) else value
