"""A ledger with one of everything that an operator has to see."""

import json
from contextlib import suppress

from actors.announce import SLACK, SLACK_HEARD
from actors.batches import Batch
from ledger import outbox
from ledger.events import ARTIFACT_STREAM, COACHING_STREAM, DEAL_STREAM, make_event
from ledger.store import Append
from ledger.times import now_us
from roles.handle import CapDenied
from supervisor.agents import Silent
from supervisor.failovers import Failovers, Loss
from tests.support.deals import admitted, crm, heartbeat, said, today

PRIVATE = "you talk over the buyer"
MARKUP = "<script>alert(1)</script>"


def make_trouble(host):
    store, at_us = host.keeper.store, now_us()
    host.send(Batch(admitted([crm(today()), heartbeat(today() - 9, "grain"), heartbeat(today(), "hubspot")]), "test"))
    host.finish()
    (poison,) = admitted([said("situation.icpFit", on=today(), key="poison")])
    host.shard.handle.dead_letter(poison, "api", False, f"KeyError('{MARKUP}')")
    advice = make_event("adherence", "call", at_us, {"rep": "Ana Ruiz", "note": PRIVATE})
    host.coach.handle.dead_letter(advice, "api", False, f"ValueError('{PRIVATE}')")
    with suppress(CapDenied):
        host.coach.handle.require("write", ["evidence"])
    messages = [
        ("hook", "ops", {"type": "handoff", "deal": "acme"}, "failed", "HTTP 404"),
        ("letter", SLACK, {"type": "letter", "deal": PRIVATE, "text": PRIVATE}, "unknown", "no answer"),
        ("reply", SLACK_HEARD, {"text": PRIVATE}, "pending", ""),
    ]
    outbox.add(
        store, [outbox.Row(key, to, json.dumps(body), it, 1, at_us, note) for key, to, body, it, note in messages]
    )
    failovers = Failovers("earlier")
    for ago_s, took_s, lane, role, cause in (
        (7_200, 10.4, (COACHING_STREAM, 0), "coaching", "it hung"),
        (600, 0.031, (DEAL_STREAM, 1), "deal-health", "it died with a batch in hand"),
    ):
        failovers.lost(Loss(lane, role, 900, cause, at_us - ago_s * 10**6, 0))
        failovers.taken(lane, 901, 2, took_s)
    host.keeper.write(Batch(list(failovers.unrecorded), "supervisor"))
    call = make_event("model_call", "call:1", at_us, {"deal": "acme", "role": "artifacts", "reserved_usd": 1.7})
    store.append(store.take(ARTIFACT_STREAM, [0]), [Append(0, call, "test")], at_us)


def crew_of(host):
    """As the supervisor would list them."""
    own = {"role": "supervisor", "pid": 100, "state": "active", "epoch": 1, "partitions": [], "brief_version": 1}
    writers = [
        own
        | {"role": it.role, "pid": pid, "slot": 0, "partitions": it.handle.partitions}
        | {"deals_in_memory": len(it.writer.scopes), "records_behind": 0, "followed": dict(it.writer.followed)}
        for pid, it in enumerate([host.shard, host.coach], 101)
    ]
    standby = {"role": "deal-health", "pid": 103, "state": "standby", "slot": None, "partitions": [], "followed": {}}
    return [own, *writers, standby]


async def silence():
    """In the place of the supervisor's `status`."""
    raise Silent("The supervisor is not answering. Try again shortly.")
