"""The steward's commands."""

from typing import Annotated, Any

import typer

from pulse.cli import text
from pulse.cli.ring.desk import dated
from pulse.cli.shared import Json, open_reader, start

Peer = Annotated[str, typer.Argument(metavar="ROLE", help="Such as chief-of-staff or architect.")]
RotationId = Annotated[str, typer.Argument(metavar="ROTATION", help="Its id, from `pulse ring rotations`.")]
_ACK = typer.Option(metavar="WORDS", help="What the principal said. The log quotes it.")


def rotations(as_json: Json = False) -> None:
    """Show each peer's signals, and the rotation log."""
    from pulse.ring import steward

    shown = steward.rotations(reader := open_reader())
    if as_json:
        return text.show_json(shown)
    peers = [
        (it["role"], it["colour"], f"{it['turns']} of {it['turn_limit']}", it["drift"], it["hints"])
        for it in shown["peers"]
    ]
    log = [
        (it["id"], dated(reader.config, it["steps"][0]["at"]), ", ".join(it["why"]), _ending(it))
        for it in shown["rotations"]
    ]
    return text.show(
        [
            f"Phase: {shown['phase']}",
            "",
            *text.table(("Peer", "State", "Turns", "Drift", "Hints"), peers),
            "",
            *(text.table(("Rotation", "Opened", "Why", "Result"), log) if log else ["No rotations."]),
        ]
    )


def rotate(role: Peer, ack: Annotated[str | None, _ACK] = None, as_json: Json = False) -> None:
    """Have a peer replaced by a fresh actor. The steward's own rotation needs --ack."""
    _send("steward.rotation_request", {"role": role, "ack": ack}, as_json, _OPENED)


def clear(role: Peer, as_json: Json = False) -> None:
    """Say that a peer is well. Its turns and flags count from nothing again."""
    from pulse.asking import run_skill
    from pulse.ring.steward import steward_of
    from pulse.writing import writing

    with writing(start()) as (reader, destination):
        run_skill(reader, destination, steward_of(reader).role, "correct", {"role": role})
    _done(as_json, f"The signals of {role} are cleared.")


def phase(
    to: Annotated[str, typer.Argument(help="The next phase, such as scale.")],
    ack: Annotated[str | None, _ACK] = None,
    as_json: Json = False,
) -> None:
    """Propose the next phase or, with --ack, begin it. Every peer is rotated, one after another."""
    if ack is None:
        _send("steward.phase_proposed", {"to": to}, as_json, "Proposed. To begin it, run this again with --ack.")
    else:
        _send("steward.phase_acked", {"to": to, "ack": ack}, as_json, _OPENED)


def synthesise(rotation: RotationId, ack: Annotated[str, _ACK], as_json: Json = False) -> None:
    """Make the snapshot that a silent peer could not give, from its events."""
    from pulse.ring import steward
    from pulse.writing import writing

    with writing(start()) as (reader, destination):
        steward.synthesise(reader, destination, rotation, ack)
    _done(as_json, "The snapshot is in the log.")


def delete_snapshots(rotation: RotationId, ack: Annotated[str, _ACK], as_json: Json = False) -> None:
    """Erase an archived peer's snapshots. The log of the rotation stays."""
    from ledger.times import now_us
    from pulse.asking import ask
    from pulse.ring import steward
    from pulse.writing import writing

    with writing(start()) as (reader, destination):
        ask(destination, "steward.disposal", {"id": rotation, "action": "deletion", "ack": ack})
    _done(as_json, f"{text.count(steward.delete_snapshots(reader, rotation, now_us()), 'snapshot')} erased.")


def cost(days: Annotated[int, typer.Option(min=1, max=366, help="How far back.")] = 7, as_json: Json = False) -> None:
    """Show what the ring's agents have cost, by day."""
    from ledger.times import now_us
    from pulse.ring import steward

    found = steward.cost(open_reader(), days, now_us())
    if as_json:
        return text.show_json(found)
    rows = [(it["day"], it["role"], f"{it['usd']:.4f}", f"{it['tokens']:,}") for it in found if it["usd"]]
    return text.show(
        text.table(("Day", "Agent", "USD", "Tokens"), rows, ("USD", "Tokens")) if rows else ["Nothing has been spent."]
    )


_OPENED = "The rotation is in the log. The supervisor of `pulse serve` carries it out: see `pulse ring rotations`."
COMMANDS = (rotations, rotate, clear, phase, synthesise, delete_snapshots, cost)


def _send(kind: str, data: dict[str, Any], as_json: bool, says: str) -> None:
    from pulse.asking import ask
    from pulse.writing import writing

    with writing(start()) as (_, destination):
        ask(destination, kind, data)
    _done(as_json, says)


def _done(as_json: bool, says: str) -> None:
    if as_json:
        text.show_json({"ok": True})
    else:
        text.show([text.clean(says)])


def _ending(rotation: dict[str, Any]) -> str:
    last = rotation["steps"][-1]
    if rotation["state"] == "under_way":
        return f"under way, after {last['step'].replace('_', ' ')}"
    return f"failed: {last['failure']}" if last["failure"] else "archived" + " (cold)" * rotation["cold"]
