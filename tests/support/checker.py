"""What must hold after any history of faults. The state machine and the chaos run both end here."""

from collections import Counter
from operator import itemgetter

import orjson

from actors.batches import Batch
from actors.deal_health import ROLE
from actors.shard import Shard
from ledger import outbox
from ledger.events import DEAL_STREAM, PARTITIONS, RESERVED, Event
from ledger.store import Store
from pulse.reading import Reader
from tests.support.deals import FAR_AHEAD_US, admitted

_USURPED = (
    "INSERT INTO usurped SELECT NEW.stream, NEW.partition, NEW.position FROM leases "
    "WHERE stream = NEW.stream AND leases.partition = NEW.partition AND epoch <> NEW.epoch"
)
_WATCH = {
    "sqlite": [f"CREATE TRIGGER watch AFTER INSERT ON events BEGIN {_USURPED}; END"],
    "postgresql": [
        f"CREATE FUNCTION watch() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN {_USURPED}; RETURN NULL; END $$",
        "CREATE TRIGGER watch AFTER INSERT ON events FOR EACH ROW EXECUTE FUNCTION watch()",
    ],
}


def watch_writers(store):
    """From now on the database itself notes each event that is written under any epoch but the lease's."""
    with store.engine.begin() as connection:
        connection.exec_driver_sql("CREATE TABLE usurped (of text, part integer, place bigint)")
        for statement in _WATCH[store.engine.dialect.name]:
            connection.exec_driver_sql(statement)


def violations(store, config, acknowledged, delivered):
    """`delivered` has the key of each request that the one webhook got. It takes every handoff, and none twice."""
    stored = [it for it in store.read(DEAL_STREAM) if not it.scope.startswith(RESERVED)]
    bodies = {(it.scope, it.key): it.body for it in stored}
    lost = [it for it in admitted(acknowledged) if bodies.get((it.scope, it.key)) != it.body]
    return [
        *(f"lost: {event.key} of {event.scope}" for event in lost),
        *_two_writers(store),
        *(f"broken chain: {fault}" for stream in store.streams() for fault in store.chain_faults(stream)),
        *_doubled(store, stored, delivered),
        *_unlike_replay(store, config, stored),
    ]


def _two_writers(store):
    with store.engine.connect() as connection:
        for stream, partition, position in connection.exec_driver_sql("SELECT * FROM usurped"):
            yield f"two writers: {stream} partition {partition} position {position} was written without the lease"


def _doubled(store, stored, delivered):
    handoffs = [it for it in stored if it.type == "handoff"]
    for (deal, gate), count in Counter(
        (it.scope, itemgetter("gate_id", "cycle")(orjson.loads(it.body))) for it in handoffs
    ).items():
        if count > 1:
            yield f"doubled: {gate} of {deal}"
    rows = [row for row in outbox.rows(store, (*outbox.OPEN, "sent")) if not row.destination.startswith(RESERVED)]
    due = [it.body for it in handoffs if not it.backfill and not orjson.loads(it.body)["inherited"]]
    if sorted(row.body for row in rows) != sorted(due):
        yield f"outbox: {len(rows)} rows for {len(due)} handoffs"
    tries = Counter(delivered)
    yield from (f"sent twice: {key}" for key, count in tries.items() if count > 1)
    yield from (f"never arrived: {row.key}" for row in rows if row.state == "sent" and row.key not in tries)
    yield from (f"sent with no row: {key}" for key in tries.keys() - {row.key for row in rows})


def _unlike_replay(store, config, stored):
    """The input goes through a new shard on an empty ledger, one event at a time, with the clock as it was then."""
    now_us, clean = 0, Store("sqlite://")
    shard = Shard(clean, config, range(PARTITIONS[DEAL_STREAM]), lambda: now_us)
    for it in stored:
        if it.author != ROLE or it.type == "review":
            now_us = it.recorded_us
            shard.submit([Batch([Event(it.at_us, it.scope, it.key, it.type, it.body)], it.author, it.backfill)])
    if differing := {(it.scope, it.body) for it in stored} ^ {(it.scope, it.body) for it in clean.read(DEAL_STREAM)}:
        yield f"unlike replay: the decisions on {sorted({deal for deal, _ in differing})}"
    for found, expected in zip(*(Reader(it, config).deals(FAR_AHEAD_US) for it in (store, clean)), strict=True):
        if found != expected:
            yield f"unlike replay: the record of {found['id']}"
