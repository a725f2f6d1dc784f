"""A manager's queue, and the totals that are all a manager sees of coaching."""

import threading
from typing import Any, Literal

from fastapi import Response

from actors.alerts import CONCERNS
from actors.board import tags
from actors.board.looking import board_of
from actors.coaching.cards import TECHNIQUES
from ledger.board.queries import Page
from ledger.errors import InvalidInput, Problem
from ledger.times import now_us
from pulse.access.viewers import MANAGERS, allow
from pulse.coaching import Coach
from pulse.web.deal.rights import rights_on
from pulse.web.visits import DealRoute, Visit, Visiting, page_routes

routes = page_routes(DealRoute)
TOTALS_KEPT_US = 600_000_000
_DEALS_A_PAGE = 25
_totalling = threading.Lock()


@routes.get("/escalations")
@allow(*MANAGERS, "operator")
def queue(
    visit: Visiting,
    view: Literal["escalated", "asked"] = "escalated",
    whose: Literal["team", "all"] = "team",
    amount: float = 0,
    after: str = "",
) -> Response:
    """`amount` and `after` are those of the last deal on the page before."""
    if "\0" in after:
        raise InvalidInput([Problem("this is not a deal's id. Leave it out to start from the top.", field="after")])
    config, viewer = visit.reader.config, visit.viewer
    manager = viewer.name if viewer.role == "manager" and whose == "team" else None
    with board_of(visit.reader.store, config, now_us()) as board:
        pages = {
            name: board.waiting(manager, tag, _DEALS_A_PAGE, (amount, after) if after and name == view else None)
            for name, tag in (("escalated", tags.ESCALATED), ("asked", tags.ASKED))
        }
    return visit.render(
        "escalations/queue.html",
        view=view,
        whose=whose,
        is_behind=board.is_behind,
        counts={name: _count(page) for name, page in pages.items()},
        deals=[(deal, rights_on(deal, viewer, config.policy.team)) for deal in pages[view].deals],
        following=pages[view].following,
        concerns=CONCERNS,
    )


@routes.get("/escalations/team")
@allow(*MANAGERS)
def team(visit: Visiting) -> Response:
    at_us, totals = _totals(visit)
    fewest = visit.reader.config.rules.playbook.reps_in_a_total
    return visit.render("escalations/team.html", totals=totals, at_us=at_us, fewest=fewest, techniques=TECHNIQUES)


def _totals(visit: Visit) -> tuple[int, dict[str, Any]]:
    """They take a pass over every scored call and move only by batches, so they are kept for a while."""
    state, digest = visit.request.app.state, visit.reader.config.digest
    with _totalling:
        under, at_us, totals = getattr(state, "team_totals", ("", 0, {}))
        if under != digest or now_us() - at_us > TOTALS_KEPT_US:
            at_us, totals = now_us(), Coach(visit.reader, now_us()).team()
            state.team_totals = digest, at_us, totals
    return at_us, totals


def _count(page: Page) -> int:
    return sum(it.deals for it in (page.totals or {}).values())
