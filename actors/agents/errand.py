"""One run of a short-lived agent, in whichever process is asked.

Its open run is its lease. Nobody takes the stream over: each commit holds only if the stream still ends where this
run left it, so of two that start together one opens, and one that outlives its lease can write no more.
"""

import uuid
from collections.abc import Callable

import orjson

from actors.agents import runs
from actors.agents.runner import Order, Runner, Send
from actors.callers import may_be_running, this_caller
from actors.config import Config
from ledger.errors import Fenced, NotFound, PulseError, Unavailable, did_you_mean
from ledger.outbox import Row
from ledger.store import Store
from ledger.times import iso
from roles.handle import Handle
from skills.deliver.outcome import Outcome


class Occupied(PulseError):
    """Another run of this agent holds the lease. This one did nothing."""


def run_errand(
    store: Store, config: Config, role: str, order: Order, send: Send, clock_us: Callable[[], int]
) -> runs.Run:
    if role not in config.short_lived:
        raise NotFound(f"{role!r} is not a short-lived agent that is on.{did_you_mean(role, config.short_lived)}")
    runner = Runner(store, config, Handle(config.briefs[role], store, role, [0], clock_us, shared=True), send)
    occupied = Occupied(f"Another run of {role} is under way, so this one did nothing.")
    last = runs.last_run(store, role)
    if last and last.closed_us is None and may_be_running(last.data, clock_us()):
        raise occupied
    token = uuid.uuid4().hex
    expires = iso(clock_us() + int(runner.agent.lease_s * 1e6))
    try:
        return runner.run(order, token=token, caller=this_caller(), expires=expires)
    except Fenced:
        if (last := runs.last_run(store, role)) and last.data.get("token") != token:
            raise occupied from None
        raise


def carry_out(config: Config, run: Callable[[str, Order], runs.Run], row: Row) -> Outcome:
    """For the outbox row of a `spawned` event. A run that fails has been escalated, and is not tried again."""
    spawned = orjson.loads(row.body)
    role, parent = spawned["role"], config.briefs.get(spawned["source"])
    if not parent or role not in parent.spawns:
        return Outcome("refused", f"the brief of {spawned['source']} no longer grants spawn:{role}")
    try:
        run(role, Order(spawned["skill"], spawned["key"], spawned["input"], spawned["source"]))
    except Occupied as busy:
        return Outcome("sent" if config.agents[role].when_busy == "drop" else "not_sent", str(busy))
    except PulseError as error:
        return Outcome("not_sent" if isinstance(error, Unavailable) else "refused", str(error)[:300])
    return Outcome("sent")
