"""What `/metrics` reports. What could not be read is left out, since a 0 would say that all is well."""

from collections import Counter as Tally
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import Any

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, disable_created_metrics, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric

from ledger.outbox import OPEN
from ledger.times import parse_us

_BUCKETS_S = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30)
Status = Mapping[str, Any]
Rows = Iterable[tuple[Any, ...]]  # Each is its labels, then its value.


class Metrics:
    """These few are counted by this process, and start again with it. The rest are read off the status."""

    def __init__(self) -> None:
        disable_created_metrics()  # type: ignore[no-untyped-call]
        self._registry = registry = CollectorRegistry()
        events = Counter("pulse_intake_events", "Events acknowledged over HTTP", ["result"], registry=registry)
        self.accepted, self.duplicates = events.labels("accepted"), events.labels("duplicate")
        self.request_seconds = Histogram(
            "pulse_intake_duration_seconds", "From a whole request to its answer", buckets=_BUCKETS_S, registry=registry
        )
        self.bytes_in_flight = Gauge("pulse_intake_in_flight_bytes", "Waiting to be written", registry=registry)
        said = "From handing events to a writer to its durable answer"
        commits = Histogram("pulse_commit_duration_seconds", said, ["stream"], buckets=_BUCKETS_S, registry=registry)
        self.commit_seconds = cache(commits.labels)

    def text(self, status: Status) -> bytes:
        for stream in status["queues"]:  # At 0 from the first scrape, so that a rate has somewhere to start.
            self.commit_seconds(stream)
        return generate_latest(self._registry) + generate_latest(_Scrape(status))


class _Scrape:
    def __init__(self, status: Status) -> None:
        self._status = status

    def collect(self) -> Iterator[Metric]:
        status = self._status
        yield _single("ready", "1 while every partition has a writer and the database answers", status["ready"])
        yield _single("supervisor_up", "1 while the supervisor answers", not status["supervisor_trouble"])
        yield _single("database_up", "1 while the database answers", not status["database_trouble"])
        yield _single("edit_refused", "1 while an edit to the workspace is refused", bool(status["refused_edit"]))
        yield _family("queue_events", "Events that wait for a commit", "stream", status["queues"].items())
        if not status["supervisor_trouble"]:
            yield from _of_supervisor(status)
        if status["events"] is not None:
            yield from _of_ledger(status)
            yield from _of_spend(status["spend"])


def _of_supervisor(status: Status) -> Iterator[Metric]:
    yield _single("escalated", "1 while the supervisor waits for `pulse resume`", bool(status["escalation"]))
    waits_s = [it["duration_s"] for it in status["vacancies"]]
    yield _single("vacancy_seconds", "How long a lost writer has been without a successor", max(waits_s, default=0))
    actors = Tally((it["role"], it["state"]) for it in status["actors"])
    yield _family("actors", "Actors that are answering", "role state", ((*it, n) for it, n in actors.items()))
    yield _single(
        "standbys", "Warm actors that wait to take over", sum(it["state"] == "standby" for it in status["actors"])
    )
    # During a reload two can hold one slot for a moment, and a series may be there only once.
    writers = {(it["role"], it.get("slot") or 0): it for it in status["actors"] if it["state"] == "active"}
    for name, said in (
        ("epoch", "The epoch of a writer's leases"),
        ("brief_version", "The version of the brief that a writer works under"),
        ("deals_in_memory", "Deals, or reps, that a writer holds in memory"),
        ("records_behind", "Records that a writer has yet to bring up to date"),
    ):
        yield _family(f"writer_{name}", said, "role slot", ((*place, it.get(name)) for place, it in writers.items()))
    partitions = ((*place, len(it["partitions"])) for place, it in writers.items() if it["partitions"])
    yield _family("writer_partitions", "Partitions that a writer holds", "role slot", partitions)


def _of_ledger(status: Status) -> Iterator[Metric]:
    yield _family("ledger_events_total", "Events in the ledger", "stream", status["streams"].items())
    lags = ((it["role"], it["stream"], it["events"]) for it in status["follower_lag"])
    yield _family("follower_lag_events", "Events of a stream that a role has yet to read", "role stream", lags)
    yield _single("failovers_total", "Writers that were lost and replaced", status["failovers_on_record"])
    last = status["last_failover"] or {}
    yield _single(
        "last_failover_duration_seconds", "From the loss of a writer to its successor", last.get("duration_s")
    )
    yield _single("last_failover_timestamp_seconds", "When that writer was lost", _unix_s(last.get("at")))
    stale = ((it["name"], it["stale"]) for it in status["sources"])
    yield _family("source_stale", "1 while a source is silent", "source", stale)
    covered = ((it["name"], _unix_s(it["covered_until"])) for it in status["sources"])
    yield _family("source_covered_until_timestamp_seconds", "Until when a source has reported", "source", covered)
    observer = status["observer"] or {}  # There is none while the deal agents are off.
    yield _single("observer_stale", "1 while the observer's pass is overdue", observer.get("stale"))
    last_pass_s = _unix_s(observer.get("last_pass"))
    yield _single("observer_last_pass_timestamp_seconds", "When the observer last made a pass", last_pass_s)
    messages = ((state, status["outbox"].get(state, 0)) for state in OPEN)
    yield _family("outbox_messages", "Messages that have not gone out", "state", messages)
    yield _single("dead_letters", "Events that are set aside", status["dead_letters"])
    yield _single("inbox_items", "Calls and meetings that have not found their deal", status["inbox"])
    yield _family("cap_denials_total", "Actions that a brief did not grant", "role", status["cap_denials"].items())


def _of_spend(spend: list[dict[str, Any]]) -> Iterator[Metric]:
    for name, said, daily, rolling in (
        ("model_spend_usd", "Spent on the model, with calls under way at their worst case", "today_usd", "rolling_usd"),
        ("model_budget_usd", "What a role's brief lets it spend", "model_usd_per_day", "model_usd_rolling"),
    ):
        rows = ((it["role"], window, it[key]) for it in spend for window, key in (("day", daily), ("rolling", rolling)))
        yield _family(name, said, "role window", rows)
    is_capped = any(it["capped_until"] for it in spend)
    yield _single("model_account_capped", "1 while the Anthropic account is at its monthly cap", is_capped)


def _family(name: str, said: str, labels: str, rows: Rows) -> Metric:
    kind = CounterMetricFamily if name.endswith("_total") else GaugeMetricFamily
    family = kind(f"pulse_{name}", said, labels=labels.split())
    for *its_labels, value in rows:
        if value is not None:
            family.add_metric(list(map(str, its_labels)), float(value))
    return family


def _single(name: str, said: str, value: float | None) -> Metric:
    return _family(name, said, "", [(value,)])


def _unix_s(moment: str | None) -> float | None:
    return parse_us(moment) / 1e6 if moment else None
