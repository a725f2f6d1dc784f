"""Commands for what follows the sale: invoices, readings, and what is waiting."""

from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ledger.errors import NotFound, PulseError, did_you_mean
from ledger.times import from_us, now_us
from pulse.cli import sale_views, text
from pulse.cli.load import DateOrder, SkipInvalid, run_job
from pulse.cli.note import write_event
from pulse.cli.shared import AsOf, At, DealId, Encoding, Json, moment, open_reader

if TYPE_CHECKING:
    from pulse.ingest.job import Job
    from pulse.reading import Reader
    from skills.files.sale_tables import Layout

invoices = typer.Typer(help="Track invoices. `pulse billing` lists what is overdue.", no_args_is_help=True)
Number = Annotated[str, typer.Argument(help="The invoice's number.")]


@invoices.command()
def issue(
    deal: DealId,
    number: Number,
    amount: Annotated[str | None, typer.Option(metavar="SUM", help="Such as 1250.50. Default: the quote's.")] = None,
    currency: Annotated[str | None, typer.Option(metavar="CODE", help="Default: the quote's, or the deal's.")] = None,
    due: Annotated[str | None, typer.Option(metavar="DATE", help="Default: by the quote's payment days.")] = None,
    at: At = None,
    as_json: Json = False,
) -> None:
    """Record an invoice. The same number again corrects it."""

    def event(reader: "Reader", at_us: int) -> dict[str, Any]:
        known = reader.deal(deal, now_us())
        quote, day = known["quote"], from_us(at_us).astimezone(reader.config.rules.basis.zone).date()
        if not amount:
            if not quote or (currency or quote["currency"]).upper() != quote["currency"]:
                raise PulseError("Give --amount: the deal has no quote in that currency to take it from.")
            if any(it["state"] != "void" and it["invoice"] != number for it in known["billing"]["invoices"]):
                raise PulseError("Give --amount: some of the quote has been invoiced already.")
        days = quote["payment_days"] if quote else reader.config.rules.prices.payment_days
        return {
            "type": "invoice",
            "deal": known["id"],
            "invoice": number,
            "state": "issued",
            "amount": amount or quote["total"],
            "currency": currency or (quote or known)["currency"],
            "due": due or (day + timedelta(days=days)).isoformat(),
        }

    write_event(deal, at, as_json, event)


@invoices.command()
def paid(deal: DealId, number: Number, at: At = None, as_json: Json = False) -> None:
    """Record that an invoice has been paid in full."""
    write_event(deal, at, as_json, lambda reader, _: _ending(reader, deal, number, "paid"))


@invoices.command()
def void(deal: DealId, number: Number, at: At = None, as_json: Json = False) -> None:
    """Take an invoice out of the totals."""
    write_event(deal, at, as_json, lambda reader, _: _ending(reader, deal, number, "void"))


@invoices.command("load")
def load_invoices(
    file: Annotated[Path, typer.Argument(help="A table of Deal, Invoice, Amount, Currency, Issued, Due and Paid.")],
    skip_invalid: SkipInvalid = False,
    date_order: DateOrder = None,
    encoding: Encoding = None,
    as_json: Json = False,
) -> None:
    """Load invoices from a table. A row that has changed replaces what it said before."""
    from skills.files.sale_tables import INVOICES

    run_job(lambda job: _read(INVOICES, file, date_order, encoding, job), skip_invalid=skip_invalid, as_json=as_json)


def telemetry(
    file: Annotated[Path, typer.Argument(help="A table of Deal, Metric, Value, Date and perhaps Unit.")],
    backfill: Annotated[bool, typer.Option("--backfill", help="Mark the readings as history.")] = False,
    skip_invalid: SkipInvalid = False,
    date_order: DateOrder = None,
    encoding: Encoding = None,
    as_json: Json = False,
) -> None:
    """Load readings from delivery, which predicates/delivery.json turns into evidence."""
    from ledger.events import to_entry
    from skills.files.sale_tables import READINGS

    def read(job: "Job") -> None:
        _read(READINGS, file, date_order, encoding, job)
        metrics = {to_entry(line.event).data["metric"] for line in job.reading.lines}
        if unread := sorted(metrics - job.reader.config.rules.metrics):
            typer.echo(text.clean(f"No rule in predicates/delivery.json reads: {', '.join(unread)}."), err=True)

    run_job(read, backfill=backfill, skip_invalid=skip_invalid, as_json=as_json)


def billing(as_of: AsOf = None, as_json: Json = False) -> None:
    """List what is unsigned, uninvoiced or overdue, and the invoices' totals."""
    from predicates.sale import totals

    deals = _deals(as_of)
    waiting = [{name: it[name] for name in ("id", "name", "owner")} | it["billing"] for it in deals]
    waiting = [it for it in waiting if it["waiting"]]
    sums = totals([invoice for it in deals for invoice in it["billing"]["invoices"]])
    if as_json:
        text.show_json({"deals": waiting, "totals": sums})
    else:
        text.show(sale_views.billing_listing(waiting, sums))


def delivery(as_of: AsOf = None, as_json: Json = False) -> None:
    """List the customers with readings, results or renewal risks, the most at risk first."""
    found = [
        {name: it[name] for name in ("id", "name", "owner", "team", "opened_lead")} | it["delivery"]
        for it in _deals(as_of)
        if any(it["delivery"].values())
    ]
    found.sort(key=lambda it: -len(it["signals"]))
    if as_json:
        text.show_json(found)
    else:
        text.show(sale_views.delivery_listing(found))


def _deals(as_of: str | None) -> list[dict[str, Any]]:
    reader = open_reader()
    return reader.deals(now_us(), moment(as_of, reader, "--as-of"))


def _ending(reader: "Reader", deal: str, number: str, state: str) -> dict[str, Any]:
    known = reader.deal(deal, now_us())
    if number not in (numbers := [it["invoice"] for it in known["billing"]["invoices"]]):
        hint = did_you_mean(number, numbers) or " Record it first, with `pulse invoices issue`."
        raise NotFound(f"Deal {deal!r} has no invoice {number!r}.{hint}")
    return {"type": "invoice", "deal": known["id"], "invoice": number, "state": state}


def _read(layout: "Layout", file: Path, date_order: DateOrder, encoding: str | None, job: "Job") -> None:
    from pulse.ingest.files import name_of, read_text
    from pulse.ingest.job import Options
    from pulse.ingest.sale_tables import read_sale_table

    job.options = Options(date_order=date_order)
    read_sale_table(layout, read_text(file, encoding), name_of(file), job)
