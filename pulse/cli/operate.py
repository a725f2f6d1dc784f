"""Commands that set up and run a workspace."""

import sys
from contextlib import redirect_stdout
from typing import Annotated, Any

import typer

from ledger.errors import PulseError
from pulse.cli import text
from pulse.cli.shared import Json, open_reader, start

PORT = 8710
Port = Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="The API's port; 0 takes a free one.")]
_TROUBLES = {
    "escalation": "The supervisor has escalated",
    "supervisor_trouble": "The actors cannot be listed",
    "database_trouble": "The database is not answering",
    "refused_edit": "An edit was refused, so the files before it stay in force",
}


def demo(
    port: Port = 0,
    once: Annotated[bool, typer.Option("--once", help="Print its pipeline and one deal, and stop.")] = False,
) -> None:
    """Serve the dashboard of an invented company, on Ray and in a workspace of its own, until Ctrl-C."""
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
    port: Port = PORT,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Anything but loopback needs TLS in front.")
    ] = "127.0.0.1",
) -> None:
    """Run the supervisor and its agents on Ray, the dashboard and the HTTP API, until Ctrl-C."""
    from pulse import serving

    with redirect_stdout(sys.stderr):  # Ray prints some of its warnings.
        serving.serve(start(service=True), host, port)


def status(as_json: Json = False) -> None:
    """Show the actors, the queues and the sources."""
    from ledger.times import now_us
    from pulse.status import workspace_status
    from pulse.writing import is_served, running_serve

    if client := running_serve(start()):
        found, state = client.status(), f"Serving at {client.url}"
    else:
        reader = open_reader()
        found = workspace_status(reader, now_us()) | {"serving": is_served(reader.store)}
        state = "Served elsewhere: set PULSE_URL to see the actors" if found["serving"] else "Not serving"
    if as_json:
        text.show_json(found)
    else:
        text.show(_status_lines(state, found))


def reload(as_json: Json = False) -> None:
    """Put edited settings, predicates and briefs in force, or say why they are refused."""
    from pulse.writing import writing

    with writing(start()) as (_, destination):
        destination.reload()
    if as_json:
        text.show_json({"ok": True})
    else:
        text.show(["The workspace's files are in force."])


def resume(as_json: Json = False) -> None:
    """Have the supervisor start shards again, after it has escalated."""
    from pulse.writing import running_serve

    if not (client := running_serve(start())):
        raise PulseError("Nothing is serving this workspace. Run `pulse serve`, or set PULSE_URL.")
    client.resume()
    if as_json:
        text.show_json({"ok": True})
    else:
        text.show(["The supervisor is starting shards again."])


def _status_lines(state: str, found: dict[str, Any]) -> list[str]:
    size = "" if found["events"] is None else f" {text.count(found['events'], 'event')} in {found['database']}."
    lines = [f"{state}.{size}"]
    for key, label in _TROUBLES.items():
        if found.get(key):
            lines += ["", text.heading(label), *map(text.clean, found[key].split("\n"))]
    if observer := found["observer"]:
        last = f"last pass {observer['last_pass'][:19]}Z" if observer["last_pass"] else "no pass yet"
        lines += [f"Observer: {last}{'. It is stale: run `pulse observe`' * observer['stale']}."]
    if behind := sum(it.get("records_behind") or 0 for it in found["actors"]):
        lines += [f"{text.count(behind, 'record')} being rebuilt."]
    if found["dead_letters"]:
        lines += ["", f"{text.count(found['dead_letters'], 'event')} set aside: see `pulse dead-letters`."]
    if found.get("inbox"):
        lines += ["", f"{found['inbox']:,} in the inbox, with no deal: see `pulse inbox`."]
    if found["outbox"]:
        lines += ["", f"Outbox: {', '.join(f'{n:,} {it}' for it, n in found['outbox'].items())}. See `pulse outbox`."]
    if raised := [(it["at"], it["role"], str(it["says"])) for it in found["agent_escalations"]]:
        lines += ["", text.heading("Escalated to the operator in the last week")]
        lines += [text.clean(f"{at[:16]}Z  {role}: {says}") for at, role, says in raised]
    if found["actors"]:
        rows = [
            (it["role"], it["pid"], it["state"], it["epoch"], len(it["partitions"]) or "", it.get("brief_version"))
            for it in found["actors"]
        ]
        lines += ["", *text.table(("Role", "Pid", "State", "Epoch", "Partitions", "Brief"), rows)]
    if found["sources"]:
        sources = [
            (it["name"], ", ".join(it["covers"]), it["covered_until"], "stale" if it["stale"] else "live")
            for it in found["sources"]
        ]
        lines += ["", *text.table(("Source", "Covers", "Until", "State"), sources)]
    return lines
