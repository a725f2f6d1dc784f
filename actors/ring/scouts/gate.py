"""Whether a scout may sweep, and whether it may go on."""

from collections.abc import Callable
from typing import Annotated, NamedTuple, get_args

from pydantic import Field, NonNegativeFloat

from actors.agents import runs
from ledger.editable import Editable
from ledger.events import Stored, to_entry
from ledger.signals import Scout
from ledger.times import DAY_US
from skills.ring.settings import RingSettings

SCOUTS: tuple[Scout, ...] = get_args(Scout)
RED = "scout-gate-red:"
DAY_BREAKER = f"{RED}cost-breaker-day"
ROLLING_BREAKER = f"{RED}cost-breaker-rolling"
NO_CUSTOMERS = "customer-name-allowlist-unconfigured"
NO_SOURCE = "scout-source-unconfigured"
BUSY = "scout-lease-held"
OUT_OF_TIME = "scout-time-budget-spent"
Since = Callable[[str, int], list[Stored]]


class Limits(Editable):
    """A scout's `params`."""

    budget_s: Annotated[float, Field(gt=0, le=3_600)]
    usd_per_request: NonNegativeFloat
    usd_per_utc_day: NonNegativeFloat
    usd_per_24_hours: NonNegativeFloat


class Spend(NamedTuple):
    day_usd: float = 0
    rolling_usd: float = 0

    def plus(self, usd: float) -> "Spend":
        return Spend(round(self.day_usd + usd, 9), round(self.rolling_usd + usd, 9))


def why_not(scout: Scout, settings: RingSettings, limits: Limits, spend: Spend) -> str | None:
    """The run's `skipped_reason`."""
    if red := switched_off(scout, settings) or tripped(limits, spend):
        return red
    if scout == "intake-triage" and not settings.customers:
        return NO_CUSTOMERS
    return None if _has_a_source(scout, settings) else NO_SOURCE


def switched_off(scout: Scout, settings: RingSettings) -> str | None:
    """A flag is named as its switch is in pulse.yaml."""
    if not settings.scouts.enabled:
        return f"{RED}enabled"
    return None if settings.scouts.is_on(scout) else f"{RED}{scout}"


def tripped(limits: Limits, spend: Spend) -> str | None:
    """A breaker opens when one more request would pass its limit, so no limit is ever passed."""
    after = spend.plus(limits.usd_per_request)
    if after.day_usd > limits.usd_per_utc_day:
        return DAY_BREAKER
    return ROLLING_BREAKER if after.rolling_usd > limits.usd_per_24_hours else None


def spend_of(scout: str, since: Since, now_us: int) -> Spend:
    """A run counts at its end. One that was killed has no total, so it counts as of its last watermark."""
    from_us = now_us - DAY_US
    found = runs.paired(scout, *(since(f"{scout}.run_{it}", from_us - DAY_US) for it in ("opened", "closed")))
    costs = []
    for run, following in zip(found, [*found[1:], None], strict=False):
        if run.closed_us and run.data["error"] != runs.CUT_OFF:
            costs.append((run.closed_us, run.data["cost_usd"]))
        else:
            later = since(f"{scout}.watermark", run.opened_us)
            own = [
                it for it in later if run.number < it.position and not (following and it.position > following.number)
            ]
            costs += [(it.at_us, to_entry(it).data.get("spent_usd", 0)) for it in sorted(own)[-1:]]
    midnight_us = now_us // DAY_US * DAY_US
    return Spend(*(sum(usd for at_us, usd in costs if at_us >= it) for it in (midnight_us, from_us + 1))).plus(0)


def _has_a_source(scout: Scout, settings: RingSettings) -> bool:
    sources, intake = settings.sources, settings.intake
    return bool(
        {
            "signal-scout": sources.files or sources.graph,
            "backlog-sentinel": sources.azure_devops,
            "pipeline-watcher": sources.dataverse,
            "reuse-scout": sources.github,
            "intake-triage": intake.mailboxes or intake.channels or intake.forms or intake.areas,
        }[scout]
    )
