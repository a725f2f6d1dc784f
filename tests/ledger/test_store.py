"""One contract, on SQLite and on PostgreSQL."""

from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from ledger.errors import Fenced, PulseError, Unavailable
from ledger.events import PARTITIONS, make_event
from ledger.store import Append, Store
from ledger.tables import events, leases, metadata
from tests.support.ledgers import tamper


def note(key, partition=0, deal="acme", at_us=1, **rest):
    return Append(partition, make_event("evidence", key, at_us, {"deal": deal, **rest}), "test")


def keys(store):
    return [(it.partition, it.position, it.key) for it in store.read("deal")]


def test_positions_have_no_gaps_within_a_partition(store):
    lease = store.take("deal", [0, 1])
    store.append(lease, [note("a"), note("b", 1, "bolt"), note("c")], 5)
    store.append(lease, [note("d", 1, "bolt")], 6)
    assert keys(store) == [(0, 1, "a"), (0, 2, "c"), (1, 1, "b"), (1, 2, "d")]
    assert list(store.chain_faults("deal")) == []


def test_any_text_comes_back_as_it_went_in(store):
    sent = note("'; DROP TABLE events; --", quote="naïve \0 \\ \t \n 🙂 %s :x")
    store.append(store.take("deal", [0]), [sent], 5)
    (found,) = store.read("deal", ["acme"])
    assert (found.key, found.body, found.recorded_us, found.author) == (sent.event.key, sent.event.body, 5, "test")


def test_a_writer_with_an_old_epoch_is_refused(store, url):
    old = store.take("deal", [0, 1])
    successor = Store(url)
    new = successor.take("deal", [1])
    with pytest.raises(Fenced):
        store.append(old, [note("a"), note("b", 1)], 5)
    with pytest.raises(Fenced):
        store.refresh(old)
    successor.append(new, [note("c", 1)], 5)
    assert keys(store) == [(1, 1, "c")]
    assert new.heads[1].epoch == old.heads[1].epoch + 1
    successor.close()


def test_a_key_is_stored_once_and_its_batch_is_all_or_nothing(store):
    lease = store.take("deal", [0])
    store.append(lease, [note("a")], 5)
    with pytest.raises(Unavailable):
        store.append(lease, [note("b"), note("a")], 5)
    store.append(lease, [note("a", deal="bolt")], 5)
    assert keys(store) == [(0, 1, "a"), (0, 2, "a")]


def test_a_writer_that_missed_its_own_commit_cannot_fork_the_chain(store):
    lease = store.take("deal", [0])
    unaware = deepcopy(lease)
    store.append(lease, [note("a")], 5)
    with pytest.raises(Fenced):
        store.append(unaware, [note("b")], 5)
    store.refresh(unaware)
    store.append(unaware, [note("b")], 5)
    assert keys(store) == [(0, 1, "a"), (0, 2, "b")]


def test_racing_writers_leave_one_unbroken_chain(store, url):
    def write(writer):
        own, written = Store(url), []
        for number in range(10):
            try:
                own.append(own.take("deal", [0]), [note(f"{writer}-{number}")], 5)
                written.append(f"{writer}-{number}")
            except Unavailable:
                continue
        own.close()
        return written

    with ThreadPoolExecutor(4) as pool:
        acknowledged = {key for written in pool.map(write, range(4)) for key in written}
    assert acknowledged and acknowledged <= {key for *_, key in keys(store)}
    assert list(store.chain_faults("deal")) == []


@pytest.mark.parametrize(
    "change",
    [events.delete(), events.update().values(body="{}"), events.update().values(body=None, salt=None, key="x")],
)
def test_the_database_itself_refuses_to_change_an_event(store, change):
    store.append(store.take("deal", [0]), [note("a")], 5)
    with pytest.raises(sa.exc.DBAPIError, match="append-only"), store.engine.begin() as connection:
        connection.execute(change)


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        (
            events.update().where(events.c.key == "b").values(body="{}"),
            "position 2 (key 'b' of 'acme') has been altered",
        ),
        (events.update().where(events.c.key == "b").values(author="eve"), "does not follow from the event before it"),
        (events.update().where(events.c.key == "b").values(at_us=2), "does not follow from the event before it"),
        (events.delete().where(events.c.key == "b"), "position 2 is missing, before position 3 (key 'c'"),
        (events.delete().where(events.c.key == "c"), "position 3 is missing, at the end"),
        (leases.update().values(position=0, head=b""), "events beyond the recorded head"),
    ],
)
def test_tampering_shows(store, change, fault):
    store.append(store.take("deal", [0]), [note("a"), note("b"), note("c")], 5)
    tamper(store, change)
    (found,) = store.chain_faults("deal")
    assert fault in found


def test_words_can_be_erased_without_breaking_the_chain(store):
    store.append(store.take("deal", [0]), [note("a"), note("b", quote="my secret"), note("c")], 5)
    with store.engine.begin() as connection:
        connection.execute(events.update().where(events.c.key == "b").values(body=None, salt=None))
        assert "secret" not in repr(connection.execute(events.select()).all())
    assert list(store.chain_faults("deal")) == ["deal partition 0: position 2 (key 'b' of 'acme') has been erased"]


def test_the_latest_event_of_each_scope_is_found_for_any_moment(store):
    store.append(
        store.take("deal", [0]), [note("c", at_us=30), note("a", at_us=10), note("b", deal="bolt", at_us=20)], 5
    )
    assert sorted(it.key for it in store.latest("deal", "evidence")) == ["b", "c"]
    assert [it.key for it in store.latest("deal", "evidence", until_us=15)] == ["a"]


def test_the_migrations_build_the_schema_that_the_code_uses(store):
    with store.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []
    assert {stream: len(store.heads(stream)) for stream in PARTITIONS} == PARTITIONS


def test_a_ledger_from_a_later_pulse_is_left_alone(store, url):
    with store.engine.begin() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(PulseError, match=r"revision 9999.*Upgrade Pulse"):
        Store(url)


def test_commits_are_fully_durable(store):
    asks = {"sqlite": ("PRAGMA synchronous", 2), "postgresql": ("SHOW synchronous_commit", "on")}
    question, answer = asks[store.engine.dialect.name]
    with store.engine.connect() as connection:
        assert connection.exec_driver_sql(question).scalar() == answer


def test_a_takeover_ends_a_frozen_writers_transaction(postgres):
    url = postgres.new_database()
    frozen, successor = Store(url), Store(url)
    frozen.take("deal", [0])
    connection = frozen.engine.connect()
    connection.execute(leases.update().values(position=leases.c.position))
    assert successor.take("deal", [0]).heads[0].epoch == 2
    with pytest.raises(sa.exc.OperationalError):
        connection.commit()
    successor.close()


def test_an_unreachable_database_is_named_without_its_password(postgres):
    with pytest.raises(Unavailable, match="no_such_database") as caught:
        Store(f"postgresql://pulse:hunter2@127.0.0.1:{postgres.port}/no_such_database?password=hunter2")
    assert "hunter2" not in str(caught.value)
