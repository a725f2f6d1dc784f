"""Commands for what waits on a person: events that were set aside, and messages that did not go out."""

from typing import TYPE_CHECKING, Annotated

import typer

from ledger.errors import PulseError
from pulse.cli import text
from pulse.cli.shared import Json, open_reader, start

if TYPE_CHECKING:
    from ledger.outbox import State

dead_letters = typer.Typer(invoke_without_command=True)
outbox = typer.Typer(invoke_without_command=True)
Ids = Annotated[list[str] | None, typer.Argument(metavar="[ID]...", help="As the list shows them.")]
All = Annotated[bool, typer.Option("--all", help="Every one that is waiting for a person.")]


@dead_letters.callback()
def list_dead_letters(context: typer.Context, as_json: Json = False) -> None:
    """List the events that an agent could not handle."""
    if context.invoked_subcommand:
        return
    from actors.dead_letters import open_dead_letters

    letters = open_dead_letters(open_reader().store)
    rows = [(it["id"], it["at"][:19], it["event"]["deal"], it["event"]["key"], it["cause"]) for it in letters]
    if as_json:
        text.show_json(letters)
    else:
        text.show(text.table(("Id", "Set aside", "Deal", "Key", "Cause"), rows) if rows else ["No event is set aside."])


@dead_letters.command("retry")
def retry_dead_letters(ids: Ids = None, every: All = False, as_json: Json = False) -> None:
    """Send them again. One that fails again stays listed."""
    from pulse.queues import resend_dead_letters
    from pulse.writing import writing

    chosen = _chosen(ids, every, "dead-letters")
    with writing(start()) as (reader, destination):
        receipt = resend_dead_letters(reader.store, chosen, destination.send)
    if as_json:
        text.show_json({"accepted": receipt.accepted, "dead_letters": receipt.dead_letters})
    else:
        text.show([f"{text.count(receipt.accepted, 'event')} stored, {receipt.dead_letters:,} still set aside."])
    raise typer.Exit(1 if receipt.dead_letters else 0)


@outbox.callback()
def list_outbox(context: typer.Context, as_json: Json = False) -> None:
    """List the messages that have not gone out."""
    if context.invoked_subcommand:
        return
    from ledger.outbox import OPEN, rows
    from pulse.queues import messages

    found = messages(rows(open_reader().store, OPEN))
    if as_json:
        text.show_json(found)
        return
    cells = [
        (
            it["id"],
            it["destination"],
            it["event"]["type"],
            it["event"].get("deal"),
            it["state"],
            it["attempts"],
            it["note"],
        )
        for it in found
    ]
    header = ("Id", "To", "Event", "Deal", "State", "Tries", "Note")
    text.show(text.table(header, cells) if cells else ["Every message has gone out."])


@outbox.command("retry")
def retry_messages(ids: Ids = None, every: All = False, as_json: Json = False) -> None:
    """Queue failed, unknown or held messages again. An unknown or held one may have arrived already."""
    _review(ids, every, "pending", "queued", as_json)


@outbox.command("drop")
def drop_messages(ids: Ids = None, every: All = False, as_json: Json = False) -> None:
    """Give up on messages."""
    _review(ids, every, "dropped", "dropped", as_json)


def _review(ids: list[str] | None, every: bool, state: "State", done: str, as_json: bool) -> None:
    from ledger.times import now_us
    from pulse.queues import review_messages

    changed = review_messages(open_reader().store, _chosen(ids, every, "outbox"), state, now_us())
    if as_json:
        text.show_json({done: changed})
    else:
        text.show([f"{text.count(changed, 'message')} {done}."])


def _chosen(ids: list[str] | None, every: bool, command: str) -> list[str] | None:
    if bool(ids) == every:
        raise PulseError(f"Give the ids that `pulse {command}` lists, or else --all.")
    return ids or None
