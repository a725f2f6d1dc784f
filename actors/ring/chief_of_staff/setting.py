"""What every decision of the chief of staff rests on: its numbers, its people and its hours."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from zoneinfo import ZoneInfo

from cronsim import CronSim

from actors.config import Config
from actors.ring.chief_of_staff.kinds import ROLE
from actors.ring.chief_of_staff.params import Params, params_of, ring_of
from ledger.errors import InvalidInput, Problem, did_you_mean
from ledger.record.persons import person_id
from ledger.signals import opaque_id
from ledger.times import day_of, from_us, to_us
from skills.ring.settings import RingSettings

_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")


@dataclass(frozen=True)
class Setting:
    config: Config

    @cached_property
    def params(self) -> Params:
        return params_of(self.config)

    @cached_property
    def ring(self) -> RingSettings:
        return ring_of(self.config)

    @cached_property
    def zone(self) -> ZoneInfo:
        return self.config.zone_of(ROLE)

    def is_principal(self, name: str | None) -> bool:
        return person_id(name or "") == person_id(self.ring.principal.name)

    def day(self, at_us: int) -> date:
        return day_of(at_us, self.zone)

    def said(self, at_us: int) -> str:
        """Such as Mon 4 Jan 09:30, on the principal's clock."""
        local = from_us(at_us).astimezone(self.zone)
        return f"{local:%a} {local.day} {local:%b %H:%M}"

    def working_days(self, after: date, until: date) -> int:
        settings = self.config.settings
        days = (after + timedelta(n) for n in range(1, (until - after).days + 1))
        return sum(_WEEKDAYS[it.weekday()] in settings.working_days and it not in settings.holidays for it in days)

    def slots(self, skill: str, at_us: int, back: bool = False) -> list[int]:
        """For each of a skill's triggers, its next time after this moment, or its last up to it."""
        start = from_us(at_us + 1_000_000 * back).astimezone(self.zone)
        crons = (it.cron for it in self.config.briefs[ROLE].triggers if it.skill == skill)
        return [next(it for it in map(to_us, CronSim(cron, start, back)) if (it <= at_us) == back) for cron in crons]


def short_id(*parts: object) -> str:
    return opaque_id(*parts)[:10]


def one_of(given: str, known: Iterable[str], field: str, what: str) -> str:
    """As the workspace spells it."""
    names = {person_id(it): it for it in known}
    if found := names.get(person_id(given)):
        return found
    hint = did_you_mean(given, names.values()) or f" There are: {', '.join([*names.values()][:20]) or 'none'}."
    raise InvalidInput([Problem(f"{given!r} is not one of the ring's {what}.{hint}", field=field)])


def counted(many: int, noun: str) -> str:
    return f"{many:,} {noun}{'s' * (many != 1)}"
