"""Follows the deal stream for plays that have just fallen due, and queues the drafts that briefs ask for."""

from collections.abc import Callable, Sequence
from contextlib import suppress

import orjson

from actors.announce import DRAFTS
from actors.artifacts.drafter import Drafter, Later, Order, shared_handle
from actors.config import Config
from ledger.errors import Fenced, PulseError, Unavailable
from ledger.events import DEAL_STREAM, RESERVED, Entry, make_event, to_entry
from ledger.logs import log
from ledger.outbox import Row
from ledger.record.facts import NOTHING_KNOWN
from ledger.record.history import COURSE
from ledger.store import Message, Store
from ledger.times import DAY_US
from predicates.replay import replay
from predicates.rules import Rules
from predicates.standing import assess
from roles.brief import RECORDS
from skills.artifacts.prompt import digest_of
from skills.deliver.outcome import Outcome

# A new watcher looks this far back, so it needs no cursor: what it finds again has been queued under the same key.
LOOKBACK_US = DAY_US
PATIENT_ATTEMPTS = 8


def fallen_due(rules: Rules, entries: Sequence[Entry], new: Sequence[bool], now_us: int) -> tuple[set[str], int]:
    """The plays that are due and would not be without the new entries that are not history, and the deal's cycle."""
    without = [
        it for it, is_new in zip(entries, new, strict=True) if not is_new or it.is_history or it.data.get("inherited")
    ]
    if len(without) == len(entries):
        return set(), 0
    due, cycle = _due(rules, entries, now_us)
    return due - (_due(rules, without, now_us)[0] if without else set()), cycle


def _due(rules: Rules, entries: Sequence[Entry], now_us: int) -> tuple[set[str], int]:
    snapshot = replay(rules, entries).snapshot
    facts = assess(rules, snapshot, max(now_us, snapshot["last_us"]), NOTHING_KNOWN)
    plays = {} if facts.is_gone() else facts.verdicts["plays"]
    return {play for play, state in plays.items() if state == "due"}, snapshot["parts"][COURSE]["cycle"]


class Watcher:
    def __init__(self, store: Store, config: Config, clock_us: Callable[[], int]) -> None:
        self._store, self._config, self._clock_us = store, config, clock_us
        self._wanted = [(role, draft) for role, brief in config.briefs.items() for draft in brief.drafts]
        self._seen: dict[int, int] = {}

    def step(self) -> bool:
        for partition, head in self._store.heads(DEAL_STREAM).items():
            if partition not in self._seen:
                self._seen[partition] = self._store.position_at(DEAL_STREAM, partition, self._clock_us() - LOOKBACK_US)
            if head.position > (seen := self._seen[partition]):
                for deal in self._store.live_scopes(DEAL_STREAM, partition, seen, head.position):
                    self._look_at(deal, seen, head.position)
                self._seen[partition] = head.position
        return False

    def _look_at(self, deal: str, after: int, until: int) -> None:
        stored = [it for it in self._store.read(DEAL_STREAM, [deal]) if it.position <= until]
        try:
            entries, new = list(map(to_entry, stored)), [it.position > after for it in stored]
            plays, cycle = (
                (set[str](), 0)
                if deal.startswith(RESERVED)
                else fallen_due(self._config.rules, entries, new, self._clock_us())
            )
        except Exception:  # One deal's trouble must not hold up the others' drafts. The observer reports it.
            log.exception("record_not_derived", deal=deal)
            return
        for role, draft in self._wanted:
            if draft.play in plays:
                self._queue({"deal": deal, "role": role, "kind": draft.kind, "play": draft.play, "cycle": cycle})

    def _queue(self, due: dict[str, str | int]) -> None:
        key = f"due:{digest_of(due)}"
        event = make_event("artifact_due", key, self._clock_us(), due)
        while True:
            with suppress(Fenced):  # Someone else wrote first.
                turn = shared_handle(self._store, self._config, self._clock_us)
                turn.require("read", [RECORDS])
                if not any(turn.find([event.type], {event.scope: [key]})):
                    turn.append([(event, turn.role, False)], [Message(key, DRAFTS, event.body, event.at_us)])
                return


def run_draft(store: Store, config: Config, clock_us: Callable[[], int], row: Row) -> Outcome:
    """Safe to repeat."""
    due = orjson.loads(row.body)
    brief = config.briefs.get(due["role"])
    if not brief or due["kind"] not in (it.kind for it in brief.drafts):
        return Outcome("sent", f"the brief of {due['role']} no longer asks for it")
    return attempt(store, config, clock_us, Order(due["deal"], due["kind"], brief.name, brief.name), row)


def attempt(store: Store, config: Config, clock_us: Callable[[], int], order: Order, row: Row) -> Outcome:
    """One try at an order that came through the outbox."""
    try:
        Drafter(store, config, clock_us, order._replace(can_wait=row.attempts < PATIENT_ATTEMPTS)).make()
    except Later as later:
        return Outcome("not_sent", later.cause, min(later.wait_s, 3_600))
    except Exception as error:
        is_final = isinstance(error, PulseError) and not isinstance(error, Unavailable)
        return Outcome("refused" if is_final else "not_sent", (str(error) if is_final else repr(error))[:300])
    return Outcome("sent")
