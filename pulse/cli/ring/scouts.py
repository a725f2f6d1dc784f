"""`pulse ring sweep` and `pulse ring scouts`."""

from typing import Annotated, Any

import typer

from pulse.cli import text
from pulse.cli.ring.desk import dated
from pulse.cli.shared import Json, open_reader, start


def sweep(
    names: Annotated[list[str] | None, typer.Argument(metavar="[SCOUT]...", help="With none, all five.")] = None,
    as_json: Json = False,
) -> None:
    """Have scouts read their sources now. One that is switched off is skipped."""
    from actors.ring.scouts.state import in_words
    from pulse.scouting import sweep_now
    from pulse.writing import writing

    with writing(start()) as (reader, destination):
        done = sweep_now(reader, destination, names or ())
    if as_json:
        text.show_json(done)
    else:
        rows = [(it["scout"], it["signals"], it["problem"] or in_words(it["skipped_reason"] or "Done")) for it in done]
        text.show([*text.table(("Scout", "New signals", "Result"), rows), *_unread(done)])
    if any(it["problem"] for it in done):
        raise typer.Exit(1)


def scouts(as_json: Json = False) -> None:
    """Show each scout's switches, last sweep and spend."""
    from actors.ring.scouts.state import scouts_state
    from ledger.times import now_us

    reader = open_reader()
    found = scouts_state(reader.store, reader.config, now_us())
    if as_json:
        text.show_json(found)
        return
    rows = [
        (
            it["scout"],
            dated(reader.config, it["last_run"]["opened"]) if it["last_run"] else "never",
            it["signals_24_hours"],
            f"${it['usd_utc_day']:.2f} of ${it['limits']['usd_per_utc_day']:.2f}",
            f"${it['usd_24_hours']:.2f} of ${it['limits']['usd_per_24_hours']:.2f}",
            it["says"],
        )
        for it in found
    ]
    heads = ("Scout", "Last sweep", "Signals, 24 h", "Spent, UTC day", "Spent, 24 h", "State")
    text.show([*text.table(heads, rows), *_unread(found)])


def _unread(found: list[dict[str, Any]]) -> list[str]:
    return [f"Not read ({unit['label']}): {why}" for it in found for unit in it["units"] for why in unit["unread"]]


COMMANDS = (sweep, scouts)
