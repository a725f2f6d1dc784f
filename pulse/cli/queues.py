"""Commands for what waits on a person: events that were set aside, and messages that did not go out."""

from collections.abc import Collection
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ledger.errors import NotFound, PulseError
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
    from actors.batches import total
    from actors.dead_letters import batch_of, open_dead_letters
    from pulse.loading import OPERATOR
    from pulse.writing import writing

    with writing(start()) as (reader, destination):
        letters = {letter["id"]: letter for letter in open_dead_letters(reader.store)}
        chosen = _chosen(ids, every, letters, "dead-letters")
        receipt = total([destination.send(batch_of(letters[it], OPERATOR)) for it in chosen])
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
    from actors.announce import shown
    from ledger.outbox import OPEN, rows
    from ledger.times import iso

    found: list[dict[str, Any]] = [
        {"id": row.key, "destination": row.destination, "state": row.state, "attempts": row.attempts}
        | {"due": iso(row.due_us), "note": row.note, "event": shown(row.destination, row.body)}
        for row in rows(open_reader().store, OPEN)
    ]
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
    from ledger.outbox import NEEDS_A_PERSON, OPEN, review, rows
    from ledger.times import now_us

    store = open_reader().store
    chosen = _chosen(ids, every, [row.key for row in rows(store, NEEDS_A_PERSON if every else OPEN)], "outbox")
    changed = review(store, chosen, state, now_us())
    if as_json:
        text.show_json({done: changed})
    else:
        text.show([f"{text.count(changed, 'message')} {done}."])


def _chosen(ids: list[str] | None, every: bool, known: Collection[str], command: str) -> list[str]:
    if bool(ids) == every:
        raise PulseError(f"Give the ids that `pulse {command}` lists, or else --all.")
    if unknown := sorted(set(ids or ()) - set(known)):
        raise NotFound(f"`pulse {command}` does not list {unknown[0]!r}.")
    return list(ids or known)
