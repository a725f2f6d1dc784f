"""Options and start-up that commands share."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from pulse.reading import Reader
    from pulse.workspace import Workspace

Json = Annotated[bool, typer.Option("--json", help="Print JSON, and nothing else, on stdout.")]
DealId = Annotated[str, typer.Argument(metavar="DEAL", help="The deal's id.")]
By = Annotated[str, typer.Option(metavar="WHO", help="Who says so.")]
At = Annotated[
    str | None, typer.Option(metavar="TIME", help="When it happened, such as 2027-01-04 or 2027-01-04T09:30.")
]
AsOf = Annotated[
    str | None, typer.Option(metavar="TIME", help="As things stood then. A date means the end of that day.")
]
Reps = Annotated[list[str] | None, typer.Option("--rep", metavar="NAME", help="A seller on the call. Repeat for each.")]
Encoding = Annotated[
    str | None, typer.Option(metavar="NAME", help="Of files that are not Unicode, if not Windows-1252. Such as cp1251.")
]


def start(service: bool = False) -> "Workspace":
    from ledger.logs import configure_logs
    from pulse.workspace import Workspace

    configure_logs(readable=not service or sys.stderr.isatty())
    return Workspace.from_environment()


def open_reader() -> "Reader":
    from pulse.reading import Reader

    workspace = start()
    reader = Reader.of(workspace)
    warn_of_edits(workspace, reader)
    return reader


def warn_of_edits(workspace: "Workspace", reader: "Reader") -> None:
    if not workspace.served_at and (edited := workspace.edited_since(reader.config.texts)):
        typer.echo(f"Edits to {', '.join(edited)} are not in force yet. Run `pulse reload`.", err=True)


def moment(text: str | None, reader: "Reader", option: str) -> int | None:
    from pulse.moments import parse_moment

    return None if text is None else parse_moment(text, reader.config.rules.basis.zone, option, option == "--as-of")
