"""A seeded sales team and its deals. Only the number of deals differs between sizes."""

import random
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import count
from typing import Any

MANAGERS = ("Mo Diallo", "Ines Ferro", "Karl Weber", "Yuki Mori")
REPS = tuple(
    f"{given} {family}"
    for given in ("Ana", "Ben", "Chloe", "Dev", "Elif", "Femi", "Gus", "Hana")
    for family in ("Ruiz", "Ito", "Shah", "Novak", "Okafor")
)
_CURRENCIES = ("USD", "EUR", "GBP", "USD")  # Of each manager's team.
_SYLLABLES = "har tide nor cop fern sum blue or al ben cal dor el gal ham ket lan mar pen red".split()  # noqa: SIM905
_TRADES = ("Logistics", "Solar", "Security", "Cleaning", "Foods", "Labs", "Freight", "Health", "Water", "Glass")
_OFFERS = ("rollout", "renewal", "pilot", "expansion")
_STAGES = ("Lead", "Qualified", "Demo", "Decision Maker Bought-In", "Proposal", "Negotiation", "Won", "Lost")
_CATEGORIES = ("pipeline", "pipeline", "pipeline", "best_case", "best_case", "commit", "closed", "omitted")
# A field, its value or None for absent, and the share of deals that have it.
_EVIDENCE = (
    ("situation.keyMoments", "Sixty fitters, booked by phone", 0.8),
    ("situation.icpFit", True, 0.4),
    ("situation.meetingBooked", True, 0.4),
    ("pain.risksSurfaced", "Call-outs wreck the plan", 0.6),
    ("impact.projected.rationalImpact", "Idle crews cost $9,000 a week", 0.3),
    ("criticalEvent.consequence", "A fine from the regulator", 0.2),
    ("criticalEvent.exists", None, 0.08),
    ("decision.criteria", "Works offline", 0.3),
    ("decision.competitors", "Fieldly", 0.15),
    ("decision.championChange", True, 0.03),
    ("commercial.proposalPresented", True, 0.1),
)


def settings(shipped: str, year: int) -> str:
    people = [f"{{name: {it}, role: manager}}" for it in MANAGERS] + ["{name: Dee Marsh, role: md}"]
    people += [f"{{name: {it}, manager: {MANAGERS[n % 4]}}}" for n, it in enumerate(REPS)]
    quotas = [
        f"{{person: {it}, period: FY{year}, amount: 4000000, currency: {_CURRENCIES[n % 4]}}}"
        for n, it in enumerate(REPS)
    ]
    for name, listed in (("people", people), ("quotas", quotas)):
        shipped = shipped.replace(f"\n{name}: []", f"\n{name}:" + "".join(f"\n  - {it}" for it in listed))
    return shipped


def deals(numbers: range, now: datetime, seed: int = 1) -> Iterator[dict[str, Any]]:
    for number in numbers:
        keys = count()
        for days_ago, event in _story(random.Random(f"{seed}:{number}"), now):
            at = now.astimezone(UTC) - timedelta(days_ago)
            yield {"key": f"e-{next(keys)}", "deal": f"deal-{number}", "at": f"{at:%Y-%m-%dT%H:%M:%SZ}", **event}


def _story(chance: random.Random, now: datetime) -> Iterator[tuple[float, dict[str, Any]]]:
    age, rep, stage = chance.uniform(1, 150), chance.randrange(len(REPS)), chance.randrange(6)
    closes = now.date() + timedelta(chance.randrange(-20, 200))
    crm = {"type": "deal", "source": "hubspot"}
    about = {
        "name": f"{''.join(chance.sample(_SYLLABLES, 3)).title()} {chance.choice(_TRADES)} {chance.choice(_OFFERS)}",
        "amount": round(chance.lognormvariate(10.5, 1), -2),
        "currency": _CURRENCIES[rep % 4] if chance.random() < 0.9 else "USD",
        "owner": REPS[rep],
        "close_date": str(closes),
    }
    yield age, crm | about | {"crm_stage": _STAGES[stage], "forecast_category": _CATEGORIES[stage]}
    if chance.random() < 0.6:
        stage, days_ago = chance.randrange(stage, len(_STAGES)), chance.uniform(0, min(age, 40))
        moved = closes + timedelta(chance.choice((0, 0, 30, 90))) if stage < 6 else (now - timedelta(days_ago)).date()
        yield (
            days_ago,
            crm | {"crm_stage": _STAGES[stage], "forecast_category": _CATEGORIES[stage], "close_date": str(moved)},
        )
    for field, value, share in _EVIDENCE:
        if chance.random() < share:
            claim = {"status": "absent"} if value is None else {"value": value}
            said = {"type": "evidence", "source": "manual", "speaker": "Dana Okoye", "side": "buyer", "field": field}
            yield chance.uniform(0, age), said | claim
