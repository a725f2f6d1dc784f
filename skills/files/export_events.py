"""A CRM export is a snapshot: it yields an event only for a deal that it shows changed."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from hashlib import sha256
from typing import Any

from ledger.errors import Problem, did_you_mean
from ledger.events import EXPORT_SOURCE, Entry, canonical
from ledger.record.crm import is_sighting, patch
from ledger.record.params import StageMap
from ledger.times import iso
from skills.files.crm_companies import updated
from skills.files.export_rows import Row, state

HISTORY_SOURCE, COMPANIES_SOURCE = "crm-history", "crm-companies"
_USER_ID = re.compile(r"005[0-9A-Za-z]{12}(?:[0-5A-Z]{3})?")


def fingerprint(things: Iterable[Any]) -> str:
    """The same for one table however it was saved or sorted."""
    return sha256("\n".join(sorted(map(canonical, things))).encode()).hexdigest()[:16]


def unmapped(
    rows: Iterable[Row], is_known: Callable[[Mapping[str, Any]], object], stages: StageMap
) -> tuple[list[Row], list[Problem]]:
    """The rows whose stage is in the map, and a problem for each stage that is not."""
    mapped: list[Row] = []
    strays: dict[str, list[Row]] = {}
    for row in rows:
        if is_known(row.said):
            mapped.append(row)
        else:
            strays.setdefault(row.said["crm_stage"], []).append(row)
    return mapped, [
        Problem(
            f"the stage {name[:100]!r}, on {len(found):,} of the rows, is not in the stage map."
            f"{did_you_mean(name, stages.stages) if len(strays) < 100 else ''}"
            " Add it to stages.yaml in the workspace.",
            found[0].file,
            found[0].line,
        )
        for name, found in strays.items()
    ]


def change(row: Row, at_us: int, at: str, known: Sequence[Entry]) -> dict[str, Any] | None:
    """`known` is the deal's `deal` events. An event carries the whole row, so it is right whatever arrives later."""
    key, said = f"{EXPORT_SOURCE}:{at}", row.said
    if earlier := [entry for entry in known if entry.at_us <= at_us]:
        before = state(earlier)
        stored = next((entry.data for entry in earlier if entry.key == key), None)
        if "company" in said:
            said = said | {"company": updated((stored or before).get("company", {}), said["company"])}
        # A Salesforce export with no table of users has only the ID of an owner whom Pulse knows by name.
        named = (stored or before).get("owner")
        if named and _USER_ID.fullmatch(said.get("owner", "")) and not _USER_ID.fullmatch(named):
            said = said | {"owner": named}
        is_known = patch(before, said) == before and any(is_sighting(entry.data) for entry in earlier)
        if is_known and not stored and _has_properties(earlier, said.get("properties", {})):
            return None
    return {"type": "deal", "key": key, "deal": row.deal, "at": at, "source": EXPORT_SOURCE, **said}


def move_event(deal: str, at_us: int, said: Mapping[str, Any]) -> dict[str, Any]:
    """Keyed by its content, so that histories that overlap, or tell of different attributes, never conflict."""
    at = iso(at_us)
    key = f"{HISTORY_SOURCE}:{at}:{fingerprint([said])[:8]}"
    return {"type": "deal", "key": key, "deal": deal, "at": at, "source": HISTORY_SOURCE, "past": True, **said}


def _has_properties(entries: Sequence[Entry], wanted: Mapping[str, Any]) -> bool:
    """As the CRM last said them: an empty cell that was always empty does not undo an imported record."""
    if not wanted:
        return True
    said = (entry.data.get("properties", {}) for entry in entries if entry.data.get("source") == EXPORT_SOURCE)
    held = {field: value for properties in said for field, value in properties.items()}
    return all(held.get(field) == value for field, value in wanted.items())
