"""What `/metrics` reports. Counters start again with the process; the ledger is the account."""

from typing import Any

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, generate_latest

from ledger.outbox import OPEN


class Metrics:
    def __init__(self) -> None:
        self._registry = registry = CollectorRegistry()
        self.events = Counter("pulse_events", "Events acknowledged", ["result"], registry=registry)
        self.request_seconds = Histogram(
            "pulse_intake_seconds", "From a whole request to its answer", registry=registry
        )
        self.bytes_in_flight = Gauge("pulse_intake_bytes_in_flight", "Waiting to be written", registry=registry)
        self._actors = Gauge("pulse_actors", "Actors that are answering", ["role", "state"], registry=registry)
        self._failovers = Gauge("pulse_failovers", "Writers replaced by this supervisor", registry=registry)
        self._ready = Gauge("pulse_ready", "1 while every partition has a writer", registry=registry)
        self._escalated = Gauge("pulse_escalated", "1 while the supervisor waits for `pulse resume`", registry=registry)
        self._outbox = Gauge("pulse_outbox", "Messages that are not finished with", ["state"], registry=registry)
        self._dead_letters = Gauge("pulse_dead_letters", "Events that have been set aside", registry=registry)
        self._stale = Gauge(
            "pulse_stale", "1 while a source, or the observer, is silent", ["source"], registry=registry
        )

    def text(self, status: dict[str, Any]) -> bytes:
        self._actors.clear()
        for actor in status["actors"]:
            self._actors.labels(actor["role"], actor["state"]).inc()
        self._failovers.set(status["failovers"])
        self._ready.set(status["ready"])
        self._escalated.set(bool(status["escalation"]))
        for state in OPEN:
            self._outbox.labels(state).set(status["outbox"].get(state, 0))
        self._dead_letters.set(status["dead_letters"] or 0)
        self._stale.clear()
        for source in [
            *status["sources"],
            *([status["observer"] | {"name": "observer"}] if status["observer"] else []),
        ]:
            self._stale.labels(source["name"]).set(source["stale"])
        return generate_latest(self._registry)
