"""How each scout stands, for commands and pages. It reads two days of runs and each unit's last watermark."""

from functools import partial
from typing import Any

from actors.agents import runs
from actors.callers import may_be_running
from actors.config import Config
from actors.ring.scouts import gate
from actors.ring.scouts.gate import SCOUTS
from ledger.errors import NotFound
from ledger.events import to_entry
from ledger.signals import Scout
from ledger.store import Store
from ledger.times import DAY_US, iso
from skills.ring.settings import RingSettings

_WORDS = {
    f"{gate.RED}enabled": "Scouts are switched off",
    **{f"{gate.RED}{it}": "Switched off" for it in SCOUTS},
    gate.DAY_BREAKER: "Its budget for the UTC day is spent",
    gate.ROLLING_BREAKER: "Its budget for 24 hours is spent",
    gate.NO_CUSTOMERS: "It has no list of customers",
    gate.NO_SOURCE: "It has no source",
    gate.BUSY: "Another sweep is under way",
    gate.OUT_OF_TIME: "It ran out of time, and goes on at the next sweep",
}


def in_words(skipped_reason: str) -> str:
    return _WORDS.get(skipped_reason, skipped_reason)


def scouts_state(store: Store, config: Config, now_us: int) -> list[dict[str, Any]]:
    """Plain JSON. `state` is ready, sweeping, failed or stopped, and `says` is for people."""
    if not config.settings.ring or "ring" not in config.settings.agents:
        raise NotFound("The ring is off. Add `ring` to `agents` in pulse.yaml.")
    return [_state(store, config, config.settings.ring, it, now_us) for it in SCOUTS if it in config.briefs]


def _state(store: Store, config: Config, settings: RingSettings, scout: Scout, now_us: int) -> dict[str, Any]:
    limits = gate.Limits.model_validate(config.briefs[scout].params)
    spend = gate.spend_of(scout, partial(store.since, scout), now_us)
    reason, last = gate.why_not(scout, settings, limits, spend), runs.last_run(store, scout)
    if last and last.closed_us is None and may_be_running(last.data, now_us):
        state, says = "sweeping", "Sweeping now"
    elif reason:
        state, says = "stopped", in_words(reason)
    elif last and not last.data.get("success"):
        state, says = "failed", runs.cause_of(store, last) or "Its last sweep was cut off"
    else:
        state, says = "ready", in_words(gate.OUT_OF_TIME) if last and _ran_out(last) else "Ready"
    marks = [(it.at_us, to_entry(it).data) for it in store.latest(scout, f"{scout}.watermark") if it.body]
    recent = runs.runs_since(store, scout, now_us - DAY_US)
    return {
        "scout": scout,
        "mission": config.briefs[scout].mission,
        "state": state,
        "says": says,
        "skipped_reason": reason,
        "last_run": last and last.shown(),
        "signals_24_hours": sum(it.data.get("counts", {}).get("signals", 0) for it in recent),
        "usd_utc_day": spend.day_usd,
        "usd_24_hours": spend.rolling_usd,
        "limits": limits.model_dump(),
        "units": sorted(
            ({"label": it["label"], "advanced": iso(at_us), "unread": it["unread"]} for at_us, it in marks if it),
            key=lambda it: str(it["label"]),
        ),
    }


def _ran_out(run: runs.Run) -> bool:
    return bool(run.data["skipped_reason"] == gate.OUT_OF_TIME)
