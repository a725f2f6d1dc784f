"""The pipeline and a deal's story, as lines for a terminal."""

from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

import typer

from ledger.record.money import amount_in
from pulse.cli.sale_views import sale_sections
from pulse.cli.text import clean, count, heading, shorten, table

Deal = dict[str, Any]
_FEW_FACTS = 3
_FEW_DELTAS = 8
_CONCERN = {"raised": "with the rep", "escalated": "escalated", "history": "it stood in imported history"}


def pipeline(deals: list[Deal], closed_too: bool) -> list[str]:
    if not deals:
        return ["There are no deals yet. Load some with `pulse ingest FILE`."]
    shown = sorted(
        (it for it in deals if closed_too or not it["outcome"]),
        key=lambda it: (bool(it["outcome"]), -(it["amount"] or 0)),
    )
    header = ("Deal", "Name", "Amount", "Stage", "Team", "Band", "Plays due", "Next gate needs", "Risks")
    outcomes = Counter(deal["outcome"] for deal in deals)
    summary = (
        f"{count(len(deals), 'deal')}: {outcomes[None]:,} open, {outcomes['won']:,} won, {outcomes['lost']:,} lost."
    )
    notes = [
        summary if len(shown) == len(deals) else f"{summary} --all lists the closed ones.",
        "Percentages are chances of a win, from `pulse backtest`."
        if any(it["forecast"]["calibrated"] for it in shown)
        else "Bands are uncalibrated.",
    ]
    if any(deal["crm_ahead"] for deal in shown):
        notes.append("* The CRM's stage is ahead of the evidence.")
    return [*table(header, map(_row, shown), right=["Amount"]), "", " ".join(notes)]


def _row(deal: Deal) -> tuple[object, ...]:
    gate = deal["next_gate"]
    needs = _blocking(deal["gates"][gate]) if gate else []
    return (
        deal["id"],
        shorten(deal["name"], 28),
        _money(deal),
        deal["outcome"] or deal["stage"] + "*" * deal["crm_ahead"],
        deal["team"],
        deal["forecast"]["band"]
        + (f" {deal['forecast']['probability']:.0%}" if deal["forecast"]["calibrated"] else ""),
        ", ".join(play["name"] for play in deal["due"][-1:]) + _more(deal["due"]),
        f"{gate} {needs[0]}{_more(needs)}" if needs else "",
        ", ".join(deal["risks"]),
    )


def story(deal: Deal, zone: ZoneInfo, full: bool) -> Iterator[str]:
    forecast = deal["forecast"]
    close = deal["close_date"] and f"closes {deal['close_date']}"
    yield heading(f"{deal['name']} ({deal['id']})" if deal["name"] else deal["id"])
    if about := ", ".join(filter(None, [_money(deal), deal["owner"], deal["crm_stage"], close, deal["lost_reason"]])):
        yield clean(about)
    stage = deal["stage"] + (f" ({deal['edge']})" if deal["edge"] else "") + ", behind the CRM's" * deal["crm_ahead"]
    category = f"; the rep says {forecast['category']}" if forecast["category"] else ""
    chance = f"{forecast['probability']:.0%} to win" if forecast["calibrated"] else "uncalibrated"
    yield f"Stage {stage}. Team {deal['team']}. Band {forecast['band']} ({chance}{category})."
    if holder := deal["holder"]:
        yield clean(f"With the {holder['role']}{', ' + holder['person'] if holder['person'] else ''}.")
    if deal["next_meeting"]:
        yield f"Next meeting {_day(deal['next_meeting'], zone)}."
    if deal["envelopes"]:
        yield f"Out for signing: {', '.join(deal['envelopes'].values())}."
    if deal["deleted"]:
        yield "Deleted in the CRM, so it is out of the pipeline."
    if deal["aliases"]:
        yield clean(f"Merged into it: {', '.join(deal['aliases'])}.")
    yield from (clean(f"  Cap: {reason}") for reason in forecast["reasons"].values())
    sections = {
        "Risks": _flags(deal, deal["risks"]),
        "CRM hygiene": _flags(deal, deal["hygiene"]),
        "Snoozed": (f"{flag} until {_day(until, zone)}" for flag, until in deal["snoozed"].items()),
        "Escalations": (f"{name}: {_CONCERN[state]}" for name, state in deal["concerns"].items()),
        "Gates": _gates(deal, zone),
        "Handoffs": _asks(deal, zone),
        **sale_sections(deal),
        "Plays due": (f"{it['id']} {it['name']}: {' '.join(it['missing'].values())}" for it in deal["due"]),
        "To settle with `pulse answer`": (line[2:] for line in question_lines(deal["questions"])),
        "Disputed": (
            f"{it['field'] or 'not yet seen'} [{it['retracts']}] by {_who_and_when(it, zone)}"
            for it in deal["disputes"]
        ),
        "Notes": (f"{it['by']}, {_day(it['at'], zone)}: {it['note']}" for it in deal["notes"]),
        "Changes": _deltas(deal, zone, full),
    }
    for title, lines in sections.items():
        if found := [f"  {clean(line)}" for line in lines]:
            yield from ("", heading(title), *found)
    yield from _known(deal, zone, full)


def question_lines(asked: Iterable[dict[str, Any]]) -> Iterator[str]:
    for it in asked:
        yield f"  {it['ask']} {' | '.join(it['choices'])}  [{it['id']}]"
        if it.get("quote"):
            yield f"    {it['speaker'] + ': ' if it['speaker'] else ''}“{shorten(it['quote'], 200)}”"


def _flags(deal: Deal, flags: list[str]) -> Iterator[str]:
    for flag in flags:
        yield "{flag} ({severity}): {says} Clears: {clears}".format(flag=flag, **deal["flags"][flag])


def _gates(deal: Deal, zone: ZoneInfo) -> Iterator[str]:
    for name, gate in deal["gates"].items():
        if gate["passed"]:
            how = "inherited from the CRM's stage, unattested" if gate["inherited"] else "passed"
            yield f"{name} {how}, {_day(gate['passed_at'], zone)}" + ". Gaps:" * bool(gate["failing"])
        elif name == deal["next_gate"]:
            yield (
                f"{name} is blocked by:" if _blocking(gate) else f"{name} holds, and passes with the deal's next event."
            )
        else:
            continue
        for clause, sentence in gate["missing"].items():
            yield f"  {clause}: " + (f"waived {gate['waived'][clause]}" if clause in gate["waived"] else sentence)


def _asks(deal: Deal, zone: ZoneInfo) -> Iterator[str]:
    for name, ask in deal["asks"].items():
        if ask["answer"]:
            yield f"{name}: {'taken' if ask['answer'] == 'ack' else 'contested'} by {ask['answered_by']}"
            continue
        escalated = f"; escalated to the {ask['escalated_to'][-1]}" if ask["escalated_to"] else ""
        whom = ask["receiver"] or f"the {ask['role']}"
        yield f"{name}: waiting for {whom} since {_day(ask['asked_at'], zone)}{escalated}"


def _deltas(deal: Deal, zone: ZoneInfo, full: bool) -> Iterator[str]:
    """One line for each index and day, with falls apart from rises so that a rise cannot hide one."""
    moves: dict[tuple[str, str, bool], Counter[str]] = {}
    sizes: Counter[tuple[str, str, bool]] = Counter()
    for delta in deal["deltas"]:
        move = (_day(delta["at"], zone), delta["index"], delta["delta"] < 0)
        moves.setdefault(move, Counter()).update(delta["because"])
        sizes[move] += delta["delta"]
    for move in list(moves)[0 if full else -_FEW_DELTAS :]:
        yield f"{move[0]} {move[1]} {sizes[move]:+}: {', '.join(name.partition('.')[2] for name in moves[move])}"


def _known(deal: Deal, zone: ZoneInfo, full: bool) -> Iterator[str]:
    for namespace, values in deal["record"].items():
        index = next((value for name, value in values.items() if name.endswith(("Index", "QualityScore"))), None)
        scores = [] if index is None else [f"index {index}"]
        scores += [f"confidence {values['confidence']:.2f}"] if values.get("confidence") else []
        decayed = namespace in deal["decayed"]
        lines = [
            line
            for name, field in deal["fields"].items()
            if name.startswith(f"{namespace}.") and field["status"] != "unknown"
            for line in _field(name.partition(".")[2], field, zone, full)
        ]
        yield from ("", heading(namespace) + "  " + ", ".join([*scores, *["decayed"] * decayed]))
        yield from (typer.style(f"  {clean(line)}", dim=decayed) for line in lines or ["unknown"])


def _field(name: str, field: dict[str, Any], zone: ZoneInfo, full: bool) -> Iterator[str]:
    facts = field["facts"] or [{"value": None, "said": [], "conviction": 0}]
    for fact in facts[0 if full else -_FEW_FACTS :]:
        value = (
            {None: "absent", True: "yes"}.get(fact["value"])
            if fact["value"] is None or fact["value"] is True
            else fact["value"]
        )
        yield f"{name}: {value if full else shorten(value, 150)}" + " (unattested)" * (field["attestation"] == "none")
        for said in fact["said"][0 if full else -1 :]:
            quote = said.get("quote", "")
            words = f' "{quote if full else shorten(quote, 110)}"' if quote and quote not in str(value) else ""
            times = f", said {fact['conviction']} times" * (fact["conviction"] > 1 and not full)
            yield f"    {_who_and_when(said, zone)}{times}{words} [{said['key']}]"
    if len(facts) > _FEW_FACTS and not full:
        yield f"{name}: {len(facts) - _FEW_FACTS} more with --full"
    yield from (f"{name}: [{it['now']}] contradicts [{it['was']}]" for it in field["contradictions"])


def _who_and_when(said: dict[str, Any], zone: ZoneInfo) -> str:
    return f"{said.get('speaker', said['source'])}, {_day(said['at'], zone)}"


def _blocking(gate: dict[str, Any]) -> list[str]:
    return [clause for clause in gate["failing"] if clause not in gate["waived"]]


def _more(items: list[Any]) -> str:
    return f" +{len(items) - 1}" if len(items) > 1 else ""


def _money(deal: Deal) -> str:
    return "" if deal["amount"] is None else amount_in(deal["amount"], deal["currency"])


def _day(at: str, zone: ZoneInfo) -> str:
    return datetime.fromisoformat(at).astimezone(zone).date().isoformat()
