"""The principal's pages on rotations and on cost."""

from collections import defaultdict
from datetime import timedelta
from typing import Any

from fastapi import Response

from actors.ring.steward import ROLE, log
from ledger.times import DAY_US, day_of, now_us
from pulse.access.viewers import allow
from pulse.asking import ask, run_skill
from pulse.ring import steward
from pulse.web.filters import plain
from pulse.web.visits import Visiting, page_routes

COST_DAYS = 14
_BAR_MS = 0.7 * DAY_US / 1_000
routes = page_routes()


@routes.get("/ring/rotations")
@allow("principal")
def rotations(visit: Visiting) -> Response:
    return visit.render("ring/rotations.html", steps=log.STEPS, **steward.rotations(visit.reader))


@routes.post("/ring/rotations")
@allow("principal")
def rotate(visit: Visiting) -> Response:
    ask(visit.sender(), log.REQUEST, {"role": visit.field("role")})
    return visit.done("The rotation has begun.")


@routes.post("/ring/rotations/clear")
@allow("principal")
def clear(visit: Visiting) -> Response:
    run_skill(visit.reader, visit.sender(), ROLE, "correct", {"role": visit.field("role")})
    return visit.done("Its counts start again from zero.")


@routes.post("/ring/rotations/phase")
@allow("principal")
def phase(visit: Visiting) -> Response:
    if "ack" not in visit.form:
        ask(visit.sender(), log.PHASE_PROPOSED, {"to": visit.field("to")})
        return visit.done("Proposed. Nothing happens until you agree to it here.")
    ask(visit.sender(), log.PHASE_ACKED, {"to": visit.field("to"), "ack": visit.field("ack")})
    return visit.done("The agents are being rotated, one after another.")


@routes.get("/ring/cost")
@allow("principal")
def cost(visit: Visiting) -> Response:
    by_role: dict[str, list[dict[str, Any]]] = defaultdict(list)
    for it in steward.cost(visit.reader, COST_DAYS, now_us()):
        by_role[it["role"]].append(it)
    bars = [
        {
            "type": "bar",
            "width": _BAR_MS,
            "name": plain(role),
            "x": [it["day"] for it in its],
            "y": [it["usd"] for it in its],
        }
        for role, its in by_role.items()
        if any(it["usd"] for it in its)
    ]
    today = day_of(now_us(), visit.reader.config.zone_of(ROLE))
    days = {
        "type": "date",
        "tickformat": "%-d %b",
        "range": [f"{today - timedelta(COST_DAYS)} 12:00", f"{today} 12:00"],
    }
    layout = {"barmode": "stack", "showlegend": True, "xaxis": days, "yaxis": {"tickformat": "$,.2f"}}
    agents = [
        {"role": role, **{name: sum(it[name] for it in by_role[role]) for name in ("usd", "tokens")}}
        for role in visit.reader.config.ring_roles
    ]
    figure = {"data": bars, "layout": layout}
    return visit.render("ring/cost.html", days=COST_DAYS, agents=agents, figure=figure if bars else None)
