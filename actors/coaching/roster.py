"""One spelling for each rep, so that their calls, their deals and their budget are one person's."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import NamedTuple
from zoneinfo import ZoneInfo

from actors.coaching.hours import Hours
from actors.config import Config
from actors.letters import crm_people
from ledger.events import COACHING_STREAM, rep_scope
from ledger.record.persons import name_words, one_each
from ledger.store import Store


class _Known(NamedTuple):
    name: str | None
    email: str | None


class Roster:
    def __init__(
        self, config: Config, crm_people: Iterable[Mapping[str, str]], has_stream: Callable[[str], bool]
    ) -> None:
        self._config, self._has_stream = config, has_stream
        self._people: dict[tuple[str, ...], set[_Known]] = {}
        for it in crm_people:
            self._add(_Known(it.get("name"), it.get("email", "").lower() or None))
        # `pulse.yaml` comes before the CRM, which may still give the address that it lacks.
        listed = [_Known(it.name, it.email or self._find(it.name).email) for it in config.settings.people]
        for spelling in filter(None, (it for person in listed for it in person)):
            self._people.pop(name_words(spelling), None)
        for person in listed:
            self._add(person)

    @classmethod
    def of(cls, store: Store, config: Config) -> "Roster":
        return cls(config, crm_people(store), partial(store.has_scope_like, COACHING_STREAM))

    def knows(self, name: str) -> bool:
        return any(self._find(name))

    def spelling(self, name: str) -> str:
        """Their address if it is known, since that is what a CRM and Slack know them by."""
        known = self._find(name)
        return known.email or known.name or name

    def name_of(self, name: str) -> str:
        return self._find(name).name or name

    def kept_under(self, name: str) -> str:
        """The spelling of their stream. One that began under their name stays there when their address is learnt."""
        known, spelling = self._find(name), self.spelling(name)
        if known.name and known.email and self._find(known.name) == known:
            return next((it for it in (spelling, known.name) if self._has_stream(rep_scope(it))), spelling)
        return spelling

    def is_same(self, one: str | None, other: str) -> bool:
        return name_words(self.spelling(one or "")) == name_words(self.spelling(other))

    def manager_of(self, name: str) -> str | None:
        team = self._config.policy.team
        manager = team.filling("manager", self._in_team(name))
        return None if team.is_same(manager, self._in_team(name)) else manager

    def hours_of(self, name: str) -> Hours:
        team = self._config.policy.team
        person = team.find(self._in_team(name))
        zone = ZoneInfo(person.time_zone) if person and person.time_zone else team.zone
        return Hours(
            zone, (person and person.quiet_hours) or self._config.rules.playbook.quiet_hours, team.is_working_day
        )

    def _in_team(self, name: str) -> str:
        return name if self._config.policy.team.find(name) else self.name_of(name)

    def _add(self, person: _Known) -> None:
        for spelling in filter(None, person):
            self._people.setdefault(name_words(spelling), set()).add(person)

    def _find(self, name: str) -> _Known:
        """Of two people whom a name fits, neither is chosen: what coaching says is private."""
        fitting = self._people.get(name_words(name)) or {
            it for each in self._people.values() for it in each if it.name and is_short_for(name, it.name)
        }
        fitting = {it for it in fitting if it.email} or fitting
        return min(fitting, key=str) if len({it.email or it.name for it in fitting}) == 1 else _Known(None, None)


def is_short_for(short: str, whole: str) -> bool:
    """As `Ana` is for `Ana Ruiz`. An address is short for nobody."""
    return len(name_words(short)) == 1 and "@" not in short and len({*one_each([short, whole]).values()}) == 1
