"""Reading the board. Whatever a page asks here costs about the same for any number of deals."""

import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from datetime import timedelta
from functools import cached_property
from typing import Any

import sqlalchemy as sa

from actors.board import tags
from actors.board.outlook import Outlook, outlook_at, rules_digest
from actors.board.upkeep import BROKEN
from actors.config import Config
from ledger.board import queries, rows
from ledger.board.paging import Order, page
from ledger.board.queries import LIVE, Page, Place, Selection
from ledger.errors import NotFound, did_you_mean
from ledger.events import DEAL_STREAM, PARTITIONS
from ledger.record.facts import confidence_after
from ledger.record.persons import person_id
from ledger.record.schema import SPICED
from ledger.store import Store
from ledger.times import day_of

# A page waits this long for the last few writes to reach the board, so that it shows what was just saved.
PATIENCE_S = 0.6
_FEW_EVENTS = 200
_POLL_S = 0.02
# Among many deals some threshold is always just being crossed. The shards get this long to notice.
_GRACE_US = 5_000_000


class Board:
    """A deal is a dict: see `_shown` in deriving.py."""

    def __init__(self, connection: sa.Connection, config: Config, outlook: Outlook, is_behind: bool) -> None:
        self.connection, self.config, self.outlook = connection, config, outlook
        self.is_behind = is_behind  # Some rows are missing or out of date. A page has to say so.

    def page(
        self, of: Selection, sort: str = "amount", descending: bool = True, after: Place | None = None, size: int = 50
    ) -> Page:
        return page(self.connection, of, Order(sort, descending, after, size))

    def totals(self, of: Selection, *by: str) -> dict[Any, queries.Total]:
        return queries.totals(self.connection, of, *by)

    def deals_of(self, person: str, size: int = 50, after: Place | None = None) -> Page:
        """Their open deals, largest first."""
        return self.page(Selection(owners=self.spellings_of(person)), after=after, size=size)

    def asked_of(self, person: str, size: int = 50, after: Place | None = None) -> Page:
        """Deals with a handoff that this person has not answered."""
        known = self.config.policy.team.find(person)
        # Someone who was asked before they were in pulse.yaml was asked as the CRM spells them.
        spellings = filter(None, (known.name, known.email) if known else [person])
        return self.page(Selection(sorted(set(map(tags.asked_of, spellings))), LIVE), after=after, size=size)

    def booked_of(self, person: str, days: int, size: int = 200) -> list[dict[str, Any]]:
        """Their deals with a meeting today or in the days ahead, the soonest first."""
        today = day_of(self.outlook.now_us, self.config.rules.basis.zone)
        ahead = [tags.meets(today + timedelta(it)) for it in range(days + 1)]
        found = self.page(Selection(ahead, ("open", "won"), self.spellings_of(person)), size=size).deals
        return sorted(found, key=lambda it: it["next_meeting_us"])

    def waiting(
        self, manager: str | None, tag: str = tags.FOR_MANAGER, size: int = 50, after: Place | None = None
    ) -> Page:
        """A manager's queue, or with None everyone's. The tag may be ASKED or ESCALATED alone."""
        owners = None if manager is None else self.spellings_under(manager)
        return self.page(Selection([tag], LIVE, owners), after=after, size=size)

    @cached_property
    def owners(self) -> dict[str, str]:
        """Each spelling of an owner on the board, and who that is. A deal without one has the owner ""."""
        team, names, found = self.config.policy.team, dict[str, str](), {}
        for spelling in sorted({owner for owner, _ in self.totals(Selection([tags.OWNED], LIVE), "owner")}):
            known = team.find(spelling)
            found[spelling] = known.name if known else names.setdefault(person_id(spelling), spelling)
        return found

    def reps(self) -> list[str]:
        listed = (it.name for it in self.config.settings.people if it.role == "rep")
        return sorted({*self.owners.values(), *listed} - {""}, key=tags.plain)

    @cached_property
    def managers(self) -> list[str]:
        """Those with the role, and whoever is named as someone's."""
        people, team = self.config.settings.people, self.config.policy.team
        named = (team.filling("manager", it.name) for it in people)
        return sorted({*(it.name for it in people if it.role == "manager"), *filter(None, named)})

    def is_manager(self, person: str) -> bool:
        return person in self.managers

    def chosen(self, manager: str | None, rep: str | None) -> set[str] | None:
        """The people that these filters let through. None is everyone."""
        if not (manager or rep):
            return None
        people = {*self.owners.values(), *(it.name for it in self.config.settings.people)}
        found = {self._named(rep, people, "owner")} if rep else people
        above = manager and self._named(manager, self.managers, "manager")
        return {it for it in found if not above or self.manager_of(it) == above}

    def spellings(self, people: Collection[str] | None) -> list[str] | None:
        return None if people is None else self._spellings(people.__contains__)

    def manager_of(self, owner: str) -> str | None:
        """A manager's own deals count for their own team."""
        known = (team := self.config.policy.team).find(owner)
        return known.name if known and self.is_manager(known.name) else team.filling("manager", owner)

    def spellings_of(self, person: str) -> list[str]:
        return self._spellings(lambda name: name == person or self.config.policy.team.is_same(name, person))

    def spellings_under(self, manager: str) -> list[str]:
        return self._spellings(lambda name: self.config.policy.team.is_same(self.manager_of(name), manager))

    def broken(self) -> int:
        """How many deals are left out because their records cannot be derived."""
        return sum(it.deals for it in self.totals(Selection(states=[BROKEN])).values())

    def spiced(self, deal: dict[str, Any]) -> dict[str, tuple[str, int]]:
        """Each namespace's index, and whether it is known, decayed, unattested, absent or unknown."""
        params, found = self.config.rules.basis.params, {}
        stage_days = self.outlook.world.stage_days.get(deal["segment"], params.default_stage_days)
        for namespace, (state, index, heard_us) in zip(SPICED, deal["spiced"], strict=True):
            is_old = (
                state == "known" and confidence_after(self.outlook.now_us - heard_us, stage_days) < params.grey_below
            )
            found[namespace] = ("decayed" if is_old else state, index)
        return found

    def _named(self, name: str, known: Collection[str], role: str) -> str:
        if found := next((it for it in known if self.config.policy.team.is_same(it, name)), None):
            return found
        raise NotFound(
            f"There is no {role} {name[:200]!r}.{did_you_mean(name, known) or ' `pulse people` lists the team.'}"
        )

    def _spellings(self, fits: Callable[[str], bool]) -> list[str]:
        return [spelling for spelling, name in self.owners.items() if fits(name)]


@contextmanager
def board_of(store: Store, config: Config, now_us: int, patience_s: float = PATIENCE_S) -> Iterator[Board]:
    """It waits only for what had been written when it was called."""
    heads, digest, outlook = store.heads(DEAL_STREAM), rules_digest(config), outlook_at(store, config, now_us)
    for polls_left in range(int(patience_s / _POLL_S), -1, -1):
        with queries.reading(store.engine) as connection:
            reached = {it: mark.position for it, mark in rows.marks(connection).items() if mark.rules == digest}
            missing = sum(max(0, head.position - reached.get(it, 0)) for it, head in heads.items())
            if not (polls_left and 0 < missing <= _FEW_EVENTS):
                every = range(PARTITIONS[DEAL_STREAM])
                stale = rows.out_of_date(connection, every, outlook.digest, now_us - _GRACE_US, 1)
                is_behind = bool(missing or stale) or rows.is_torn(connection)
                yield Board(connection, config, outlook, is_behind)
                return
        time.sleep(_POLL_S)
