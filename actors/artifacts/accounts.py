"""What each role has spent on the model. A call counts at its worst case until its usage is on record."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, time
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from dateutil.relativedelta import relativedelta

from ledger.events import Stored, to_entry
from ledger.times import DAY_US, from_us, to_us
from roles.brief import Budget

_LONGEST_MONTH_DAYS = 31


class Charge(NamedTuple):
    at_us: int
    role: str
    usd: float
    tokens: int
    outcome: str | None  # None while the call is out, or if its caller died.


class Spend(NamedTuple):
    today_usd: float
    rolling_usd: float
    calls: int  # In the rolling window, as are the rest.
    tokens: int
    unsettled: int


def horizon_us(budgets: Iterable[Budget], now_us: int) -> int:
    """Nothing before this bears on a budget or on the account's monthly cap."""
    return now_us - max([_LONGEST_MONTH_DAYS, *(it.rolling_days for it in budgets)]) * DAY_US


def charges(calls: Iterable[Stored], usages: Iterable[Stored]) -> list[Charge]:
    used: dict[str, Mapping[str, Any]] = {it.data["call"]: it.data for it in map(to_entry, usages) if it.data}
    found = []
    for call in (it for it in map(to_entry, calls) if it.data):
        usage = used.get(call.key, {})
        tokens = usage.get("input_tokens", 0) + usage.get("output_tokens", 0)
        usd = usage.get("cost_usd", call.data["reserved_usd"])
        found.append(Charge(call.at_us, call.data["role"], usd, tokens, usage.get("outcome")))
    return sorted(found, key=lambda it: it.at_us)


def spend_of(charged: Sequence[Charge], role: str, budget: Budget, zone: ZoneInfo, now_us: int) -> Spend:
    midnight_us = to_us(datetime.combine(from_us(now_us).astimezone(zone), time.min, zone))
    rolling = [it for it in charged if it.role == role and it.at_us > now_us - budget.rolling_days * DAY_US]
    return Spend(
        round(sum(it.usd for it in charged if it.role == role and it.at_us >= midnight_us), 6),
        round(sum(it.usd for it in rolling), 6),
        len(rolling),
        sum(it.tokens for it in rolling),
        sum(it.outcome is None for it in rolling),
    )


def overdraft(spend: Spend, file: str, budget: Budget, usd: float) -> str | None:
    """Why a call that may cost this much cannot be made."""
    for name, spent, limit in (
        ("daily", spend.today_usd, budget.model_usd_per_day),
        (f"{budget.rolling_days}-day", spend.rolling_usd, budget.model_usd_rolling),
    ):
        if limit is not None and (spent + usd > limit or not limit):
            left = f"${max(0, limit - spent):.2f} of ${limit:.2f} is left, and a call may cost ${usd:.2f}"
            return f"the {name} budget in {file} does not cover it: {left}"
    return None


def capped_until_us(charged: Sequence[Charge], now_us: int) -> int | None:
    """Anthropic's cap lasts until the next month, unless a later call shows that it has been raised."""
    last = next((it for it in reversed(charged) if it.outcome == "capped" or it.tokens), None)
    if not last or last.tokens:
        return None
    until_us = to_us(from_us(last.at_us) + relativedelta(months=1, day=1, hour=0, minute=0, second=0, microsecond=0))
    return until_us if until_us > now_us else None
