"""A waiver or snooze that names nothing would do nothing, so it is refused on the way in."""

from collections.abc import Collection

import orjson

from ledger.errors import InvalidInput, Problem, did_you_mean
from ledger.events import Event
from predicates.rules import Rules


def check_references(event: Event, rules: Rules) -> None:
    if event.type == "snooze":
        _among(orjson.loads(event.body)["flag"], [flag.shape.id for flag in rules.flags], "flag", "a flag")
    elif event.type == "migration" and (gate := orjson.loads(event.body).get("gate_id")):
        _among(gate, [it.id for it in rules.gates], "gate_id", "a gate")
    elif event.type == "approval":
        for check in orjson.loads(event.body)["checks"]:
            _among(check, [it.name for it in rules.desk], "checks", "a deal-desk check")
    elif event.type == "waiver":
        data, gates = orjson.loads(event.body), [it.id for it in rules.gates]
        _among(data["gate_id"], gates, "gate_id", "a gate")
        versions = [it for it in (*rules.gates, *rules.retired.values()) if it.id == data["gate_id"]]
        clauses = dict.fromkeys(clause.name for it in versions for clause in it.clauses)
        _among(data["clause"], clauses, "clause", f"a clause of {data['gate_id']}")


def _among(name: str, known: Collection[str], field: str, what: str) -> None:
    if name not in known:
        message = f"{name!r} is not {what}.{did_you_mean(name, known)} Known: {', '.join(known)}."
        raise InvalidInput([Problem(message, field=field)])
