"""The Supervisor page: what an operator watches, and the few things that they can do from there."""

import asyncio

from fastapi import Response

from ledger.errors import Refused, Unavailable
from ledger.times import now_us
from pulse.access.viewers import allow
from pulse.queues import Chosen, resend_dead_letters, review_messages
from pulse.reloading import ThroughRouter
from pulse.web.filters import count
from pulse.web.supervisor import charts, view
from pulse.web.visits import Visit, Visiting, page_routes

PAGE = "/supervisor"
routes = page_routes()
demo_routes = page_routes()  # On the app only under `pulse demo`.


@routes.get(PAGE)
@allow("operator")
async def supervisor(visit: Visiting) -> Response:
    monitor, config = visit.monitor, visit.reader.config
    status, lists = await asyncio.gather(monitor.status(), _lists(visit))
    samples, zone, at_us = list(monitor.history.samples), config.rules.basis.zone, now_us()

    def page() -> Response:  # In a thread, since the router shares this loop.
        failovers = lists.failovers if lists else []
        return visit.render(
            "supervisor/page.html",
            status=status,
            lists=lists if status["events"] is not None else None,
            health=view.health(status, config.settings.supervision.standbys),
            actors=view.actors(status, failovers, config.settings.supervision.standbys, at_us),
            has_people=bool(config.settings.people),
            may_kill=monitor.may_kill,
            trends=charts.trends(samples, zone),
            timeline=charts.timeline(failovers, zone, at_us),
            words=view,
        )

    return await asyncio.to_thread(page)


@routes.post(f"{PAGE}/resume")
@allow("operator")
async def resume(visit: Visiting) -> Response:
    await visit.monitor.minder.agents.resume()
    return visit.done("The supervisor is starting shards again.", PAGE)


@routes.post(f"{PAGE}/outbox/retry")
@allow("operator")
def retry_messages(visit: Visiting) -> Response:
    changed = review_messages(visit.reader.store, _chosen(visit), "pending", now_us())
    return visit.done(f"{count(changed, 'message')} queued.", PAGE)


@routes.post(f"{PAGE}/outbox/drop")
@allow("operator")
def drop_messages(visit: Visiting) -> Response:
    changed = review_messages(visit.reader.store, _chosen(visit), "dropped", now_us())
    return visit.done(f"{count(changed, 'message')} dropped.", PAGE)


@routes.post(f"{PAGE}/dead-letters/retry")
@allow("operator")
async def retry_dead_letters(visit: Visiting) -> Response:
    # Not `visit.sender()`: these were admitted as their first sender's word, and the operator adds nothing to them.
    router = ThroughRouter(visit.monitor.minder, visit.viewer.author)
    receipt = await asyncio.to_thread(resend_dead_letters, visit.reader.store, _chosen(visit), router.send)
    stored = f"{count(receipt.accepted, 'event')} stored"
    if receipt.dead_letters:
        raise Refused(f"{stored}, {receipt.dead_letters:,} still set aside. Fix the cause, then retry.")
    return visit.done(f"{stored}.", PAGE)


@demo_routes.post(f"{PAGE}/kill")
@allow("operator")
async def kill(visit: Visiting) -> Response:
    pid = visit.field("pid")
    if not (pid.isascii() and pid.isdigit() and len(pid) < 10 and await visit.monitor.minder.agents.kill(int(pid))):
        raise Refused("Nothing was killed: that shard is gone, or no standby is warm yet. Try again in a moment.")
    return visit.done(f"Process {pid} was killed. The standby takes its partitions, and a new standby starts.", PAGE)


async def _lists(visit: Visit) -> view.Lists | None:
    try:
        return await visit.monitor.read(lambda: view.lists(visit.reader))
    except Unavailable:
        return None


def _chosen(visit: Visit) -> Chosen:
    return None if visit.field("all") else [visit.field("id")]
