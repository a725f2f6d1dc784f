"""Turns a real deal into a golden case. The case keeps its figures and dates, and nobody's name or words."""

import re
from collections.abc import Iterable
from typing import Any

from ledger.events import DERIVED, NEWS, Entry
from ledger.record.normalise import normalise
from ledger.record.persons import person_id
from ledger.record.roles import ROLES
from ledger.record.schema import FIELDS

_KEPT = frozenset({
    "type", "at", "source", "amount", "currency", "crm_stage", "pipeline", "forecast_category", "close_date", "created",
    "outcome", "clears", "field", "status", "confirms", "persona", "side", "revision", "start", "end", "model_version",
    "prompt_version", "kind", "scheduled_for", "topics", "gate_id", "clause", "flag", "until", "state", "due", "metric",
    "unit", "term_months", "payment_days", "quote_id", "checks",
})  # fmt: skip


def anonymous_events(entries: Iterable[Entry]) -> list[dict[str, Any]]:
    news = sorted(entry for entry in entries if entry.type in NEWS and entry.type != "document")
    disguise = _Disguise({entry.key: f"{n:05}" for n, entry in enumerate(news)})
    return [disguise.event(entry.data) for entry in news]


class _Disguise:
    """What was equal stays equal, and what differed still differs."""

    def __init__(self, keys: dict[str, str]) -> None:
        self._keys = keys
        self._aliases: dict[str, str] = {}

    def event(self, data: dict[str, Any]) -> dict[str, Any]:
        found = {name: value for name, value in data.items() if name in _KEPT}
        for name in data.keys() & {"key", "retracts"}:
            found[name] = self._key(data[name])
        for name in data.keys() & {
            "speaker",
            "owner",
            "by",
            "document",
            "subject",
            "name",
            "lost_reason",
            "reason",
            "invoice",
        }:
            found[name] = self._alias(person_id(data[name]))
        for name in data.keys() & {"people", "sellers"}:
            found[name] = [self._alias(person_id(person)) for person in data[name]]
        if "value" in data:
            found["value"] = self._value(data["field"], data["value"]) if "field" in data else data["value"]
        if "lines" in data:
            found["lines"] = [{name: it for name, it in line.items() if name != "name"} for line in data["lines"]]
        if "properties" in data:
            found["properties"] = {field: self._value(field, value) for field, value in data["properties"].items()}
        return dict(sorted(found.items()))

    def _key(self, key: str) -> str:
        reading, mark, rule = key.rpartition(DERIVED)
        return self._keys.get(key) or f"{self._keys.get(reading, 'gone')}{mark}{rule if mark else ''}"

    def _value(self, field: str, value: Any) -> Any:
        kind = FIELDS[field].kind
        if isinstance(value, list):
            return [self._value(field, item) for item in value]
        if not isinstance(value, str) or kind in ("day", "deadline", "choice") or value in ROLES:
            return value
        said = normalise(value)
        return re.sub(r"[^\W\d]+", lambda word: self._alias(word[0]), said) if kind == "figure" else self._alias(said)

    def _alias(self, text: str) -> str:
        """In letters, since a digit would read as a figure."""
        letters = str(len(self._aliases)).translate(str.maketrans("0123456789", "abcdefghij"))
        return self._aliases.setdefault(text, f"x{letters}")
