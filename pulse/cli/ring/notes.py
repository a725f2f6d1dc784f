"""Commands that tell the chief of staff something: notes, health, decisions and backlog rows."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ledger.errors import PulseError
from pulse.cli import text
from pulse.cli.ring.desk import answer, open_desk, ordering, when
from pulse.cli.shared import Json

if TYPE_CHECKING:
    from pulse.ring.desk import Desk

Note = Annotated[str, typer.Option(metavar="TEXT", help="Why, or what else to know.")]


def note(
    pod: str,
    words: Annotated[str, typer.Argument(metavar="TEXT")],
    kind: Annotated[
        str | None, typer.Option(help="know, action, risk or decision. Otherwise its words decide.")
    ] = None,
    by: Annotated[str | None, typer.Option(metavar="WHO", help="Who says so.")] = None,
    owner: Annotated[str | None, typer.Option(metavar="WHO", help="Whose action or risk it is.")] = None,
    as_json: Json = False,
) -> None:
    """Add a pod's note, for the next brief."""
    from actors.ring.chief_of_staff import kinds

    with ordering() as orders:
        key = orders.give(kinds.POD_NOTE, {"pod": pod, "note": words, "kind": kind, "by": by, "owner": owner})
        routed = kinds.ROUTED in orders.desk.came_of(key)
    answer(as_json, {"key": key, "routed": routed}, ["Noted, and passed to the architect." if routed else "Noted."])


def health(
    who: Annotated[str | None, typer.Argument(metavar="[WHO]", help="A stakeholder or a customer.")] = None,
    band: Annotated[str | None, typer.Argument(metavar="[BAND]", help="green, amber or red.")] = None,
    note: Note = "",
    as_json: Json = False,
) -> None:
    """Show customer health, or record a snapshot."""
    from actors.ring.chief_of_staff.kinds import HEALTH

    if who and not band:
        raise PulseError("Give the band too, such as amber. With no name, every latest snapshot is listed.")
    if who:
        with ordering() as orders:
            orders.give(HEALTH, {"who": who, "band": band, "note": note})
    found = (desk := open_desk()).health()
    rows = [(it["who"], it["band"], when(desk, it["at"]), it["note"]) for it in found]
    answer(as_json, found, text.table(("Who", "Band", "As of", "Note"), rows) if rows else ["No snapshot yet."])


def decide(
    title: Annotated[str, typer.Argument(metavar="DECISION", help="What was decided.")],
    note: Note = "",
    signal: Annotated[str | None, typer.Option(metavar="ID", help="The signal that asked for it.")] = None,
    technical: Annotated[bool, typer.Option("--technical", help="It is the architect's, whatever its words.")] = False,
    as_json: Json = False,
) -> None:
    """Record a decision that is not technical. A technical one goes to the architect, and is not recorded."""
    from actors.ring.chief_of_staff import kinds

    with ordering() as orders:
        key = orders.give(kinds.DECISION, {"title": title, "note": note, "signal": signal, "technical": technical})
        came = orders.desk.came_of(key)
    shown = {"key": key, "recorded": kinds.DECIDED in came, "routed": kinds.ROUTED in came}
    recorded = "Recorded, and passed to the architect as regulatory." if shown["routed"] else "Recorded."
    answer(
        as_json,
        shown,
        [recorded if shown["recorded"] else "It is technical, so it has gone to the architect undecided."],
    )


def decisions(
    days: Annotated[int, typer.Option(min=1, max=3_650, help="How far back.")] = 90, as_json: Json = False
) -> None:
    """List the recorded decisions."""
    found = (desk := open_desk()).decisions(days)
    rows = [(when(desk, it["at"]), it["title"], it["note"]) for it in found]
    answer(as_json, found, text.table(("When", "Decision", "Note"), rows) if rows else ["No decision is recorded."])


def backlog(
    add: Annotated[str | None, typer.Option(metavar="TITLE", help="Propose a row.")] = None,
    words: Annotated[str, typer.Option("--text", help="The new row's description.")] = "",
    pod: Annotated[str | None, typer.Option(help="The new row's pod, which gives its area.")] = None,
    queue: Annotated[list[str] | None, typer.Option(metavar="ID", help="Have a row written to Azure DevOps.")] = None,
    drop: Annotated[list[str] | None, typer.Option(metavar="ID", help="Give up on a row.")] = None,
    as_json: Json = False,
) -> None:
    """Show the backlog rows and the last triage, or add, queue or drop rows."""
    from actors.ring.chief_of_staff import kinds

    if add is None and (words or pod):
        raise PulseError("--text and --pod describe a new row. Give its title with --add.")
    if add is not None or queue or drop:
        with ordering() as orders:
            if add is not None:
                orders.make(kinds.PROPOSE_ROW, {"title": add, "text": words, "pod": pod})
            for it in drop or ():
                orders.give(kinds.DROP_ROW, {"id": orders.desk.row(it)["id"]})
            for it in queue or ():
                orders.queue(it)
    answer(as_json, shown := (desk := open_desk()).backlog(), _backlog(desk, shown))


def _backlog(desk: "Desk", shown: dict[str, Any]) -> Iterator[str]:
    rows = [(it["id"], it["status"], it["pod"], text.shorten(it["title"], 70), it["note"]) for it in shown["rows"]]
    yield from text.table(("Id", "Status", "Pod", "Title", "Work item"), rows) if rows else ["No row is open."]
    if not desk.can_write_rows and any(it["status"] == "queued" for it in shown["rows"]):
        yield "Queued rows wait until pulse.yaml has `ring.sources.azure_devops`."
    if triage := shown["triage"]:
        found = [(text.shorten(it["title"], 70), it["owner"], ", ".join(it["faults"])) for it in triage["findings"]]
        yield from ("", f"Triage of {when(desk, triage['at'])}")
        yield from text.table(("Work item", "Owner", "Why"), found) if found else ["No work item needs a look."]
        yield from [f"And {triage['more']} more."] if triage["more"] else ()


COMMANDS = (note, health, decide, decisions, backlog)
