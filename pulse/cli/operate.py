"""Commands that set up and run a workspace."""

import sys
from contextlib import redirect_stdout
from typing import Annotated

import typer

from ledger.errors import PulseError
from pulse.cli import text
from pulse.cli.shared import Json, open_reader, start

Port = Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="The API's port; 0 takes a free one.")]


def demo(
    port: Port = 0,
    once: Annotated[bool, typer.Option("--once", help="Stop after printing, and do not go on serving.")] = False,
) -> None:
    """Run an invented company through Pulse on Ray, in a workspace of its own."""
    from pulse.demo.run import run_demo

    start()
    run_demo(port, once)


def init(as_json: Json = False) -> None:
    """Write the editable defaults into the workspace. Overwrites nothing."""
    workspace = start()
    written = [str(path) for path in workspace.create()]
    if as_json:
        text.show_json({"workspace": str(workspace.home), "written": written})
    else:
        text.show([f"Wrote {path}" for path in written] or [f"{workspace.home} already has every file."])


def serve(
    port: Port = 8710,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Anything but loopback needs TLS in front.")
    ] = "127.0.0.1",
) -> None:
    """Run the supervisor and its agents on Ray, and the HTTP API, until Ctrl-C."""
    from pulse import serving

    with redirect_stdout(sys.stderr):  # Ray prints some of its warnings.
        serving.serve(start(service=True), host, port)


def status(as_json: Json = False) -> None:
    """Show the actors and the sources."""
    from ledger.times import now_us
    from pulse.status import workspace_status
    from pulse.writing import running_serve

    client = running_serve(start())
    found = client.status() if client else workspace_status(open_reader(), None, now_us())
    if as_json:
        text.show_json(found)
        return
    state = f"Serving at {client.url}" if client else "Not serving"
    lines = [f"{state}. {text.count(found['events'], 'event')} in {found['database']}."]
    if found["actors"]:
        rows = [
            (it["role"], it["pid"], it["state"], it["epoch"], len(it["partitions"]) or "") for it in found["actors"]
        ]
        lines += ["", *text.table(("Role", "Pid", "State", "Epoch", "Partitions"), rows)]
    if found["sources"]:
        sources = [
            (it["name"], ", ".join(it["covers"]), it["covered_until"], "stale" if it["stale"] else "live")
            for it in found["sources"]
        ]
        lines += ["", *text.table(("Source", "Covers", "Until", "State"), sources)]
    text.show(lines)


def reload(as_json: Json = False) -> None:
    """Put edited settings, predicates and briefs in force. Any command that writes does so too."""
    from pulse.writing import Host, writing

    with writing(start()) as (reader, destination):
        if not isinstance(destination, Host):
            raise PulseError("`pulse serve` is running, and reads the files only when it starts. Restart it.")
    if as_json:
        text.show_json({"rules": reader.config.rules.digest})
    else:
        text.show(["The workspace's files are in force."])
