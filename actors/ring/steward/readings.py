"""All that the steward reads of others. Pages read the same through a handle made from its brief."""

from collections import Counter
from collections.abc import Iterable
from datetime import date, datetime, time, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from actors.agents import runs
from actors.artifacts.accounts import charges
from actors.ring.steward import log
from actors.ring.steward.signs import Signs
from ledger.events import to_entry
from ledger.times import from_us, to_us
from roles.handle import Handle


class Cost(NamedTuple):
    day: date
    role: str
    usd: float
    tokens: int


def signs_of(handle: Handle, role: str, kept: log.Log) -> Signs:
    """Since its last rotation. Flags also start again after one that failed, or it would be tried for ever."""
    corrected = kept.last(log.CORRECTION, role=role)
    born_us = max(kept.ended_us(role, "archived"), corrected.at_us if corrected else 0)
    flags = handle.since(f"{role}.self_flag", max(born_us, kept.ended_us(role, "failed")) + 1)
    levels = Counter(to_entry(it).data.get("level") for it in flags)
    turns = handle.count(f"{role}.run_opened", runs.SCOPE, born_us + 1, {"class": "turn"})
    return Signs(turns, levels["drift"], levels["hint"], levels["explicit"])


def costs(handle: Handle, roles: Iterable[str], first: date, zone: ZoneInfo) -> list[Cost]:
    """One for each run, and for each call of the model."""
    since_us, wanted = to_us(datetime.combine(first, time.min, zone)), set(roles)
    closed = ((role, it) for role in wanted for it in handle.since(f"{role}.run_closed", since_us, runs.SCOPE))
    found = [(it.at_us, role, to_entry(it).data.get("cost_usd", 0), 0) for role, it in closed]
    called = charges(*(handle.since(kind, since_us) for kind in ("model_call", "model_usage")))
    found += [(it.at_us, it.role, it.usd, it.tokens) for it in called if it.role in wanted]
    return [Cost(from_us(at_us).astimezone(zone).date(), role, usd, tokens) for at_us, role, usd, tokens in found]


def daily_usd(found: Iterable[Cost], today: date) -> list[float]:
    """Of whole days: not today, and not the first on record, on which the ring may have begun."""
    totals: dict[date, float] = {}
    for it in found:
        totals[it.day] = totals.get(it.day, 0) + it.usd
    first = min(totals, default=today)
    return [totals.get(first + timedelta(n), 0) for n in range(1, (today - first).days)]
