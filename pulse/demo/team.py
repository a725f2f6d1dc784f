"""Larkspur's people and their quotas."""

import json
from datetime import date
from pathlib import Path
from typing import Any

from actors.config import SETTINGS, shipped_texts
from pulse.demo.company import REP
from pulse.demo.engagement import PRINCIPAL, ring_settings

# Each rep's manager, currency and quarterly quota.
REPS = {
    REP: ("Mo Diallo", "USD", 600_000),
    "Ben Ito": ("Mo Diallo", "USD", 600_000),
    "Mira Shah": ("Mo Diallo", "USD", 450_000),
    "Lukas Brenner": ("Ines Carvalho", "EUR", 400_000),
    "Chloé Martin": ("Ines Carvalho", "EUR", 400_000),
    "Jonas Eide": ("Ines Carvalho", "EUR", 300_000),
}
DESK, PM = "Dee Marsh", "Pat Lindqvist"
_OTHERS = {
    "Mo Diallo": "manager",
    "Ines Carvalho": "manager",
    "Maya Stone": "md",
    DESK: "deal_desk",
    PM: "pm",
    PRINCIPAL: "principal",
}
# Who the demo offers to sign in as. The first is opened in the browser.
VISITORS = {
    "Mo Diallo": "sales manager",
    "Maya Stone": "managing director",
    REP: "rep",
    PRINCIPAL: "engagement lead",
    "operator": "operator",
}


def settings(today: date, inbox: Path) -> str:
    people = [{"name": name, "manager": manager} for name, (manager, *_) in REPS.items()]
    people += [{"name": name, "role": role} for name, role in _OTHERS.items()]
    quotas = [
        {"person": name, "period": f"FY{year}", "amount": 4 * amount, "currency": currency}
        for name, (_, currency, amount) in REPS.items()
        for year in range(today.year - 1, today.year + 2)
    ]
    text = shipped_texts()[SETTINGS]
    lists: dict[str, list[Any]] = {"people": people, "quotas": quotas}
    for key, items in lists.items():
        lines = "".join(f"\n  - {json.dumps(it, ensure_ascii=False)}" for it in items)
        text = text.replace(f"\n{key}: []", f"\n{key}:{lines}")
    text = text.replace("\nagents: [deals]", "\nagents: [deals, ring]")
    ring = "".join(f"\n  {key}: {json.dumps(it, ensure_ascii=False)}" for key, it in ring_settings(inbox).items())
    return text.replace("\nring: null", f"\nring:{ring}")
