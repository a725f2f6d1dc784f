"""The forecast, in a terminal."""

from collections.abc import Iterator
from typing import Annotated, Any

import typer

from ledger.errors import PulseError
from ledger.times import now_us
from pulse.cli import text
from pulse.cli.shared import Json, open_reader

_COLUMNS = {
    "quota": "Quota", "won": "Won", "commit": "Commit", "rep_commit": "Rep's commit", "best_case": "Best case",
    "rep_best_case": "Rep's best case", "pipeline": "Pipeline", "gap": "Gap", "pushed_out": "Pushed out",
}  # fmt: skip


def forecast(
    period: Annotated[
        str | None, typer.Option(metavar="NAME", help="Such as FY2027-Q1, FY2027 or 2027-03. Otherwise this quarter.")
    ] = None,
    manager: Annotated[str | None, typer.Option(metavar="NAME", help="Only this manager's team.")] = None,
    rep: Annotated[str | None, typer.Option(metavar="NAME", help="Only this rep's deals.")] = None,
    as_digest: Annotated[bool, typer.Option("--digest", help="As the weekly digest would put it now.")] = False,
    as_json: Json = False,
) -> None:
    """Show quota, won, commit, best case and the gap, by manager and rep."""
    from actors.board.exact import exact_board
    from actors.forecast.digest import digest
    from actors.forecast.report import exact_forecast, period_of
    from skills.deliver.letter import plain_lines

    reader, at_us = open_reader(), now_us()
    chosen = period_of(reader.config, period, at_us)
    found: Any
    if as_digest and rep:
        raise PulseError("A digest is for a team. Give --manager in place of --rep.")
    if as_digest:
        with exact_board(reader.store, reader.config, at_us) as board:
            found = digest(board, chosen, manager)
    else:
        found = exact_forecast(reader.store, reader.config, at_us, chosen, manager, rep)
    if as_json:
        text.show_json(found)
    else:
        text.show(map(text.clean, plain_lines(found)) if as_digest else _lines(found))


def _lines(report: dict[str, Any]) -> Iterator[str]:
    from actors.forecast.digest import left_out, why_listed
    from ledger.record.money import amount_in

    def cells(whose: str, line: dict[str, Any]) -> list[str]:
        return [whose, *("" if line[it] is None else f"{line[it]:,.0f}" for it in _COLUMNS)]

    yield text.heading("{name}, {from} to {to}".format_map(report["period"]))
    for total in report["currencies"]:
        rows = []
        for team in total["teams"]:
            rows += [cells(f"{team['manager']}'s team", team)] * bool(team["manager"])
            rows += [cells("  " * bool(team["manager"]) + (it["rep"] or "No owner"), it) for it in team["reps"]]
        header = (total["currency"] or "No currency", *_COLUMNS.values())
        yield from ("", *text.table(header, [*rows, cells("In all", total)], right=header[1:]))
    if not report["currencies"]:
        yield "No deal is due to close in this period."
    for name, title in (("rep_ahead", "Where the rep is ahead of Pulse"), ("pushed_out", "Pushed out")):
        if listed := report[name]["largest"]:
            yield from ("", text.heading(f"{title}: {text.count(report[name]['deals'], 'deal')}"))
        for it in listed:
            amount = "" if it["amount"] is None else f", {amount_in(it['amount'], it['currency'])}"
            yield text.clean(f"  {it['name'] or it['id']}{amount}: {why_listed(it, name == 'pushed_out')}")
    yield from ("", "The gap is the quota less won and commit. Best case is without commit. Bands are uncalibrated.")
    yield from left_out(report)
