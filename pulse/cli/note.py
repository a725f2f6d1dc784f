"""Commands that write one event by hand."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ledger.errors import PulseError
from ledger.times import DAY_US, iso, now_us
from pulse.cli import text
from pulse.cli.look import Persona
from pulse.cli.shared import At, By, DealId, Json, moment, start

if TYPE_CHECKING:
    from pulse.noting import Caveats
    from pulse.reading import Reader

Manager = Annotated[bool, typer.Option("--manager", help="As the manager, whose word also lifts a cap.")]


def record(
    deal: DealId,
    field: Annotated[str, typer.Argument(help="Such as situation.icpFit. `pulse fields` lists them.")],
    value: Annotated[str | None, typer.Argument(help="Text, a date, a number, yes or no.")] = None,
    absent: Annotated[bool, typer.Option("--absent", help="It is known that there is none.")] = False,
    buyer: Annotated[
        str | None, typer.Option(metavar="NAME", help="The buyer who said it. Without this, it is the seller's word.")
    ] = None,
    by: Annotated[str | None, typer.Option(metavar="NAME", help="The seller who says it.")] = None,
    manager: Manager = False,
    quote: Annotated[str | None, typer.Option(metavar="WORDS", help="What was said.")] = None,
    subject: Annotated[str | None, typer.Option(metavar="TEXT", help="Tells two deadlines or figures apart.")] = None,
    persona: Annotated[Persona | None, typer.Option(help="Whose view it is.")] = None,
    confirm: Annotated[
        bool, typer.Option("--confirm", help="Settle a contradiction. With --buyer or --manager, a slip too.")
    ] = False,
    at: At = None,
    as_json: Json = False,
) -> None:
    """Record one piece of evidence, as in: pulse record acme situation.icpFit yes"""
    from pulse import noting

    if buyer and by:
        raise PulseError("Give --buyer or --by, not both: evidence has one speaker.")
    if manager and not by:
        raise PulseError("--manager needs --by NAME, to say which manager.")
    if (value is None) != absent:
        raise PulseError("Give either a value or --absent.")
    claim = noting.Claim(field, value, quote, subject, persona, confirm)
    voice = noting.Voice(by, "manager" if manager else "manual", buyer)
    write_event(deal, at, as_json, lambda reader, _: noting.evidence(reader, deal, claim, voice))


def dispute(
    deal: DealId,
    key: Annotated[str, typer.Argument(help="The evidence's key, which `pulse deal` shows in brackets.")],
    by: By,
    manager: Manager = False,
    reason: Annotated[str | None, typer.Option(metavar="TEXT", help="Why it is wrong.")] = None,
    as_json: Json = False,
) -> None:
    """Take a piece of evidence out of the record. It stays in the ledger."""
    from pulse import noting

    voice = noting.Voice(by, "manager" if manager else "rep")
    write_event(deal, None, as_json, lambda reader, _: noting.dispute(reader, deal, key, reason, voice))


def ack(
    deal: DealId,
    gate: Annotated[str, typer.Argument(help="Such as G3, or the id of an ownership move.")],
    by: By,
    contest: Annotated[bool, typer.Option("--contest", help="Refuse it. The manager hears at once.")] = False,
    note: Annotated[str | None, typer.Option(metavar="TEXT", help="Such as why it is contested.")] = None,
    as_json: Json = False,
) -> None:
    """Answer a handoff."""
    from pulse.noting import handoff_answer

    answer = handoff_answer(gate, by, "contest" if contest else "ack", note)
    write_event(deal, None, as_json, lambda reader, _: answer | {"deal": reader.snapshot(deal)[0]})


def merge(
    deal: DealId,
    into: Annotated[str, typer.Option(metavar="DEAL", help="The deal that survives.")],
    by: Annotated[str | None, typer.Option(metavar="WHO", help="Who says so.")] = None,
    as_json: Json = False,
) -> None:
    """Make a duplicate's id an alias of another deal, which gets its evidence. This cannot be undone."""
    write_event(deal, None, as_json, lambda reader, _: {"type": "merge", "into": reader.snapshot(into)[0], "by": by})


def waive(
    deal: DealId,
    gate: Annotated[str, typer.Argument(help="Such as G2.")],
    clause: Annotated[str, typer.Argument(help="Such as criteria_attested.")],
    by: By,
    reason: Annotated[str, typer.Option(metavar="TEXT", help="Why this deal can do without it.")],
    as_json: Json = False,
) -> None:
    """Let a deal pass a gate without one clause."""
    from pulse.noting import waiver

    write_event(deal, None, as_json, lambda reader, _: waiver(reader, deal, gate, clause, by, reason))


def snooze(
    deal: DealId,
    flag: Annotated[str, typer.Argument(help="Such as competitor.")],
    days: Annotated[int | None, typer.Option(min=0, max=3650, help="0 ends a snooze. Default: the flag's own.")] = None,
    by: Annotated[str | None, typer.Option(metavar="WHO", help="Who says so.")] = None,
    as_json: Json = False,
) -> None:
    """Hide a flag on one deal for a while. A forecast cap stays."""

    def event(reader: "Reader", at_us: int) -> dict[str, Any]:
        own = next((it.shape.snooze_days for it in reader.config.rules.flags if it.shape.id == flag), 0)
        return {
            "type": "snooze",
            "flag": flag,
            "by": by,
            "until": iso(at_us + int((own if days is None else days) * DAY_US)),
        }

    write_event(deal, None, as_json, event)


def _hints(it: "Caveats") -> Iterator[str]:
    if it.is_absent:
        yield f"{it.field} is recorded as absent: there is none."
    if it.needs_buyer:
        yield f"A gate or play needs {it.field} from the buyer. If they said it, add --buyer NAME."
    for cap in it.caps:
        yield f"The {cap} cap is on. Against others' evidence, only the buyer or --manager lifts it."


def write_event(deal: str, at: str | None, as_json: bool, build: Callable[["Reader", int], dict[str, Any]]) -> None:
    from pulse import noting
    from pulse.writing import writing

    with writing(start()) as (reader, destination):
        at_us = moment(at, reader, "--at") or now_us()
        key, loaded, added = written = noting.write(reader, destination, deal, at_us, lambda: build(reader, at_us))
        caveats = None if as_json else noting.caveats(written, reader)
    if as_json:
        text.show_json({"accepted": loaded.accepted, "duplicates": loaded.duplicates, "key": key})
        return
    said = f"{'Recorded' if loaded.accepted else 'Already recorded'} as {key}."
    text.show([said, *noting.gate_news(added), *(_hints(caveats) if caveats else ())])
