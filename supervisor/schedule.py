"""One scheduler for every brief's triggers. A firing is an event, committed with the outbox row that runs it."""

from collections.abc import Iterator
from typing import NamedTuple
from zoneinfo import ZoneInfo

from cronsim import CronSim

from actors.batches import Batch
from actors.keeper import ROLE, Keeper
from actors.observer import ROLE as OBSERVER
from ledger.events import RESERVED, WORKSPACE_STREAM, make_event
from ledger.times import from_us, iso, to_us

_OF_DEALS = ("measure_stages", "write_forecast")


class Entry(NamedTuple):
    role: str
    skill: str
    cron: str

    @property
    def scope(self) -> str:
        return f"{RESERVED}trigger {self.role} {self.skill} {self.cron}"


def next_slot_us(cron: str, zone: ZoneInfo, after_us: int) -> int:
    """A fixed time comes once on the night that clocks go back, and right after the jump when they go forward."""
    # From inside the repeated hour, CronSim offers that hour's first pass, which is over.
    return next(at_us for at_us in map(to_us, CronSim(cron, from_us(after_us).astimezone(zone))) if at_us > after_us)


class Scheduler:
    def __init__(self, keeper: Keeper) -> None:
        self._keeper = keeper
        self._next_us: dict[Entry, int] = {}

    def step(self) -> bool:
        """However many slots were missed, the trigger fires once. A new trigger waits for its first slot."""
        for entry in self._entries():
            if entry not in self._next_us:
                self._next_us[entry] = next_slot_us(
                    entry.cron, self._keeper.config.zone_of(entry.role), self._last_us(entry)
                )
            if self._next_us[entry] <= self._keeper.handle.clock_us():
                # Forgotten first: whatever becomes of the commit, the ledger then says what comes next.
                slot_us = self._next_us.pop(entry)
                self._write("trigger_fired", entry, f"{RESERVED}{iso(slot_us)}", {"slot": iso(slot_us)})
        return False

    def _entries(self) -> Iterator[Entry]:
        config = self._keeper.config
        for brief in config.briefs.values():
            for trigger in brief.triggers:
                if config.settings.tracks_deals or not (brief.name == OBSERVER or trigger.skill in _OF_DEALS):
                    yield Entry(brief.name, trigger.skill, trigger.cron)

    def _last_us(self, entry: Entry) -> int:
        for kind in ("trigger_fired", "trigger_set"):
            if found := self._keeper.store.latest(WORKSPACE_STREAM, kind, body=False, scope=entry.scope):
                return found[0].at_us
        return self._write("trigger_set", entry, f"{RESERVED}set", {})

    def _write(self, kind: str, entry: Entry, key: str, data: dict[str, str]) -> int:
        now_us = self._keeper.handle.clock_us()
        event = make_event(kind, key, now_us, {"source": entry.scope, **entry._asdict(), **data})
        self._keeper.write(Batch([event], ROLE))
        return now_us
