"""A rep's own page. It takes no name from the request, so it can show nobody else's coaching."""

from typing import Literal

from fastapi import Response

from actors.board.looking import board_of
from ledger.errors import InvalidInput, NotFound, Problem
from ledger.times import now_us
from pulse.access.viewers import allow
from pulse.coaching import Coach, answer_offer
from pulse.web.deal.rights import rights_on
from pulse.web.visits import DealRoute, Visiting, page_routes

routes = page_routes(DealRoute)
DAYS_AHEAD = 7
_CARDS = 12
_CHECKS = 10
_DEALS = 20


@routes.get("/me")
@allow("rep")
def own(visit: Visiting, view: Literal["week", "calls", "drills", "messages"] = "week") -> Response:
    store, config, name = visit.reader.store, visit.reader.config, visit.viewer.name
    rep = (coach := Coach(visit.reader, now_us())).own(name)
    if view == "calls":
        return visit.render("me/calls.html", view=view, checks=coach.checks(rep, None, _CHECKS)[0]["sections"])
    if view == "messages":
        return visit.render("me/messages.html", view=view, letters=coach.written(rep, _CHECKS)[::-1])
    if view == "drills":
        return visit.render("me/drills.html", view=view, drills=config.rules.drills())
    with board_of(store, config, now_us()) as board:
        deals, asked = board.deals_of(name, _DEALS), board.asked_of(name, _DEALS)
        booked, is_behind = board.booked_of(name, DAYS_AHEAD), board.is_behind
    team = config.policy.team
    return visit.render(
        "me/week.html",
        view=view,
        is_behind=is_behind,
        deals=deals,
        asked=[
            (deal, gate, rights_on(deal, visit.viewer, team))
            for deal in asked.deals
            for gate, ask in deal["asks"].items()
            if not ask["answer"] and team.is_same(ask["receiver"], name)
        ],
        prep=coach.cards_for(name, [(it["next_meeting_us"], it["id"]) for it in booked[:_CARDS]]),
        more_meetings=max(0, len(booked) - _CARDS),
        gaps=coach.plan(rep)[0]["sections"],
    )


@routes.post("/me/offer")
@allow("rep")
def offer(visit: Visiting) -> Response:
    name, choice = visit.viewer.name, visit.field("choice")
    if not Coach(visit.reader, now_us()).own(name).name:
        raise NotFound("No such offer has been made to you.")
    if choice not in ("yes", "no"):
        raise InvalidInput([Problem("Answer yes or no.")])
    answer_offer(visit.reader, visit.sender(), name, visit.field("gap"), choice, now_us())
    return visit.done("Your manager will be asked to help." if choice == "yes" else "Your manager hears nothing of it.")
