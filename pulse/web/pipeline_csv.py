"""Every deal that the Pipeline page's filters let through, for a spreadsheet."""

import csv
import io
import unicodedata
from collections.abc import Iterator
from decimal import Decimal
from typing import Annotated, Any

from fastapi import Depends, Response

from actors.board.exact import exact_board
from actors.board.flow import label
from actors.board.looking import Board
from ledger.record.money import plain as plain_number
from ledger.record.schema import SPICED
from ledger.times import day_of, now_us
from pulse.access.viewers import DEAL_READERS, allow
from pulse.web.filters import plain, without_commands
from pulse.web.pipeline_choices import Choices
from pulse.web.visits import DealRoute, Visiting, page_routes

routes = page_routes(DealRoute)
_DEALS_AT_ONCE = 5_000
_HEADER = (
    "Id", "Name", "Company", "Owner", "Amount", "Currency", "Close date", "Status", "Stage", "CRM stage", "Band",
    "Rep's category", "Caps", "Risks", "Last week", *(f"{plain(it)}{part}" for it in SPICED for part in ("", " index")),
)  # fmt: skip


@routes.get("/pipeline.csv")
@allow(*DEAL_READERS)
def export(visit: Visiting, chosen: Annotated[Choices, Depends()]) -> Response:
    config, at_us, text = visit.reader.config, now_us(), io.StringIO()
    # Quoted, so that no part of a cell is read as the next one where a semicolon is the separator.
    table = csv.writer(text, quoting=csv.QUOTE_ALL)
    table.writerow(_HEADER)
    with exact_board(visit.reader.store, config, at_us) as board:
        table.writerows(map(as_text, _cells(board, deal)) for deal in _deals(board, chosen))
    saving = {"Content-Disposition": f'attachment; filename="pipeline-{day_of(at_us, config.rules.basis.zone)}.csv"'}
    return Response(text.getvalue().encode("utf-8-sig"), headers=saving, media_type="text/csv; charset=utf-8")


def as_text(cell: object) -> str:
    """A spreadsheet would run a cell that starts with one of these, in any width and after any blanks."""
    text = "" if cell is None else str(cell)
    is_formula = unicodedata.normalize("NFKC", text.lstrip()[:1]).startswith(("=", "+", "-", "@"))
    return f"'{text}" if is_formula or text.startswith(("\t", "\r", "\n")) else text


def _deals(board: Board, chosen: Choices) -> Iterator[dict[str, Any]]:
    selection, after = chosen.selection(board), None
    while True:
        page = board.page(selection, chosen.sort, chosen.is_descending, after, _DEALS_AT_ONCE)
        yield from page.deals
        if not (after := page.following):
            return


def _cells(board: Board, deal: dict[str, Any]) -> Iterator[object]:
    yield from (deal[it] for it in ("id", "name", "company", "owner"))
    yield None if deal["amount"] is None else plain_number(Decimal(str(deal["amount"])))
    yield from (deal["currency"], deal["close_date"], label(deal["outcome"] or "open"), label(deal["stage"]))
    yield from (deal["crm_stage"], label(deal["band"]), deal["category"] and label(deal["category"]))
    yield without_commands(" ".join(deal["caps"].values()))
    yield from (", ".join(map(plain, deal["risks"])), label(deal["was"]))
    yield from (part for state, index in board.spiced(deal).values() for part in (label(state), index))
