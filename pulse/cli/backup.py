"""Commands that copy the ledger out and back, also while serving."""

from pathlib import Path
from typing import Annotated

import typer

from ledger.errors import PulseError, Unavailable
from pulse.cli import text
from pulse.cli.shared import Json, start

File = Annotated[Path, typer.Argument(metavar="FILE", help="The backup.")]


def backup(file: File, as_json: Json = False) -> None:
    """Copy the ledger, with the settings, rules and briefs in force, into one new file."""
    from actors.config import recorded_texts
    from ledger.backup import back_up, faults_of
    from ledger.store import Store

    if not file.parent.is_dir():
        raise PulseError(f"There is no folder {file.parent}.")
    store = Store(start().existing_url())
    if not recorded_texts(store):
        raise PulseError("Nothing has been written to this ledger yet, so there is nothing to back up.")
    events = back_up(store, file)
    if faults := faults_of(file):
        raise PulseError(
            f"Wrote {file}, but the ledger has a fault, and so has this copy: {faults[0]}. Run `pulse verify`."
        )
    if as_json:
        text.show_json({"file": str(file), "events": events})
    else:
        text.show([f"Wrote {text.count(events, 'event')} to {text.clean(file)}."])


def restore(
    file: File,
    replace: Annotated[bool, typer.Option("--replace", help="Replace a ledger that has work in it.")] = False,
    despite_faults: Annotated[bool, typer.Option("--despite-faults", help="Take one whose chain is broken.")] = False,
    as_json: Json = False,
) -> None:
    """Put a backup into this workspace's database, SQLite or PostgreSQL. Nothing in it is sent again."""
    from actors.config import recorded_texts
    from ledger import backup, erasure, outbox
    from ledger.store import Store
    from ledger.times import from_us, now_us
    from pulse.forgetting import forget

    workspace, moment_us = start(), now_us()
    with backup.opened(file, despite_faults) as source:
        replaced = workspace.home / f"replaced-{from_us(moment_us):%Y%m%dT%H%M%S.%f}.db" if replace else None
        try:
            workspace.create()
            store = Store(workspace.url)
            if forgotten := erasure.tombstone_notes(store):  # A backup must not bring anyone back.
                forget(source, forgotten, moment_us)
            events = backup.restore(store, source, moment_us, replaced)
        except Unavailable as error:
            aside = f"If it is damaged, stop `pulse serve`, move {workspace.home}/ledger.db* away, and run this again."
            raise PulseError(f"{error}. Nothing was restored. {'' if workspace.database_url else aside}") from None
        kept = [*([replaced] if replaced else []), *workspace.adopt(recorded_texts(source) or {})]
    held = outbox.counts(store).get("held", 0)
    if as_json:
        text.show_json({"events": events, "held": held, "kept": list(map(str, kept))})
        return
    lines = [f"Restored {text.count(events, 'event')}.", *(f"Kept what was here before as {path}." for path in kept)]
    text.show([*lines, *([f"{text.count(held, 'message')} held for review: see `pulse outbox`."] if held else [])])
