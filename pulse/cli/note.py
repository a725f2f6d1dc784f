"""Commands that write one event by hand."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from hashlib import sha256
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ledger.errors import NotFound, PulseError, did_you_mean
from ledger.times import DAY_US, iso, now_us
from pulse.cli import text
from pulse.cli.look import Persona
from pulse.cli.shared import At, By, DealId, Json, moment, start

if TYPE_CHECKING:
    from ledger.events import Entry
    from pulse.reading import Reader

Manager = Annotated[bool, typer.Option("--manager", help="As the manager, whose word also lifts a cap.")]
_YES_NO = {"yes": True, "true": True, "no": False, "false": False}
_SAYS_NOTHING = ("yes", "true", "unknown", "n/a", "tbd", "?")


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
    if buyer and by:
        raise PulseError("Give --buyer or --by, not both: evidence has one speaker.")
    if manager and not by:
        raise PulseError("--manager needs --by NAME, to say which manager.")
    if (value is None) != absent:
        raise PulseError("Give either a value or --absent.")
    said = {"speaker": buyer or by, "side": "buyer" if buyer else "seller", "quote": quote, "persona": persona}
    claim = {"field": field, "value": _typed(field, value), "status": "absent" if absent else None, "subject": subject}

    def event(reader: "Reader", _: int) -> dict[str, Any]:
        if buyer and (_owns(buyer, deal, reader) or reader.config.policy.team.find(buyer)):
            raise PulseError(
                f"{buyer!r} is on the seller's side. Use --by for a seller, and --buyer for their customer."
            )
        if by and manager:
            _refuse_owner(by, deal, reader)
        source = "manager" if manager else "manual"
        return {"type": "evidence", "source": source, **claim, **said, "confirms": confirm or None}

    write_event(deal, at, as_json, event)


def dispute(
    deal: DealId,
    key: Annotated[str, typer.Argument(help="The evidence's key, which `pulse deal` shows in brackets.")],
    by: By,
    manager: Manager = False,
    reason: Annotated[str | None, typer.Option(metavar="TEXT", help="Why it is wrong.")] = None,
    as_json: Json = False,
) -> None:
    """Take a piece of evidence out of the record. It stays in the ledger."""

    def event(reader: "Reader", _: int) -> dict[str, Any]:
        keys = _evidence(deal, reader)
        if key not in keys:
            raise NotFound(f"Deal {deal!r} has no evidence with the key {key!r}.{did_you_mean(key, keys)}")
        if manager:
            _refuse_owner(by, deal, reader)
        source = "manager" if manager else "rep"
        return {"type": "evidence", "source": source, "retracts": key, "speaker": by, "side": "seller", "quote": reason}

    write_event(deal, None, as_json, event)


def ack(
    deal: DealId,
    gate: Annotated[str, typer.Argument(help="Such as G3, or the id of an ownership move.")],
    by: By,
    contest: Annotated[bool, typer.Option("--contest", help="Refuse it. The manager hears at once.")] = False,
    note: Annotated[str | None, typer.Option(metavar="TEXT", help="Such as why it is contested.")] = None,
    as_json: Json = False,
) -> None:
    """Answer a handoff."""
    answer = {
        "type": "human_ack",
        "gate_id": gate,
        "by": by,
        "direction": "contest" if contest else "ack",
        "note": note,
    }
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

    def event(reader: "Reader", _: int) -> dict[str, Any]:
        _refuse_owner(by, deal, reader)
        return {"type": "waiver", "gate_id": gate, "clause": clause, "by": by, "reason": reason}

    write_event(deal, None, as_json, event)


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


def gate_news(added: list["Entry"]) -> Iterator[str]:
    for _, _, kind, it, _ in added:
        if kind == "handoff":
            yield f"{it['gate_id']} passed: {it['from_team']} hands over to {it['to_team']}."
        elif kind == "lead_opened":
            yield f"It opens the lead {it['lead']}."
        elif kind == "gate_regression":
            yield f"{it['gate_id']} no longer holds: {', '.join(it['failing'])}."


def _evidence(deal: str, reader: "Reader") -> dict[str, "Entry"]:
    """With what readings give, which is not stored."""
    from ledger.record.history import History

    return History(reader.config.rules.basis, reader.entries(deal)).evidence


def _owns(name: str, deal: str, reader: "Reader") -> bool:
    return reader.config.policy.team.is_same(name, reader.deal(deal, now_us())["owner"])


def _refuse_owner(name: str, deal: str, reader: "Reader") -> None:
    if _owns(name, deal, reader):
        raise PulseError(f"{name!r} owns this deal, so this needs their manager. Give --by the manager's name.")


def _hints(written: "Entry", reader: "Reader") -> Iterator[str]:
    """Says so where what was written does less than, or other than, the writer may think."""
    from ledger.record.claims import from_buyer, from_rep, is_present

    data, rules = written.data, reader.config.rules
    if written.type != "evidence":
        return
    field = data.get("field") or _evidence(data["deal"], reader)[data["retracts"]].data["field"]
    if data.get("status") == "absent":
        yield f"{field} is recorded as absent: there is none."
    if is_present(written) and not from_buyer(written) and rules.needs_buyer(field):
        yield f"A gate or play needs {field} from the buyer. If they said it, add --buyer NAME."
    if from_rep(written):
        held = reader.deal(data["deal"], now_us())["forecast"]["caps"]
        for cap in rules.caps:
            if cap.shape.id in held and field in cap.when.tracks:
                yield f"The {cap.shape.id} cap is on. Against others' evidence, only the buyer or --manager lifts it."


def _typed(field: str, value: str | None) -> object:
    """What does not fit the field is passed on as it is, for intake to refuse in its own words."""
    from ledger.record.schema import FIELDS

    if value is not None and field in FIELDS:
        if FIELDS[field].is_yes_no:
            return _YES_NO.get(value.strip().lower(), value)
        if FIELDS[field].kind == "score":
            with suppress(ValueError):
                return float(value)
        elif value.strip().lower() in _SAYS_NOTHING:
            raise PulseError(f"{field} needs the thing itself, not {value!r}. If there is none, use --absent.")
    return value


def write_event(deal: str, at: str | None, as_json: bool, build: Callable[["Reader", int], dict[str, Any]]) -> None:
    from pulse.loading import load
    from pulse.writing import writing
    from skills.files.event_lines import Reading

    with writing(start()) as (reader, destination):
        before = {entry.key for entry in reader.entries(deal)}  # A mistyped id must not start a deal.
        at_us = moment(at, reader, "--at") or now_us()
        raw = {"deal": deal, "at": iso(at_us), "source": "manual", **build(reader, at_us)}
        key = f"manual-{sha256(repr(raw).encode()).hexdigest()[:12]}"
        reading = Reading()
        reading.admit([(None, raw | {"key": key})], "", reader.config.rules, now_us())
        loaded = load(reading, destination)
        added = [entry for entry in reader.entries(deal) if entry.key not in before]
        hints = [hint for entry in added if entry.key == key and not as_json for hint in _hints(entry, reader)]
    if as_json:
        text.show_json({"accepted": loaded.accepted, "duplicates": loaded.duplicates, "key": key})
        return
    text.show([f"{'Recorded' if loaded.accepted else 'Already recorded'} as {key}.", *gate_news(added), *hints])
