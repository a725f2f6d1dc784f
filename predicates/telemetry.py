"""The evidence that a reading gives. It rests on that reading alone and is not stored, so it follows the rules."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any
from zoneinfo import ZoneInfo

from ledger.events import DERIVED, Entry
from ledger.record.schema import FIELDS
from ledger.record.variables import Variable
from ledger.times import from_us
from predicates.language import Predicate
from predicates.shapes import TelemetryShape

TELEMETRY_FIELDS = [name for name in FIELDS if name.startswith(("impact.realized.", "renewalRisk."))]
OF_A_READING = {
    "reading.value": Variable("number", lambda data: data["value"]),
    "reading.unit": Variable("text", lambda data: data.get("unit", "")),
    "reading.source": Variable("text", lambda data: data["source"]),
}
_FROM_THE_READING = ("deal", "at", "source", "document", "revision")


@dataclass(frozen=True)
class TelemetryRule:
    shape: TelemetryShape
    when: Predicate
    clears_when: Predicate


@dataclass(frozen=True)
class Telemetry:
    by_metric: Mapping[str, Sequence[TelemetryRule]]
    zone: ZoneInfo

    def __call__(self, reading: Entry) -> Iterator[Entry]:
        data = reading.data
        for rule in self.by_metric.get(data["metric"], ()):
            if claim := self._claim(rule, reading):
                key = f"{reading.key}{DERIVED}{rule.shape.id}"
                origin = {name: data[name] for name in _FROM_THE_READING if name in data}
                quote = _worded(f"{data['metric']}: {{value}} {{unit}}", data)
                said = {"type": "evidence", "key": key, "field": rule.shape.field, "quote": quote}
                yield reading._replace(key=key, type="evidence", data=origin | said | claim)

    def _claim(self, rule: TelemetryRule, reading: Entry) -> dict[str, Any] | None:
        data, kind, says = reading.data, FIELDS[rule.shape.field].kind, rule.shape.says or ""
        if not rule.when.run(data):
            return {"status": "absent", "ends": says} if kind == "list" and rule.clears_when.run(data) else None
        if kind == "day":
            return {"value": from_us(reading.at_us).astimezone(self.zone).date().isoformat(), "unless_known": True}
        if kind == "score":
            return {"value": data["value"]} if 0 <= data["value"] <= 100 else None
        return {"value": True if kind == "milestone" else says if kind == "list" else _worded(says, data)}


def _worded(sentence: str, data: Mapping[str, Any]) -> str:
    return " ".join(sentence.replace("{value}", f"{data['value']:,}").replace("{unit}", data.get("unit", "")).split())
