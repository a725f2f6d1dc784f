"""Commands for any agent with `code`."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from pulse.cli import text
from pulse.cli.shared import Json, open_reader, start

if TYPE_CHECKING:
    from actors.agents.runs import Run
    from ledger.store import Store


def run(role: str, skill: str, as_json: Json = False) -> None:
    """Run one of an agent's skills now."""
    from pulse.asking import run_skill
    from pulse.writing import writing

    with writing(start()) as (reader, destination):
        done = run_skill(reader, destination, role, skill)
    _show([done], reader.store, as_json)


def runs(
    role: Annotated[str | None, typer.Argument(help="One agent. Otherwise, all.")] = None,
    days: Annotated[int, typer.Option(min=1, max=3_650, help="How far back.")] = 1,
    as_json: Json = False,
) -> None:
    """List the runs of the ring's agents, and of your own."""
    from actors.agents.runs import runs_since
    from ledger.times import DAY_US, now_us
    from pulse.asking import agent_named

    reader, since_us = open_reader(), now_us() - days * DAY_US
    if role:
        agent_named(reader, role)
    roles = [role] if role else [*reader.config.peers, *reader.config.short_lived]
    found = [run for it in roles for run in runs_since(reader.store, it, since_us)]
    _show(sorted(found, key=lambda it: it.opened_us), reader.store, as_json)


def _show(found: list["Run"], store: "Store", as_json: bool) -> None:
    from actors.agents.runs import cause_of

    shown = [it.shown() | {"cause": cause_of(store, it)} for it in found]
    if as_json:
        text.show_json(shown)
        return
    rows = [(it["role"], it["number"], it["opened"], it["class"], it["skill"], _ending(it)) for it in shown]
    text.show(text.table(("Agent", "Run", "Opened", "Class", "Skill", "Result"), rows) if rows else ["No runs."])
    last_with = {(it["role"], it["cause"]): it["number"] for it in shown if it["cause"]}
    if causes := [text.clean(f"{role}, run {number}: {cause}") for (role, cause), number in last_with.items()]:
        text.show(["", *causes])


def _ending(run: dict[str, Any]) -> str:
    if not run["closed"]:
        return "open"
    counts = ", ".join(f"{name} {count:,}" for name, count in run["counts"].items())
    return str(run["skipped_reason"] or (f"failed: {run['error']}" if run["error"] else counts or "done"))
