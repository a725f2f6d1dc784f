"""Commands for the sign-off queue."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

from ledger.errors import PulseError
from pulse.cli import text
from pulse.cli.ring.desk import answer, open_desk, ordering, when
from pulse.cli.shared import Encoding, Json

DraftId = Annotated[str, typer.Argument(metavar="DRAFT", help="Its id, from `pulse ring drafts`.")]
_TO = typer.Option(metavar="WHO", help="An address, or a name in pulse.yaml. Repeat for each.")
Words = Annotated[str | None, typer.Option("--text", help="What it says.")]
File = Annotated[Path | None, typer.Option(help="A text file with what it says.")]


def drafts(
    name: Annotated[str | None, typer.Argument(metavar="[DRAFT]", help="Show this one in full.")] = None,
    every: Annotated[bool, typer.Option("--all", help="Also those sent or discarded in the last week.")] = False,
    as_json: Json = False,
) -> None:
    """List the outbound drafts."""
    if name:
        return _show(name, as_json)
    found = (desk := open_desk()).drafts(every)
    rows = [
        (it["id"], it["status"], when(desk, it["at"]), text.shorten(", ".join(it["to"]), 40), it["subject"])
        for it in found
    ]
    table = text.table(("Id", "Status", "Written", "To", "Subject"), rows)
    return answer(as_json, found, table if rows else ["No draft is waiting."])


def draft(
    to: Annotated[list[str], _TO],
    subject: Annotated[str, typer.Option()],
    words: Words = None,
    file: File = None,
    encoding: Encoding = None,
    as_json: Json = False,
) -> None:
    """Put a mail in the sign-off queue, in the principal's voice."""
    from actors.ring.chief_of_staff.kinds import DRAFT

    if (said := _said(words, file, encoding)) is None:
        raise PulseError("Give what it says, with --text or --file.")
    with ordering() as orders:
        name = orders.make(DRAFT, {"to": to, "subject": subject, "text": said})
    _show(name, as_json)


def edit(
    name: DraftId,
    to: Annotated[list[str] | None, _TO] = None,
    subject: Annotated[str | None, typer.Option()] = None,
    words: Words = None,
    file: File = None,
    encoding: Encoding = None,
    as_json: Json = False,
) -> None:
    """Change a draft. That voids its sign-off."""
    from actors.ring.chief_of_staff.kinds import EDIT

    changes = {"to": to or None, "subject": subject, "text": _said(words, file, encoding)}
    if all(it is None for it in changes.values()):
        raise PulseError("Give what is to change: --to, --subject, --text or --file.")
    with ordering() as orders:
        orders.give(EDIT, {"id": orders.desk.draft(name)["id"], **changes})
    _show(name, as_json)


def sign_off(
    name: DraftId,
    version: Annotated[int, typer.Option(help="The one that you read, if it has been edited.")] = 1,
    as_json: Json = False,
) -> None:
    """Sign a draft off, which sends it."""
    from actors.ring.chief_of_staff.kinds import SIGN_OFF

    with ordering() as orders:
        found = orders.desk.draft(name)
        if found["version"] != version and found["status"] not in ("sent", "discarded"):
            advice = (
                f"Read it with `pulse ring drafts {found['id']}`, and sign it off with --version {found['version']}."
            )
            raise PulseError(f"Draft {found['id']} is at version {found['version']}. {advice}")
        orders.give(SIGN_OFF, {"id": found["id"], "digest": found["digest"]})
    _show(name, as_json)
    raise typer.Exit(open_desk().draft(name)["status"] in ("uncertain", "failed"))


def discard(name: DraftId, as_json: Json = False) -> None:
    """Give up on a draft."""
    from actors.ring.chief_of_staff.kinds import DISCARD

    with ordering() as orders:
        orders.give(DISCARD, {"id": orders.desk.draft(name)["id"]})
    _show(name, as_json)


def settle(
    name: DraftId,
    sent: Annotated[bool, typer.Option("--sent/--not-sent", help="One that was not goes back to the queue.")],
    as_json: Json = False,
) -> None:
    """Say whether an uncertain draft was sent, or that you have sent one yourself."""
    with ordering() as orders:
        orders.settle(name, sent)
    _show(name, as_json)


def _said(words: str | None, file: Path | None, encoding: str | None) -> str | None:
    from skills.files.text import decode

    if file and words is not None:
        raise PulseError("Give --text or --file, and not both.")
    if file and file.stat().st_size > 1_000_000:
        raise PulseError(f"{file} is too large. A draft may have 20,000 characters.")
    return decode(file.read_bytes(), str(file), encoding) if file else words


def _show(name: str, as_json: bool) -> None:
    answer(as_json, shown := open_desk().draft(name), _lines(shown))


def _lines(shown: dict[str, Any]) -> Iterator[str]:
    from pulse.ring.orders import STATUSES

    name, status = shown["id"], shown["status"]
    yield text.heading(f"Draft {name}, version {shown['version']}")
    lines = [f"To: {', '.join(shown['to'])}", f"Subject: {shown['subject']}", ""]
    lines += [*(f"  {it}".rstrip() for it in shown["text"].splitlines()), "", *shown["notes"]]
    yield from map(text.clean, [*lines, f"{STATUSES[status]}.", *filter(None, [shown["trouble"]])])
    if status in ("awaiting_signoff", "failed"):
        yield f"  pulse ring sign-off {name} --version {shown['version']}"
    elif status in ("uncertain", "signed_off"):
        yield f"  pulse ring settle {name} --sent (or --not-sent)"


COMMANDS = (drafts, draft, edit, sign_off, discard, settle)
