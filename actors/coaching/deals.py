"""Deals as coaching sees them: read-only, and with no transcript."""

from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Any

from ledger.events import NEWS, Entry, Stored, is_history, to_entry
from ledger.record.contact import is_call
from ledger.record.course import COURSE_TYPES
from ledger.record.facts import NOTHING_KNOWN, Facts, World
from ledger.record.history import History
from predicates.replay import replay
from predicates.rules import Rules
from predicates.standing import assess

DEAL_TYPES = frozenset({*NEWS, *COURSE_TYPES, "owner_changed"} - {"document"})
Read = Callable[[Collection[str], Iterable[str]], Iterator[Stored]]


class Deals:
    """Good for one moment: it keeps what it has read."""

    def __init__(self, read: Read, rules: Rules, now_us: int, world: Callable[[], World]) -> None:
        self.rules, self.now_us = rules, now_us
        self._read, self._world = read, world
        self._stored: dict[str, list[Stored]] = {}
        self._now: dict[str, tuple[str, Facts, History]] = {}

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
        calls = (it.data for it in map(to_entry, self._events(deal)) if is_call(it))
        return any((it["document"], it.get("revision", 0)) == (document, revision) for it in calls)

    def around(self, deal: str, document: str, at_us: int, as_history: bool) -> tuple[Facts, Facts]:
        """What was known as a call began, and that with what the call itself gave."""
        before, own = [], []
        for stored in self._events(deal):
            entry = to_entry(stored)
            if entry.data.get("document") == document:
                own.append(entry)
            # A rep answers for what had reached Pulse by then. Of imported history only the dates are known.
            elif entry.at_us < at_us and (
                as_history or stored.recorded_us <= at_us or is_history(stored, stored.recorded_us, stored.backfill)
            ):
                before.append(entry)
        return self._assessed(before, at_us, NOTHING_KNOWN)[0], self._assessed(before + own, at_us, NOTHING_KNOWN)[0]

    def _current(self, deal: str) -> tuple[str, Facts, History]:
        if deal not in self._now:
            facts, history = self._assessed(list(map(to_entry, self._events(deal))), self.now_us, self._world())
            self._now[deal] = (deal, facts, history)  # First, so that a ring of merges ends.
            if merge := facts.course["merge"]:
                self._now[deal] = self._current(merge["into"])
        return self._now[deal]

    def _assessed(self, entries: list[Entry], at_us: int, world: World) -> tuple[Facts, History]:
        history, snapshot, _ = replay(self.rules, entries)
        return assess(self.rules, snapshot, max(at_us, snapshot["last_us"]), world), history

    def _events(self, deal: str) -> list[Stored]:
        if deal not in self._stored:
            self._stored[deal] = list(self._read(DEAL_TYPES, [deal]))
        return self._stored[deal]
