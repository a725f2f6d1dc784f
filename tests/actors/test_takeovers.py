"""Crashes and takeovers in any order, over the real shard, store and courier."""

import tempfile
from contextlib import ExitStack, closing, contextmanager, suppress
from typing import ClassVar
from unittest import mock

import pytest
import sqlalchemy as sa
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule, run_state_machine_as_test

import ledger.store
from actors.batches import Batch, receipt_of
from actors.keeper import Keeper
from actors.shard import Shard
from ledger.errors import Unavailable
from ledger.events import DEAL_STREAM, partition_of
from ledger.store import Store
from ledger.tables import leases
from ledger.times import to_us
from skills.deliver.outcome import Outcome
from supervisor.courier import Courier, Destination
from tests.support.checker import violations, watch_writers
from tests.support.deals import admitted, day
from tests.support.strategies import histories
from tests.support.webhook import with_webhook

CONFIG = with_webhook()
ACME, BOLT = (partition_of(DEAL_STREAM, deal) for deal in ("acme", "bolt"))
troubles = st.sampled_from([None, None, None, "before the commit", "after the commit"])
choices = st.integers(0, 100)


class Killed(BaseException):
    pass


@contextmanager
def connection_lost(when):
    """In the next transaction that writes."""
    real = ledger.store.transaction

    @contextmanager
    def failing(engine):
        with real(engine) as connection:
            wrote = []
            sa.event.listen(connection, "after_execute", lambda _, it, *__: wrote.append(getattr(it, "is_dml", False)))
            yield connection
            if any(wrote) and when == "before the commit":
                raise Unavailable(when)
        if any(wrote):
            raise Unavailable(when)

    with mock.patch.object(ledger.store, "transaction", failing if when else real), suppress(Unavailable):
        yield


class Takeovers(RuleBasedStateMachine):
    new_url: ClassVar = None

    def __init__(self):
        super().__init__()
        self.stack = ExitStack()
        self.store = self.stack.enter_context(closing(Store(type(self).new_url(self.stack))))
        watch_writers(self.store)
        self.shards, self.couriers, self.acknowledged, self.delivered = [], [], [], []
        self.now_us, self.dies_sending = to_us(day(7)), False

    def clock_us(self):
        self.now_us += 1_000_000
        return self.now_us

    @initialize(raws=histories())
    def start(self, raws):
        self.raws, self.sent = raws, 0
        self.take_over([ACME, BOLT])
        self.replace_courier()

    @rule(partitions=st.sampled_from([[ACME], [BOLT], [ACME, BOLT], [ACME, BOLT]]))
    def take_over(self, partitions):
        """Those before it live on, and are sent events as if nothing had happened."""
        self.shards = [Shard(self.store, CONFIG, partitions, self.clock_us), *self.shards[:2]]

    @rule(shard=choices, back=st.integers(0, 3), count=st.integers(1, 8), trouble=troubles)
    def send_to_any_writer(self, shard, back, count, trouble):
        writer = self.shards[shard % len(self.shards)]
        raws = [
            raw for raw in self.raws[max(0, self.sent - back) : self.sent + count] if writer.handle.holds(raw["deal"])
        ]
        with connection_lost(trouble):
            receipt_of(writer.submit([Batch(admitted(raws), "test")]))
            self.acknowledged += raws
            self.sent = (self.sent + count) % len(self.raws)

    @rule(back=st.integers(0, 3), count=st.integers(1, 8), trouble=troubles)
    def send_to_the_latest_writer(self, back, count, trouble):
        self.send_to_any_writer(0, back, count, trouble)

    @rule(shard=choices, trouble=troubles)
    def save_records(self, shard, trouble):
        with connection_lost(trouble):
            self.shards[shard % len(self.shards)].do_some_chores()

    @rule(shard=choices, deal=st.sampled_from(["acme", "bolt"]))
    def evict(self, shard, deal):
        self.shards[shard % len(self.shards)].writer.scopes.forget([deal])

    @rule()
    def replace_courier(self):
        courier = Courier(Keeper(self.store, CONFIG, self.clock_us), Destination("ops", self._receive, 600, False))
        self.couriers = [courier, *self.couriers[:1]]

    @precondition(lambda self: self.acknowledged)
    @rule(courier=st.sampled_from([0, 0, -1]), trouble=troubles, dies=st.booleans())
    def deliver(self, courier, trouble, dies):
        self.dies_sending = dies
        try:
            with connection_lost(trouble):
                self.couriers[courier].step()
        except Killed:
            self.replace_courier()

    def _receive(self, row):
        self.delivered.append(row.key)
        if self.dies_sending:
            raise Killed
        return Outcome("sent")

    def teardown(self):
        with self.stack:
            assert violations(self.store, CONFIG, self.acknowledged, self.delivered) == []


def explore(new_url, examples):
    machine = type("Machine", (Takeovers,), {"new_url": new_url})
    run_state_machine_as_test(machine, settings=settings(max_examples=examples, phases=[Phase.generate]))


def on_sqlite(stack):
    return f"sqlite:///{stack.enter_context(tempfile.TemporaryDirectory())}/ledger.db"


def test_on_sqlite():
    explore(on_sqlite, 40)


def test_on_postgresql(postgres):
    explore(lambda _: postgres.new_database(), 10)


def test_the_checker_fails_with_fencing_off(monkeypatch):
    any_epoch = leases.update().where(
        leases.c.stream == sa.bindparam("of"),
        leases.c.partition == sa.bindparam("part"),
        leases.c.epoch >= sa.bindparam("held"),
        leases.c.generation == sa.bindparam("since"),
        leases.c.position == sa.bindparam("was"),
    )
    monkeypatch.setattr(
        ledger.store, "_ADVANCE", any_epoch.values(position=sa.bindparam("now"), head=sa.bindparam("end"))
    )
    with pytest.raises(AssertionError, match="two writers"):
        explore(on_sqlite, 60)
