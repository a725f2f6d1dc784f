"""The observer's pass. It writes a stream of its own, and what a deal needs it asks of deal-health."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

import orjson

from actors import findings
from actors.batches import Batch, Receipt
from actors.config import Config
from actors.keeper import Scribe, last_note
from actors.reviews import agenda, review_of
from actors.stored_deals import Recorded, recorded
from actors.world import WORLD_TYPES, sources_at, world_at
from ledger.events import DEAL_STREAM, OBSERVER_STREAM, Event, make_event
from ledger.logs import log
from ledger.record.facts import NOTHING_KNOWN, World
from ledger.record.world import top_tenth_from
from ledger.store import Store
from ledger.times import parse_us
from predicates.standing import facts_of
from roles.brief import RECORDS

ROLE = "observer"
# Few enough that a shard's live requests hardly wait behind them.
_REVIEWS_AT_ONCE = 25
_FINDINGS_AT_ONCE = 1_000
Progress = Callable[[int, int], None]


@dataclass
class Pass:
    deals: int = 0
    findings: Counter[str] = field(default_factory=Counter)  # Only the new ones.
    reviews: int = 0
    dead_letters: int = 0


class Observer:
    """Making one takes the lease, so of two passes at once the earlier stops."""

    def __init__(
        self, store: Store, config: Config, send: Callable[[Batch], Receipt], clock_us: Callable[[], int]
    ) -> None:
        self._store, self._config, self._send = store, config, send
        self._scribe = Scribe(store, config, ROLE, OBSERVER_STREAM, clock_us)
        self._pass = Pass()
        self._found: dict[tuple[str, bool], list[Event]] = {}
        self._requests: list[Event] = []

    def run(self, progress: Progress = lambda done, of: None) -> Pass:
        store, config, handle = self._store, self._config, self._scribe.handle
        handle.require("skill", ["observe"])
        handle.require("read", [RECORDS, *WORLD_TYPES])
        now_us = handle.clock_us()
        self._keep(findings.of_sources(config.rules, sources_at(store, config), now_us), is_history=False)
        self._flush()
        self._measure_value()
        world = world_at(store, config, now_us)
        for deal in recorded(store, config.rules, progress=progress):
            self._pass.deals += 1
            try:
                self._look_at(deal, now_us, world)
            except Exception:  # deal-health will fail on it too, and keep the review as a dead letter.
                log.exception("deal_not_observed", deal=deal.id)
                self._requests.append(review_of(deal.id, deal.length, deal.latest_us))
            if len(self._requests) >= _REVIEWS_AT_ONCE or sum(map(len, self._found.values())) >= _FINDINGS_AT_ONCE:
                self._flush()
        self._flush()
        self._scribe.note("observer_heartbeat", {"deals": self._pass.deals, "findings": self._pass.findings})
        return self._pass

    def _measure_value(self) -> None:
        rules = self._config.rules
        snapshots = (it.snapshot for it in recorded(self._store, rules) if it.snapshot)
        floors = top_tenth_from(facts_of(rules, it, it["last_us"], NOTHING_KNOWN) for it in snapshots)
        if floors != last_note(self._store, "value_measured").get("top_tenth_from", {}):
            self._scribe.note("value_measured", {"top_tenth_from": floors})

    def _look_at(self, deal: Recorded, now_us: int, world: World) -> None:
        snapshot, rules = deal.derived(), self._config.rules
        facts, due, _ = agenda(self._config.policy, snapshot, now_us, world)
        if merge := facts.course["merge"]:  # Sending it again finishes one that a crash cut short.
            self._requests.append(make_event("merge", merge["key"], parse_us(merge["at"]), merge))
            return
        opened = facts.course["opened"]
        if opened and not any(self._store.read(DEAL_STREAM, [opened["lead"]], ["seeded"], body=False)):
            self._requests.append(review_of(deal.id, deal.length, deal.latest_us))  # It sends the lead's events again.
        if facts.is_gone():
            return
        self._keep(findings.of_deal(rules, deal.id, facts, now_us), snapshot["is_quiet"])
        if due or rules.gate_due(facts):
            self._requests.append(review_of(deal.id, deal.length, deal.latest_us))

    def _keep(self, found: Iterable[Event], is_history: bool) -> None:
        for event in found:
            self._found.setdefault((orjson.loads(event.body)["kind"], is_history), []).append(event)

    def _flush(self) -> None:
        """Findings first: once a review has put something right, it can no longer be found."""
        for (kind, is_history), events in self._found.items():
            self._pass.findings += {kind: self._scribe.write(Batch(events, ROLE, is_history, first_wins=True)).accepted}
        if self._requests:
            receipt = self._send(Batch(self._requests, ROLE))
            self._pass.reviews += receipt.accepted
            self._pass.dead_letters += receipt.dead_letters
        self._found, self._requests = {}, []
