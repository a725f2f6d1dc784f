"""The work that each peer has to do, with Pulse's own checks, fold and gates."""

import threading
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Protocol

import orjson

from actors.config import Config, shipped_texts
from actors.deal import Deal
from actors.deal_health import DealHealth
from ledger.errors import Conflict, InvalidInput
from ledger.events import Arrival, Entry, Event, is_history
from ledger.record.facts import NOTHING_KNOWN
from ledger.times import now_us, parse_us
from predicates.replay import replay
from predicates.standing import facts_of
from skills.files.event_lines import Reading, parse_events

Row = tuple[str, int, str]  # The deal, the event's number in it, and its body.
CONFIG = Config(shipped_texts())


class Log(Protocol):
    """A peer's store."""

    def append(self, rows: Sequence[Row]) -> None: ...

    def read(self, deal: str) -> list[bytes | str]: ...

    def everything(self) -> Iterator[tuple[str, bytes | str]]: ...


class Deals:
    """In memory once touched. Requests for different deals commit side by side."""

    def __init__(self, log: Log) -> None:
        self._log, self._health = log, DealHealth(CONFIG.policy, lambda: NOTHING_KNOWN)
        self._deals: dict[str, tuple[Deal, dict[str, int]]] = {}
        self._locks: dict[str, threading.Lock] = defaultdict(threading.Lock)

    def take(self, body: bytes) -> dict[str, int]:
        reading, at_us = Reading(), now_us()
        reading.admit(parse_events(body, {}), "", CONFIG.rules, at_us)
        if reading.problems:
            raise InvalidInput(reading.problems)
        events = sorted(line.event for line in reading.lines)
        locks = [self._locks[it] for it in sorted({event.scope for event in events})]
        for lock in locks:
            lock.acquire()
        try:
            rows, accepted = self._decide(events, at_us)
            if rows:
                self._log.append(rows)
        finally:
            for lock in locks:
                lock.release()
        return {"accepted": accepted, "duplicates": len(events) - accepted}

    def _decide(self, events: list[Event], at_us: int) -> tuple[list[Row], int]:
        rows, accepted = [], 0
        for event in events:
            deal, known = self._deals.get(event.scope) or self._recall(event.scope)
            if event.key in known:
                if known[event.key] != hash(event.body):
                    raise Conflict([])
                continue
            accepted += 1
            for it in (event, *self._health.apply(deal, event, Arrival(at_us, is_history(event, at_us, False)))):
                known[it.key] = hash(it.body)
                rows.append((it.scope, len(known), it.body))
        return rows, accepted

    def _recall(self, name: str) -> tuple[Deal, dict[str, int]]:
        bodies = [it if isinstance(it, str) else it.decode() for it in self._log.read(name)]
        entries = list(map(entry_of, bodies))
        known = {entry.key: hash(body) for entry, body in zip(entries, bodies, strict=True)}
        return self._deals.setdefault(name, (self._health.replay(name, entries), known))


def entry_of(body: bytes | str) -> Entry:
    data = orjson.loads(body)
    return Entry(parse_us(data["at"]), data["key"], data["type"], data)


def rebuilt(events: Iterable[tuple[str, bytes | str]]) -> dict[str, list[object]]:
    """Each deal's record hash and the gates that it has passed. Each deal's events are in order."""
    deals: dict[str, list[Entry]] = defaultdict(list)
    for deal, body in events:
        deals[deal].append(entry_of(body))
    found = {}
    for deal, entries in deals.items():
        snapshot = replay(CONFIG.rules, entries).snapshot
        facts = facts_of(CONFIG.rules, snapshot, snapshot["last_us"], NOTHING_KNOWN)
        found[deal] = [facts.record_hash(), sorted(facts.course["handoffs"])]
    return found
