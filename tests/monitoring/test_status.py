"""What the status says, what it costs, and that it is still given when things fail."""

import asyncio
import re
import threading

import sqlalchemy as sa
from hypothesis import given
from hypothesis import strategies as st

from actors.batches import Batch
from ledger import outbox, tallies
from ledger.times import now_us
from pulse import status
from pulse.ingest.inbox import Inbox, InboxCount, leaving
from pulse.monitoring import monitor as monitoring
from pulse.monitoring.history import Followers, History
from pulse.queues import review_messages
from supervisor.failovers import Failovers, Loss
from tests.support.deals import Bench, admitted, crm, heartbeat, through, today
from tests.support.troubles import crew_of, make_trouble, silence


def test_the_ledger_gives_the_same_account_on_either_database(store):
    make_trouble((bench := Bench(store)).host)
    found = status.workspace_status(bench.reader, now_us())
    assert (found["dead_letters"], found["outbox"]) == (1, {"failed": 1, "unknown": 1, "pending": 1})
    assert {role: count for role, count in found["cap_denials"].items() if count} == {"coaching": 1}
    assert (found["failovers_on_record"], found["last_failover"]["duration_s"]) == (2, 0.031)
    assert [it["role"] for it in status.recent_failovers(bench.reader, 5)] == ["deal-health", "coaching"]
    assert [it["capability"] for it in status.recent_denials(bench.reader, 5)] == ["write:evidence"]
    assert found["events"] == sum(1 for stream in found["streams"] for _ in store.read(stream))
    (known,) = store.read("deal", ["acme"], ["deal"])
    unknown = {("acme", "other"), ("other", known.key)}
    assert tallies.absent(store, "deal", [*unknown, ("acme", known.key)]) == unknown


def test_several_messages_are_retried_at_once_on_either_database(store):
    make_trouble(Bench(store).host)
    assert review_messages(store, None, "pending", now_us()) == 2
    assert review_messages(store, ["hook", "reply"], "dropped", now_us()) == 2
    assert outbox.counts(store) == {"pending": 1}


def test_every_query_of_events_is_narrowed_by_an_index(bench):
    """SQLite plans without statistics, so these plans are those of any size."""
    asked, inbox = [], InboxCount(bench.store)
    sa.event.listen(bench.store.engine, "before_cursor_execute", lambda *it: asked.append(it[2:4]))
    for _ in range(2):
        status.of_ledger(bench.reader, inbox, now_us())
    status.recent_failovers(bench.reader, 5), status.recent_denials(bench.reader, 5)
    with bench.store.engine.connect() as connection:
        plans = [connection.exec_driver_sql(f"EXPLAIN QUERY PLAN {it}", values).all() for it, values in list(asked)]
    steps = [step[-1] for plan in plans for step in plan if re.search(r"\b(events|outbox|records)\b", step[-1])]
    assert len(steps) > 20
    assert [it for it in steps if not re.search(r"SEARCH.*\(.*\b(scope|at_us|position|state)[=>]", it)] == []


def test_the_inbox_is_counted_again_only_when_it_has_changed(bench, monkeypatch):
    count = InboxCount(bench.store)

    def write(raw):
        event = admitted([heartbeat(0, "inbox", key=raw["key"])])[0]
        bench.host.keeper.write(Batch([event._replace(type=raw["type"])], "test"))

    assert count.now() == 0
    write(Inbox(bench.store).entering("call", {}, now_us()))
    assert count.now() == 1
    bench.send(heartbeat(today(), "grain"))
    with monkeypatch.context() as without:
        without.delattr(Inbox, "shown")
        assert count.now() == 1
    write(leaving("call", now_us()))
    assert count.now() == 0


def test_a_hung_database_costs_one_thread_and_the_actors_are_still_listed(monitor, monkeypatch):
    thaw, reads, real = threading.Event(), [], monitoring.of_ledger
    monkeypatch.setattr(monitoring, "of_ledger", lambda *it: (reads.append(1), thaw.wait(30), real(*it))[2])

    async def ask():
        with monkeypatch.context() as impatient:
            impatient.setattr(monitoring, "LEDGER_S", 0.2)
            for _ in range(3):
                found = await monitor.status()
                assert "has not answered" in found["database_trouble"] and not found["ready"]
                assert (len(found["actors"]), found["events"]) == (4, None)
        assert len(reads) == 1
        thaw.set()
        while (found := await monitor.status())["database_trouble"]:
            await asyncio.sleep(0.01)
        return found

    assert asyncio.run(ask())["dead_letters"] == 1


def test_writes_show_in_the_history_and_a_silent_follower_falls_behind(monitor, bench):
    async def watch():
        bench.host.finish()
        monitor.minder.agents.reported["actors"] = crew_of(bench.host)
        await monitor.sample()
        monitor.minder.agents.status = silence
        await monitor.minder.router.send(Batch(admitted([crm(deal="dry")]), "test", dry_run=True))
        await monitor.sample()
        await monitor.minder.router.send(Batch(admitted(through("G1")), "test"))
        await monitor.sample()
        return await monitor.status()

    before = tallies.stream_lengths(bench.store)["deal"]
    found = asyncio.run(watch())
    written = found["streams"]["deal"] - before
    first, idle, busy = monitor.history.samples
    assert (first.events_per_s, first.lag, idle.events_per_s, idle.slowest_commit_s) == (None, 0, 0, None)
    assert round(busy.events_per_s * (busy.at_us - idle.at_us) / 1e6) == written > 3
    assert (busy.deepest_queue, busy.lag) == (3, written) and busy.slowest_commit_s > 0
    assert found["follower_lag"] == [{"role": "coaching", "stream": "deal", "events": written}]
    assert set(found["queues"].values()) == {0} and "not answering" in found["supervisor_trouble"]


def test_a_follower_keeps_its_place_across_a_takeover_and_loses_it_with_its_slot():
    followers = Followers()

    def lag(ready, *read):
        actors = [{"role": "coaching", "slot": n, "followed": {"deal": it} if it else {}} for n, it in enumerate(read)]
        followers.hear({"ready": ready, "actors": actors})
        return followers.lags({"deal": 100})[0]["events"]

    assert [lag(True, 90, 70), lag(False, 95), lag(True, 99, None), lag(True, 99), lag(True, 101)] == [30, 30, 30, 1, 0]


@given(st.lists(st.tuples(st.integers(-5, 10**7), st.none() | st.integers(0, 10**6))))
def test_throughput_is_never_negative_whatever_the_clock_or_a_restore_does(steps):
    history, at_us = History(), 0
    for later_us, events in steps:
        history.sample(at_us := at_us + later_us, events, 0, None)
    assert len(history.samples) == len(steps)
    assert all(it.events_per_s is None or it.events_per_s >= 0 for it in history.samples)


def test_a_successor_that_dies_too_does_not_end_the_first_failover():
    failovers = Failovers("run")
    for pid, slot, at_s in ((1, 0, 10), (2, 0, 11), (3, 1, 11), (4, 2, 11)):
        failovers.lost(Loss(("deal", slot), "deal-health", pid, "it hung", at_s * 10**6, at_s))
    failovers.taken(("deal", 0), 5, 7, 12.5)
    failovers.taken(("deal", 0), 5, 8, 99)  # A reload is no failover.
    failovers.keep_to({("deal", 0), ("deal", 1)})
    assert [re.search(r'"duration_s":([\d.]+)', it.body)[1] for it in failovers.unrecorded] == ["2.5", "1.5"]
    assert [it.pid for it in failovers.open] == [3]
