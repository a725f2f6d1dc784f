"""A seeded stream of deal events in arrival order: 5% are delivered twice, and 2% late."""

import random
from datetime import UTC, datetime, timedelta
from typing import Any

from ledger.record.schema import FIELDS

_WORDS = "planners depots invoices audits vans rota engineers tickets renewals penalties overtime contracts".split()  # noqa: SIM905
_STAGES = ("Appointment Scheduled", "Qualified To Buy", "Presentation Scheduled", "Contract Sent")
# Most of what is heard on calls is statements, not milestones.
_WEIGHTS = [12 if spec.holds_many and spec.producer else 1 for spec in FIELDS.values()]


def stream(count: int, deals: int, seed: int) -> list[dict[str, Any]]:
    chance = random.Random(seed)
    start = datetime.now(UTC).replace(microsecond=0) - timedelta(days=365)
    timed = []
    for number in range(count):
        at = start + timedelta(seconds=number * 360 * 86_400 // count)
        event = {"key": f"e-{number}", "deal": f"deal-{chance.randrange(deals)}", "at": f"{at:%Y-%m-%dT%H:%M:%SZ}"}
        event |= _crm(chance, number / count) if chance.random() < 0.08 else _evidence(chance, at, number)
        timed.append((number + (chance.uniform(0, count / 10) if chance.random() < 0.02 else 0), event))
        if chance.random() < 0.05:
            timed.append((number + chance.uniform(0, 3_000), event))
    return [event for _, event in sorted(timed, key=lambda pair: pair[0])]


def _crm(chance: random.Random, progress: float) -> dict[str, Any]:
    stage = _STAGES[int(progress * len(_STAGES))]
    return {"type": "deal", "source": "hubspot", "crm_stage": stage, "amount": chance.randrange(5, 300) * 1_000}


def _evidence(chance: random.Random, at: datetime, number: int) -> dict[str, Any]:
    (field,) = chance.choices(list(FIELDS), _WEIGHTS)
    words = f"we have {chance.randrange(400)} {' and '.join(chance.sample(_WORDS, 3))} to get through every week"
    day = (at + timedelta(days=chance.randrange(30, 200))).date().isoformat()
    values = {"fact": True, "milestone": True, "score": 60, "day": day, "deadline": day, "choice": "consult"}
    claim = {"status": "absent"} if chance.random() < 0.02 else {"value": values.get(FIELDS[field].kind, words)}
    start = chance.randrange(40_000)
    return {
        "type": "evidence",
        "source": "grain",
        "field": field,
        **claim,
        **({"confirms": True} if field.startswith("commercial.") else {}),
        "speaker": f"person{chance.randrange(5)}@buyer.example",
        "side": "buyer",
        "quote": words,
        "document": f"call-{number // 5_000}",
        "start": start,
        "end": start + len(words),
        "model_version": "x-1",
        "prompt_version": "p-3",
    }
