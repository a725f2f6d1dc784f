"""What the CRM has said about a deal, and how that has moved."""

from collections.abc import Iterable
from typing import Any, TypedDict, get_args

from ledger.events import Entry
from ledger.inputs import CrmAttribute
from ledger.record.params import CrmStage, StageMap
from ledger.times import DAY_US

ATTRIBUTES: tuple[str, ...] = get_args(CrmAttribute)


class CrmSummary(TypedDict):
    attributes: dict[str, Any]
    properties: dict[str, Any]
    inherits: str | None  # The last gate that the deal was already beyond when first seen, or when reopened.
    reopenings_us: list[int]
    stage_since_us: int | None
    stage_days: list[float]
    close_date_pushes: int
    pushed_from: list[str]  # The close dates that were moved later.


def patch(attributes: dict[str, Any], data: dict[str, Any]) -> dict[str, Any]:
    """The attributes after one `deal` event."""
    dropped = set(data.get("clears", ()))
    if "crm_stage" in data and data["crm_stage"].casefold() != attributes.get("crm_stage", "").casefold():
        dropped.add("outcome")  # A deal that moves on to an open stage is no longer closed.
    kept = {name: value for name, value in attributes.items() if name not in dropped}
    return kept | {name: data[name] for name in ATTRIBUTES if name in data}


def owner_of(entries: Iterable[Entry], at_us: int | None = None) -> str | None:
    """At that time, or at the end. Before it had any, its first: a CRM may tell of a deal only after its calls."""
    attributes: dict[str, Any] = {}
    has_had_one = False
    for entry in sorted(it for it in entries if it.type == "deal"):
        if has_had_one and at_us is not None and entry.at_us > at_us:
            break
        attributes = patch(attributes, entry.data)
        has_had_one |= "owner" in attributes
    return attributes.get("owner")


def is_sighting(data: dict[str, Any]) -> bool:
    """Gates are inherited from the first of these, so a deal inherits the same with its history as without."""
    return "crm_stage" in data and not data.get("past")


def outcome_of(attributes: dict[str, Any], stage: CrmStage | None) -> str | None:
    said = attributes.get("outcome")
    return None if said == "open" else said or (stage.outcome if stage else None)


class Crm:
    def __init__(self, stages: StageMap) -> None:
        self._stages = stages
        self.is_seen = self._placed = self._is_closed = False
        self.summary: CrmSummary = {
            "attributes": {},
            "properties": {},
            "inherits": None,
            "reopenings_us": [],
            "stage_since_us": None,
            "stage_days": [],
            "close_date_pushes": 0,
            "pushed_from": [],
        }

    def step(self, entry: Entry) -> None:
        summary = self.summary
        before = summary["attributes"]
        after = summary["attributes"] = patch(before, entry.data)
        if after.get("crm_stage", "").casefold() != before.get("crm_stage", "").casefold():
            if summary["stage_since_us"] is not None:
                summary["stage_days"].append((entry.at_us - summary["stage_since_us"]) / DAY_US)
            summary["stage_since_us"] = entry.at_us
        stage = self._stages.find(after)
        if outcome_of(after, stage):
            self._is_closed = True
        # A stage that is not in the map may be closed.
        elif self._is_closed and (stage or "crm_stage" not in after or "outcome" in after):
            self._is_closed = self._placed = False
            summary["inherits"] = None
            summary["reopenings_us"].append(entry.at_us)
        self.is_seen |= is_sighting(entry.data)
        if not self._placed and stage and self.is_seen:
            # A stage that is named Closed Won inherits nothing if the CRM says that it is not won.
            is_as_mapped = stage.outcome in (None, outcome_of(after, stage))
            self._placed, summary["inherits"] = True, stage.inherits if is_as_mapped else None
        if "close_date" in before and after.get("close_date", "") > before["close_date"]:
            summary["close_date_pushes"] += 1
            summary["pushed_from"].append(before["close_date"])
        if "properties" in entry.data:
            merged = summary["properties"] | entry.data["properties"]
            summary["properties"] = {field: value for field, value in merged.items() if value is not None}
