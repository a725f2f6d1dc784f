"""Commands for quotes and the deal desk."""

import re
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ledger.errors import PulseError
from ledger.times import now_us
from pulse.cli import text
from pulse.cli.note import write_event
from pulse.cli.sale_views import quote_lines
from pulse.cli.shared import At, DealId, Json, open_reader
from pulse.cli.taps import Who

if TYPE_CHECKING:
    from pulse.reading import Reader

_LINE = re.compile(r"([^=@]+)(?:=(\d+(?:\.\d+)?))?(?:@(\d+(?:\.\d+)?)%?)?")


def quote(
    deal: DealId,
    lines: Annotated[
        list[str] | None, typer.Argument(metavar="[PRODUCT=QUANTITY@DISCOUNT]...", help="Such as seats=40@10% setup.")
    ] = None,
    discount: Annotated[str, typer.Option(metavar="PERCENT", help="For lines that name none.")] = "0",
    term: Annotated[int | None, typer.Option(metavar="MONTHS", help="Default: the price list's.")] = None,
    payment_days: Annotated[int | None, typer.Option(metavar="DAYS", help="Default: the price list's.")] = None,
    currency: Annotated[str | None, typer.Option(metavar="CODE", help="Default: the deal's, or the list's.")] = None,
    by: Who = None,
    at: At = None,
    as_json: Json = False,
) -> None:
    """Quote from prices.yaml, in place of the deal's last quote. With no lines, show that one."""

    def event(reader: "Reader", _: int) -> dict[str, Any]:
        prices, known = reader.config.rules.prices, reader.deal(deal, now_us())
        code = (currency or known["currency"] or prices.currency or "").upper()
        quoted = []
        for line in lines or ():
            if not (parts := _LINE.fullmatch(line)):
                raise PulseError(f"{line!r} is not a line of a quote. Write it as seats=1200 or seats=2.5@10%.")
            figures = {"quantity": parts[2] or "1", "discount": parts[3] or discount.removesuffix("%")}
            quoted.append(prices.line(parts[1], code) | figures)
        return {
            "type": "quote",
            "deal": known["id"],
            "currency": code,
            "lines": quoted,
            "term_months": prices.term_months if term is None else term,
            "payment_days": prices.payment_days if payment_days is None else payment_days,
            "by": by or known["owner"],
        }

    if lines:
        write_event(deal, at, as_json, event)
        if as_json:
            return
    elif discount != "0" or currency or by or at or (term, payment_days) != (None, None):
        raise PulseError("A new quote replaces the last one whole, so give its lines too, as in seats=40.")
    found = open_reader().deal(deal, now_us())["quote"]
    if as_json:
        text.show_json(found)
    else:
        text.show(quote_lines(found) if found else ["It has no quote yet."])
