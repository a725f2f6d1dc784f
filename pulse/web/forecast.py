"""The Forecast page, and its route in the API."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response

from actors.board.looking import board_of
from actors.fiscal import SPANS, month_of
from actors.forecast.report import exact_forecast, forecast, period_of
from ledger.board.queries import Selection
from ledger.times import day_of, now_us
from pulse.access.viewers import DEAL_READERS, Forbidden, Viewer, allow
from pulse.json_answers import json_answer
from pulse.reading import Reader
from pulse.web.visits import DealRoute, Visiting, page_routes

routes = page_routes(DealRoute)
_BARS = (("won", "Won", "good"), ("commit", "Commit", "series-2"), ("best_case", "Best case", "series-1"))
_CHARTED = 12


@routes.get("/forecast")
@allow(*DEAL_READERS)
def forecast_page(
    visit: Visiting, period: str = "", manager: str | None = None, rep: str = "", currency: str = ""
) -> Response:
    """Where there are several teams, a manager starts with their own. An empty `manager` is all of them."""
    config, at_us = visit.reader.config, now_us()
    year, chosen = config.settings.fiscal_year, period_of(config, period, at_us)
    with board_of(visit.reader.store, config, at_us) as board:
        if manager is None and not rep and visit.viewer.role == "manager" and len(board.managers) > 1:
            manager = visit.viewer.name
        report = forecast(board, chosen, manager or None, _whose(visit.viewer, visit.reader, manager, rep))
        reps, open_deals = board.reps(), {it: total.deals for (it,), total in board.totals(Selection()).items()}
    # In the order of the Pipeline page, but for a currency that has no quota.
    every = sorted(report["currencies"], key=lambda it: (it["quota"] is None, -open_deals.get(it["currency"] or "", 0)))
    total = next((it for it in every if (it["currency"] or "none") == currency), every[0] if every else None)
    this_month = month_of(str(day_of(at_us, config.rules.basis.zone)))
    month = this_month if this_month in chosen.months else chosen.first
    return visit.render(
        "forecast.html",
        report=report,
        every=every,
        total=total,
        manager=manager or "",
        is_behind=board.is_behind,
        earlier=year.name(chosen.shifted(-1)),
        later=year.name(chosen.shifted(1)),
        spans={name: year.name(year.around(month, span)) for name, span in SPANS.items()},
        managers=board.managers,
        reps=reps,
        titled={year.name(it): year.title(it) for it in map(chosen.shifted, (-1, 0, 1))}.get,
        figure=total and _figure(total),
    )


def forecast_routes(reader: Reader) -> APIRouter:
    api = APIRouter(prefix="/v1")

    @api.get("/forecast", summary="A period's forecast, as `pulse forecast --json`")
    @allow(*DEAL_READERS)
    def report(
        request: Request,
        period: Annotated[str | None, Query(description="FY2027-Q1, FY2027 or 2027-03")] = None,
        manager: str | None = None,
        rep: str | None = None,
    ) -> Response:
        config, at_us, whose = reader.config, now_us(), _whose(request.user, reader, manager, rep)
        return json_answer(
            exact_forecast(reader.store, config, at_us, period_of(config, period, at_us), manager, whose)
        )

    return api


def _whose(viewer: Viewer, reader: Reader, manager: str | None, rep: str | None) -> str | None:
    """A quota is between a rep and those above them."""
    if viewer.role != "rep":
        return rep or None
    if manager or (rep and not reader.config.policy.team.is_same(rep, viewer.name)):
        raise Forbidden("A rep can see only their own forecast.")
    return viewer.name


def _figure(total: dict[str, Any]) -> dict[str, Any] | None:
    """A bar for each team or, within one team, for each rep."""
    teams = total["teams"]
    lines = {f"{it['manager']}’s team": it for it in teams}
    if len(teams) == 1:
        lines = {it["rep"] or "No owner": it for it in teams[0]["reps"]}
    if not 1 < len(lines) <= _CHARTED:
        return None
    shared = {"y": list(lines), "hovertemplate": "%{fullData.name}: %{x:,.0f}<extra></extra>"}
    bar, tick = (
        {"type": "bar", "orientation": "h"},
        {"symbol": "line-ns", "size": 13, "line": {"width": 3, "color": "var(--text)"}},
    )
    data = [
        shared
        | bar
        | {"name": label, "x": [it[name] for it in lines.values()], "marker": {"color": f"var(--{colour})"}}
        for name, label, colour in _BARS
    ]
    if total["quota"] is not None:
        data.append(
            shared | {"name": "Quota", "x": [it["quota"] for it in lines.values()], "mode": "markers", "marker": tick}
        )
    axes = {"yaxis": {"autorange": "reversed", "showgrid": False, "type": "category"}, "xaxis": {"showgrid": True}}
    return {"data": data, "layout": {"barmode": "stack", "bargap": 0.45, "legend": {"traceorder": "normal"}, **axes}}
