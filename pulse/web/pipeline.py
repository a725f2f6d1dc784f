"""The Pipeline page."""

from collections import Counter, defaultdict
from typing import Annotated, Any

import orjson
from fastapi import Depends, Response

from actors.board import flow
from actors.board.looking import board_of
from ledger.board.paging import MATCHES_TOTALLED
from ledger.board.queries import Total
from ledger.record.params import STAGES
from ledger.times import now_us
from predicates.standing import BANDS
from pulse.access.viewers import DEAL_READERS, allow
from pulse.backtest.scoring import probabilities
from pulse.web.pipeline_choices import Choices, descends
from pulse.web.visits import DealRoute, Visiting, page_routes

routes = page_routes(DealRoute)
_COLOURS = {"won": "good", "commit": "series-2", "best_case": "series-1", "lost": "bad", "new": "series-4"}


@routes.get("/pipeline")
@allow(*DEAL_READERS)
def pipeline(visit: Visiting, chosen: Annotated[Choices, Depends()]) -> Response:
    config = visit.reader.config
    with board_of(visit.reader.store, config, now_us()) as board:
        selection = chosen.selection(board)
        page = board.page(selection, chosen.sort, chosen.is_descending, chosen.place())
        moves = flow.moves(board, selection.owners)
        broken, reps = board.broken(), board.reps()
    deals = [it | {"spiced": board.spiced(it), "rep": board.owners.get(it["owner"], it["owner"])} for it in page.deals]
    return visit.render(
        "pipeline.html",
        chosen=chosen,
        chances=probabilities(
            visit.reader.store, config.rules, (it["id"] for it in page.deals if not it["outcome"]), now_us()
        ),
        deals=deals,
        has_evidence=any(
            state not in ("unknown", "unattested") for it in page.deals for state, _ in board.spiced(it).values()
        ),
        following=page.following and orjson.dumps(page.following).decode(),
        totals=None if page.totals is None else _by_currency(page.totals),
        totalled=MATCHES_TOTALLED,
        moves=moves,
        figure=_figure(moves),
        since=board.outlook.then_us + 1,
        is_behind=board.is_behind,
        broken=broken,
        flags={it.shape.id: it.shape for it in config.rules.flags},
        shows=chosen.shows(board),
        managers=board.managers,
        reps=reps,
        bands=BANDS[-2::-1],
        stages=STAGES,
        descends=descends,
        label=flow.label,
    )


def _by_currency(totals: dict[tuple[str, int, str], Total]) -> dict[str, dict[str, Total]]:
    """The one with the most deals comes first."""
    found: dict[str, dict[str, Total]] = defaultdict(lambda: defaultdict(Total))
    for (state, band, currency), total in totals.items():
        for part in ("all", BANDS[band] if state == "open" else state):
            found[currency][part] = found[currency][part].plus(total)
    return dict(sorted(found.items(), key=lambda pair: (-pair[1]["all"].deals, pair[0])))


def _figure(moves: list[flow.Move]) -> dict[str, Any]:
    """Widths count deals, since amounts of different currencies do not add up."""
    sizes: Counter[tuple[int, str]] = Counter()
    for it in moves:
        sizes.update({(0, it.was): it.deals, (1, it.now): it.deals})
    nodes = sorted(sizes, key=lambda it: (it[0], flow.STANDINGS.index(it[1])))
    whole, above, middles = sum(it.deals for it in moves), [0.0, 0.0], []
    gaps = max(Counter(side for side, _ in nodes).values(), default=1) - 1
    for side, standing in nodes:  # Left to itself, plotly would not keep the bands in order.
        height = sizes[side, standing] / whole * (1 - 0.06 * gaps)
        middles.append(above[side] + height / 2)
        above[side] += height + 0.06
    node = {
        "label": [f"{flow.label(it)}  {sizes[side, it]:,}" for side, it in nodes],
        "color": [f"var(--{_COLOURS.get(it, 'series-6')})" for _, it in nodes],
        "x": [0.999 if side else 0.001 for side, _ in nodes],
        "y": middles,
        "pad": 15,
        "thickness": 12,
        "hoverinfo": "none",
    }
    link = {
        "source": [nodes.index((0, it.was)) for it in moves],
        "target": [nodes.index((1, it.now)) for it in moves],
        "value": [it.deals for it in moves],
        "customdata": [f"{flow.label(it.was)} to {flow.label(it.now).lower()}: {it.deals:,}" for it in moves],
        "hovertemplate": "%{customdata}<extra></extra>",
    }
    return {"data": [{"type": "sankey", "arrangement": "fixed", "node": node, "link": link}], "layout": {}}
