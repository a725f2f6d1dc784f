"""Deals as coaching sees them: read-only, and with no transcript."""

from collections.abc import Callable, Collection, Iterable, Iterator
from datetime import time
from typing import Any, NamedTuple

from actors.stored_deals import up_to
from ledger.events import NEWS, Entry, Stored, to_entry
from ledger.record.contact import is_call
from ledger.record.course import COURSE_TYPES
from ledger.record.facts import NOTHING_KNOWN, Facts, World
from ledger.record.history import History
from ledger.times import DAY_US, from_us
from predicates.replay import replay
from predicates.rules import Rules
from predicates.standing import assess

DEAL_TYPES = frozenset({*NEWS, *COURSE_TYPES, "owner_changed"} - {"document"})
Read = Callable[[Collection[str], Iterable[str]], Iterator[Stored]]


class Around(NamedTuple):
    before: Facts  # What had reached Pulse as a call began.
    heard: Facts  # That, and what else the rep may have heard by then.
    after: Facts  # And what the call itself gave.


class Deals:
    """Good for one moment: it keeps what it has read."""

    def __init__(self, read: Read, rules: Rules, now_us: int, world: Callable[[], World]) -> None:
        self.rules, self.now_us = rules, now_us
        self._read, self._world = read, world
        self._stored: dict[str, list[tuple[Entry, int]]] = {}
        self._now: dict[str, tuple[str, Facts, History]] = {}

    def load(self, deals: Iterable[str]) -> None:
        """Together, where it is known which will be wanted."""
        if found := {deal: list[tuple[Entry, int]]() for deal in deals if deal not in self._stored}:
            for it in self._read(DEAL_TYPES, list(found)):
                found[it.scope].append((to_entry(it), it.recorded_us))
            self._stored |= found

    def now(self, deal: str) -> Facts:
        return self._current(deal)[1]

    def id_of(self, deal: str) -> str:
        """The survivor's, if it has been merged."""
        return self._current(deal)[0]

    def history(self, deal: str) -> History:
        return self._current(deal)[2]

    def attributes(self, deal: str) -> dict[str, Any]:
        return self.now(deal).crm["attributes"]

    def name(self, deal: str) -> str:
        return str(self.attributes(deal).get("name", deal))

    def is_open(self, deal: str) -> bool:
        return not (self.now(deal).outcome() or self.now(deal).is_gone())

    def has_call(self, deal: str, document: str, revision: int) -> bool:
        calls = (it.data for it, _ in self._events(deal) if is_call(it))
        return any((it["document"], it.get("revision", 0)) == (document, revision) for it in calls)

    def around(self, deal: str, document: str, at_us: int, as_history: bool) -> Around:
        # Of a call dated by its day alone, nobody knows what came before it on that day.
        is_undated = from_us(at_us).astimezone(self.rules.basis.zone).time() == time()
        recorded_us = {it.key: its_us for it, its_us in self._events(deal)}
        own = [it for it, _ in self._events(deal) if it.data.get("document") == document]
        others = [it for it, _ in self._events(deal) if it.data.get("document") != document]
        heard = up_to(others, at_us + is_undated * (DAY_US - 1))
        # A rep answers for what had reached Pulse by then. Of imported history only the dates are known.
        known = [
            it for it in heard if it.at_us < at_us and (as_history or it.is_history or recorded_us[it.key] <= at_us)
        ]

        def facts(entries: list[Entry]) -> Facts:
            return self._assessed(entries, at_us, NOTHING_KNOWN)[0]

        before = facts(known)
        by_then = before if len(heard) == len(known) else facts(heard)
        return Around(before, by_then, facts(heard + own) if own else by_then)

    def _current(self, deal: str) -> tuple[str, Facts, History]:
        if deal not in self._now:
            facts, history = self._assessed([it for it, _ in self._events(deal)], self.now_us, self._world())
            self._now[deal] = (deal, facts, history)  # First, so that a ring of merges ends.
            if merge := facts.course["merge"]:
                self._now[deal] = self._current(merge["into"])
        return self._now[deal]

    def _assessed(self, entries: list[Entry], at_us: int, world: World) -> tuple[Facts, History]:
        history, snapshot, _ = replay(self.rules, entries)
        return assess(self.rules, snapshot, max(at_us, snapshot["last_us"]), world), history

    def _events(self, deal: str) -> list[tuple[Entry, int]]:
        """Each with when it was recorded."""
        self.load([deal])
        return self._stored[deal]
