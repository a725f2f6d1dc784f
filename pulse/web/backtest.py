"""The last backtest: whether probabilities can be trusted, and why."""

from fastapi import Response

from pulse.access.viewers import DEAL_READERS, allow
from pulse.backtest import wording
from pulse.backtest.scoring import in_force, last_backtest
from pulse.web.visits import DealRoute, Visiting, page_routes

routes = page_routes(DealRoute)


@routes.get("/backtest")
@allow(*DEAL_READERS)
def backtest(visit: Visiting) -> Response:
    result = last_backtest(visit.reader.store)
    is_shown = bool(in_force(result, visit.reader.config.rules))
    return visit.render("backtest.html", result=result, is_shown=is_shown, wording=wording)
