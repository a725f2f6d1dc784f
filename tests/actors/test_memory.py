import gc
import tracemalloc
from datetime import UTC, datetime

import pytest
from freezegun import freeze_time

from actors.batches import Batch
from actors.shard import IDLE_AFTER_US, Shard
from benchmarks.load import stream
from ledger.store import Store
from ledger.times import now_us, to_us
from tests.support.deals import Bench, admitted, day, edited, heartbeat, shipped, through


@freeze_time(datetime.now(UTC))
def test_evicted_deals_are_replayed_and_nothing_changes():
    raws = stream(1_500, 40, seed=3)
    roomy, tight = Bench(), Bench(config=edited("pulse.yaml", "deal_cache_mb: 768", "deal_cache_mb: 0.5"))
    for start in range(0, len(raws), 50):
        batch = raws[start : start + 50]
        assert tight.send(*batch).receipt == roomy.send(*batch).receipt
        assert tight.host.shard.writer.scopes.size <= 2**19
    assert len(tight.host.shard.writer.scopes) < 10 < len(roomy.host.shard.writer.scopes)
    tight.host.finish()
    roomy.host.finish()
    moment_us = now_us()
    assert tight.reader.deals(moment_us) == roomy.reader.deals(moment_us)


def test_idle_deals_are_dropped():
    clock = [now_us()]
    shard = Shard(Store("sqlite://"), shipped(), range(32), lambda: clock[0])
    for deal in ("acme", "bolt"):
        shard.submit([Batch(admitted(through("G1", deal=deal)), "test")])
        clock[0] += IDLE_AFTER_US * 2 // 3
    shard.do_some_chores()
    assert list(shard.writer.scopes) == ["bolt"]


@pytest.mark.parametrize("deals", [10, 1_000])
def test_the_budget_counts_about_what_deals_really_weigh(deals):
    bench, events = Bench(), admitted(stream(2_000, deals, seed=4))
    scopes = bench.send(*through("G1")).host.shard.writer.scopes
    tracemalloc.start()
    try:
        bench.host.send(Batch(events, "test"))
        counted, before = scopes.size, (gc.collect(), tracemalloc.get_traced_memory()[0])[1]
        bench.host.shard.close()
        real = before - tracemalloc.get_traced_memory()[0]  # With no collection, as in an actor.
    finally:
        tracemalloc.stop()
    assert counted / 2 < real < counted


def test_heartbeats_are_counted_once_and_none_is_kept_in_memory(store):
    bench, beats = Bench(store), [heartbeat(n / 100, source) for n in range(600) for source in ("grain", "zoom")]
    assert bench.send(*beats[:1_100]).receipt[:2] == (1_100, 0)
    assert bench.send(*beats, beats[-1]).receipt[:2] == (100, 1_101)
    assert bench.send(beats[0] | {"covers": ["mail"]}).receipt.conflicts == [("grain", beats[0]["key"])]
    assert not bench.host.keeper._writer.scopes
    assert [(it.name, it.until_us) for it in bench.reader.sources()] == [
        (it, to_us(day(5.99))) for it in ("grain", "zoom")
    ]
