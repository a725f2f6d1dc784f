"""The command that erases a person."""

import sys
from contextlib import closing
from typing import Annotated

import typer

from ledger.errors import NotFound, PulseError
from pulse.cli import text
from pulse.cli.shared import Json, start

_MIN_LETTERS = 2


def forget(
    person: Annotated[str, typer.Argument(help="Their full name, or their email address.")],
    also: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Another name, address or number of theirs. Repeat for each."),
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Say what would go, and change nothing.")] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first at a terminal.")] = False,
    as_json: Json = False,
) -> None:
    """Erase a person's words and details for good, and keep them out from now on."""
    from actors.config import own_lines, recorded_texts
    from ledger.database import sqlite_url
    from ledger.store import Store
    from ledger.times import now_us
    from ledger.tombstones import Tombstones
    from pulse import forgetting
    from pulse.spellings import other_spellings

    workspace, names = start(), [person, *(also or ())]
    if short := [name for name in names if sum(map(str.isalnum, name)) < _MIN_LETTERS]:
        raise PulseError(f"{short[0]!r} is too short to be a name.")
    store = Store(workspace.existing_url())
    addresses, known_as = other_spellings(store, Tombstones([forgetting.tombstone_for(store, names)]))
    names += addresses
    gone = Tombstones([note := forgetting.tombstone_for(store, names)])
    for texts in (recorded_texts(store) or {}, workspace.config().texts):
        if naming := [name for name, content in texts.items() if any(gone.spans(own_lines(name, content)))]:
            raise PulseError(f"{naming[0]} has this name in it. Take it out and run `pulse reload`, then this again.")
    found = forgetting.plan(store, gone, {})
    if not found.changes and not forgetting.is_buried(store, note):
        raise NotFound(f"Nothing in the ledger names {person!r}. Spell it as `pulse deal` or `pulse events` does.")
    who = f" The speakers: {', '.join(sorted(found.speakers))}." if found.speakers else ""
    who += f" Their addresses go too: {', '.join(addresses)}." if addresses else ""
    if known_as:  # A name may be someone else's too, so it is not erased unasked.
        who += f" This address stands beside {', '.join(map(repr, known_as))}, which stays unless given with --also."
    if not dry_run:
        if sys.stdin.isatty() and not yes:
            typer.confirm(
                text.clean(f"{_sizes(**found.counts())}.{who} This cannot be undone. Go on?"),
                abort=True,
                err=True,
            )
        found = forgetting.forget(store, [note], now_us())
        for path in workspace.replaced_ledgers():
            with closing(Store(sqlite_url(path))) as kept:
                forgetting.forget(kept, [forgetting.tombstone_for(kept, names)], now_us())
    if as_json:
        text.show_json({**found.counts(), "speakers": sorted(found.speakers), "dry_run": dry_run})
    else:
        ending = " Nothing has been changed." if dry_run else " Backups that you have made still hold them."
        text.show([text.clean(f"{_sizes(**found.counts())}.{who}{ending}")])


def _sizes(erased: int, masked: int, deals: int) -> str:
    return f"{text.count(erased, 'event')} erased and {masked:,} masked, on {text.count(deals, 'deal')}"
