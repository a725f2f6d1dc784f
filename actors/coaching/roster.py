"""One spelling for each rep, so that their calls, their deals and their budget are one person's."""

from collections.abc import Iterable, Mapping
from zoneinfo import ZoneInfo

from actors.coaching.hours import Hours
from actors.config import Config
from actors.letters import crm_people
from ledger.record.persons import name_words
from ledger.store import Store


class Roster:
    def __init__(self, config: Config, crm_people: Iterable[Mapping[str, str]]) -> None:
        self._config = config
        people = [
            *((it.get("name"), it.get("email")) for it in crm_people),
            *((it.name, it.email) for it in config.settings.people),
        ]
        self._spelling: dict[tuple[str, ...], str] = {}
        for name, email in sorted(
            people, key=lambda person: bool(person[1])
        ):  # An address is what a CRM knows them by.
            self._spelling |= {name_words(it): email or it for it in (name, email) if it}
        self._names = {name_words(email): name for name, email in people if name and email}

    @classmethod
    def of(cls, store: Store, config: Config) -> "Roster":
        return cls(config, crm_people(store))

    def spelling(self, name: str) -> str:
        return self._spelling.get(name_words(name), name)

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
        return name if self._config.policy.team.find(name) else self._names.get(name_words(name), name)
