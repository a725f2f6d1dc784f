"""Each manager's forecast as a letter. It holds deals and amounts, and nothing of any rep's coaching."""

from collections.abc import Iterator
from typing import Any

import orjson

from actors.announce import key_of
from actors.batches import Batch
from actors.board import flow
from actors.board.exact import exact_board
from actors.board.looking import Board
from actors.fiscal import Period
from actors.forecast.report import forecast, period_of
from actors.keeper import Keeper
from actors.people import pseudonym
from ledger.events import RESERVED, WORKSPACE_STREAM, make_event
from ledger.record.money import amount_in
from ledger.times import day_of
from roles.brief import RECORDS
from skills.deliver.letter import Letter, Section

DIGEST, SKILL = "forecast_digest", "write_forecast"
_WHY_LEFT_OUT = {
    "undated": "open with no close date",
    "won_undated": "won with no close date",
    "earlier": "open and due in an earlier period",
    "underived": "with no record",
}


def write_forecast(keeper: Keeper) -> None:
    """One for each manager or, where there is none, for the MD. A second run for the same firing adds nothing."""
    keeper.require("read", RECORDS)
    config, now_us, events = keeper.config, keeper.handle.clock_us(), []
    managers = [it for it in config.settings.people if it.role == "manager"]
    if not (readers := managers or [it for it in config.settings.people if it.role == "md"]):
        return
    firings = keeper.store.latest(WORKSPACE_STREAM, "trigger_fired")
    fired_us = max((it.at_us for it in firings if it.body and orjson.loads(it.body)["skill"] == SKILL), default=now_us)
    period = period_of(config, None, now_us)
    with exact_board(keeper.store, config, now_us) as board:
        for person in readers:
            letter = digest(board, period, person.name if managers else None) | {"person": person.name}
            key = RESERVED + key_of(day_of(fired_us, config.rules.basis.zone), pseudonym(person.name))
            events.append(make_event(DIGEST, key, now_us, {**letter, "source": f"{RESERVED}{DIGEST}"}))
    keeper.write(Batch(events, keeper.handle.role, first_wins=True))


def digest(board: Board, period: Period, manager: str | None) -> Letter:
    report, owners = forecast(board, period, manager), board.spellings(board.chosen(manager, None))
    since = day_of(board.outlook.then_us + 1, board.config.rules.basis.zone)
    parts = {
        **{it["currency"] or "With no currency": list(_figures(it)) for it in report["currencies"]},
        f"Since {since:%A} {since.day} {since:%B}": [
            f"{flow.label(it.was)} to {flow.label(it.now).lower()}: {it.deals:,} "
            f"({', '.join(amount_in(total.amount, currency) for currency, total in it.totals.items())})"
            for it in flow.moves(board, owners)
        ],
        "Where the rep is ahead of Pulse": list(_deals(report["rep_ahead"], is_pushed=False)),
        "Pushed out": list(_deals(report["pushed_out"], is_pushed=True)),
    }
    sections = [Section(heading=heading, lines=lines) for heading, lines in parts.items() if lines]
    notes = [] if report["currencies"] else ["No deal is due to close in this period."]
    notes += left_out(report)
    notes.append("Bands are ordinal and uncalibrated. Best case is without commit.")
    if url := board.config.settings.public_url:
        notes.append(f"{url.rstrip('/')}/forecast")
    title = f"Forecast for {report['period']['name']}" + (f": {manager}’s team" if manager else "")
    return {"person": manager or "", "title": title, "sections": [*sections, Section(heading="", lines=notes)]}


def _figures(total: dict[str, Any]) -> Iterator[str]:
    lines = [("In all", total), *((it["rep"] or "No owner", it) for team in total["teams"] for it in team["reps"])]
    for whose, line in lines:
        said = {name: amount_in(abs(it), None) for name, it in line.items() if isinstance(it, int | float)}
        words = (
            f"won {said['won']}, commit {said['commit']} (rep says {said['rep_commit']}), best case {said['best_case']}"
        )
        if line["quota"] is not None:
            words += f"; {said['gap']} {'short of' if line['gap'] > 0 else 'over'} a quota of {said['quota']}"
        yield f"{whose}: {words}"


def _deals(listed: dict[str, Any], is_pushed: bool) -> Iterator[str]:
    for it in listed["largest"]:
        about = filter(None, ("" if it["amount"] is None else amount_in(it["amount"], it["currency"]), it["owner"]))
        yield f"{', '.join([it['name'] or it['id'], *about])}: {why_listed(it, is_pushed)}"
    if more := listed["deals"] - len(listed["largest"]):
        yield f"And {more:,} more."


def left_out(report: dict[str, Any]) -> Iterator[str]:
    if said := [f"{many:,} {_WHY_LEFT_OUT[name]}" for name, many in report["left_out"].items() if many]:
        yield f"Deals left out: {', '.join(said)}."


def why_listed(deal: dict[str, Any], is_pushed: bool) -> str:
    if is_pushed:
        return f"moved from {deal['was_to_close']} to {deal['close_date']}" + " this week" * bool(
            deal["pushed_this_week"]
        )
    said, band = (flow.label(deal[name]).lower() for name in ("category", "band"))
    return " ".join([f"the rep says {said}, and Pulse {band}.", *deal["caps"].values()])
