"""Commands for changing the rules safely."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from ledger.errors import PulseError, did_you_mean
from ledger.times import now_us
from pulse.cli import text
from pulse.cli.shared import By, Json, start


def what_if(
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[FILE]...", help="Edited copies. Default: the workspace's own files."),
    ] = None,
    as_json: Json = False,
) -> None:
    """List the deals whose gates, flags or band an edit would change. Writes nothing."""
    from actors.config import Config
    from predicates.file_names import RULE_FILES
    from pulse.ingest.files import read_text
    from pulse.reading import Reader
    from pulse.what_if import differences

    workspace = start()
    reader, known = Reader.of(workspace), {Path(name).name: name for name in RULE_FILES}
    for file in files or ():
        if file.name not in known:
            raise PulseError(f"{file}: name the copy as the file that it stands for: {', '.join(known)}.")
    copies = {known[file.name]: read_text(file) for file in files or ()}
    edited = Config({**reader.config.texts, **copies}) if files else workspace.config(reader.config.texts)
    with text.progress("Replaying") as advance:
        found = list(differences(reader.store, reader.config, edited.checked(), now_us(), advance))
    if as_json:
        text.show_json(found)
        return
    rows = [
        (it["id"], _moves(it["gates"], "passes", "blocked"), _moves(it["flags"], "raised", "cleared"), _band(it))
        for it in found
    ]
    lines = [*text.table(("Deal", "Gates", "Flags", "Band"), rows), ""] if rows else []
    pinned = any(it["gates"] and it["pinned"] for it in found)
    note = " No handoff is withdrawn, and a deal past its first gate keeps its versions until `pulse migrate`." * pinned
    text.show([*lines, f"{text.count(len(found), 'deal')} would change.{note}"])


def migrate(
    by: By,
    deals: Annotated[list[str] | None, typer.Argument(metavar="[DEAL]...")] = None,
    every: Annotated[bool, typer.Option("--all", help="Every deal that is pinned to an earlier version.")] = False,
    gate: Annotated[str | None, typer.Option(metavar="ID", help="Only this gate.")] = None,
    as_json: Json = False,
) -> None:
    """Move deals to the present version of the gates ahead of them."""
    from actors.stored_deals import snapshots
    from ledger.record.history import COURSE
    from ledger.times import iso
    from pulse.loading import load
    from pulse.writing import writing
    from skills.files.event_lines import Reading

    if bool(deals) == every:
        raise PulseError("Name the deals to migrate, or else give --all.")
    with writing(start()) as (reader, destination):
        rules, at, reading = reader.config.rules, iso(now_us()), Reading()
        if gate and gate not in (gates := [it.id for it in rules.gates]):
            raise PulseError(f"{gate!r} is not a gate.{did_you_mean(gate, gates)} Gates: {', '.join(gates)}.")
        found = snapshots(reader.store, rules) if every else map(reader.snapshot, deals or ())
        drifted = sorted(
            {deal for deal, it in found for ahead in rules.drifted(it["parts"][COURSE]) if gate in (None, ahead.id)}
        )
        request = {
            "type": "migration",
            "key": f"migration-{at}",
            "at": at,
            "source": "manual",
            "by": by,
            "gate_id": gate,
        }
        reading.admit([(None, request | {"deal": deal}) for deal in drifted], "", rules, now_us())
        load(reading, destination)
    if as_json:
        text.show_json({"migrated": drifted})
    else:
        text.show([f"Migrated {text.count(len(drifted), 'deal')}."])


def rederive(as_json: Json = False) -> None:
    """Read stored calls with this extractor, and rebuild stale records. Safe to stop and run again."""
    from actors.golden import check_golden
    from pulse.rederiving import await_records, reextract
    from pulse.writing import writing

    with writing(start()) as (reader, destination):
        check_golden(reader.config)
        with text.progress("Reading calls") as advance:
            done = reextract(reader, destination, now_us(), advance)
        with text.progress("Rebuilding records") as advance:
            done.records = await_records(reader, destination.record_builder(), advance)
    if as_json:
        text.show_json(asdict(done))
    else:
        sizes = f"Read {text.count(done.calls, 'call')} again, and rebuilt {text.count(done.records, 'record')}."
        text.show([sizes, *(text.clean(f"Not read: {it}") for it in done.unread)])
    raise typer.Exit(1 if done.unread else 0)


def observe(as_json: Json = False) -> None:
    """Run the observer's pass now, and catch up on timeouts and digests. Running it twice adds nothing twice."""
    from actors.observer import Observer
    from pulse.writing import writing

    with writing(start()) as (reader, destination), text.progress("Observing") as advance:
        done = Observer(reader.store, reader.config, destination.send, now_us).run(advance)
        destination.catch_up()
    if as_json:
        text.show_json(vars(done))
        return
    lines = [f"Looked at {text.count(done.deals, 'deal')}: {text.count(done.findings.total(), 'new finding')}."]
    lines += [f"  {kind}: {count:,}" for kind, count in done.findings.items()]
    lines += [f"deal-health reviewed {text.count(done.reviews, 'deal')}."] if done.reviews else []
    lines += [f"{done.dead_letters:,} could not be evaluated: see `pulse dead-letters`."] if done.dead_letters else []
    text.show(lines)


def _moves(changes: dict[str, Any], on: str, off: str) -> str:
    return ", ".join(f"{name} {on if change['to'] else off}" for name, change in changes.items())


def _band(deal: dict[str, Any]) -> str:
    return "{from} to {to}".format(**deal["band"]) if deal["band"] else ""
