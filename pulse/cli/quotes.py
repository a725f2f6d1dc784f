"""Commands for quotes and the deal desk."""

import re
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ledger.errors import PulseError
from ledger.times import now_us
from pulse.cli import text
from pulse.cli.note import write_event
from pulse.cli.sale_views import desk_lines, desk_listing, quote_lines
from pulse.cli.shared import AsOf, At, By, DealId, Json, moment, open_reader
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
    found = open_reader().deal(deal, now_us())
    if as_json:
        text.show_json(found["quote"] and found["quote"] | {"desk": found["desk"]})
    elif found["quote"]:
        text.show([*quote_lines(found["quote"]), *map(text.clean, desk_lines(found["desk"]))])
    else:
        text.show(["It has no quote yet."])


def desk(as_of: AsOf = None, as_json: Json = False) -> None:
    """List the quotes that fail a deal-desk check, until their deals are lost or invoiced."""
    reader = open_reader()
    found = [
        {name: it[name] for name in ("id", "name", "owner")} | it["desk"]
        for it in reader.deals(now_us(), moment(as_of, reader, "--as-of"))
        if it["desk"] and it["desk"]["failing"] and it["outcome"] != "lost" and not it["billing"]["totals"]
    ]
    if as_json:
        text.show_json(found)
    else:
        text.show(desk_listing(found))


def approve(
    deal: DealId,
    by: By,
    reason: Annotated[str, typer.Option(metavar="TEXT", help="Why this quote may be an exception.")],
    checks: Annotated[list[str] | None, typer.Argument(metavar="[CHECK]...", help="Default: all that fail.")] = None,
    quote_id: Annotated[str | None, typer.Option("--quote", metavar="ID", help="Refuse if it has changed.")] = None,
    as_json: Json = False,
) -> None:
    """Allow an exception to the deal desk's checks. It lasts until the quote changes."""

    def event(reader: "Reader", _: int) -> dict[str, Any]:
        known = reader.deal(deal, now_us())
        if not (verdict := known["desk"]):
            raise PulseError(f"Deal {deal!r} has no quote to approve. Make one with `pulse quote`.")
        if not (failing := list(verdict["failing"])) or not {*(checks or ())} <= {*failing}:
            raise PulseError(f"The checks that wait for approval on this quote are: {', '.join(failing) or 'none'}.")
        said = {"quote_id": quote_id or verdict["quote_id"], "checks": checks or failing, "by": by, "reason": reason}
        return {"type": "approval", "deal": known["id"], **said}

    write_event(deal, None, as_json, event)
