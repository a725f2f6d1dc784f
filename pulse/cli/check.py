"""Commands that check the ledger and the workspace's files."""

from dataclasses import asdict

import typer

from pulse.cli import text
from pulse.cli.shared import Json, start

roles = typer.Typer(help="Check the role briefs.", no_args_is_help=True)
predicates = typer.Typer(help="Check the gates, plays, flags and stage map.", no_args_is_help=True)


def verify(as_json: Json = False) -> None:
    """Check the hash chain, and replay the ledger against the stored records and the board."""
    from ledger.store import Store
    from pulse.reading import Reader
    from pulse.verify import check_chains, check_records

    workspace = start()
    verdict = check_chains(Store(workspace.existing_url()))
    if not verdict.faults:  # Altered events may not even parse.
        reader = Reader.of(workspace)
        with text.progress("Replaying") as advance:
            check_records(reader.store, reader.config, verdict, advance)
    if as_json:
        text.show_json({"ok": not verdict.faults, **asdict(verdict)})
    elif verdict.faults:
        text.show([f"The ledger has {text.count(len(verdict.faults), 'fault')}:", *map(text.clean, verdict.faults)])
    else:
        sizes = f"{text.count(verdict.events, 'event')}, {text.count(verdict.deals, 'deal')}"
        text.show([f"The ledger is sound: {sizes}, {text.count(verdict.records, 'stored record')} equal to replay."])
    raise typer.Exit(1 if verdict.faults else 0)


@roles.command("check")
def check_roles(as_json: Json = False) -> None:
    """Check each brief, and that no two write one stream."""
    briefs = start().config().checked().briefs.values()
    if as_json:
        text.show_json({"ok": True, "roles": [brief.model_dump() for brief in briefs]})
        return
    rows = [(it.name, it.version, it.mode, text.shorten(", ".join(it.writes), 80)) for it in briefs]
    text.show([*text.table(("Role", "Version", "Mode", "Writes"), rows), "", "The briefs are valid."])


@roles.command("schema")
def brief_schema(as_json: Json = True) -> None:
    """Print the JSON Schema of a brief, for an editor."""
    from roles.brief import Brief

    text.show_json(Brief.model_json_schema())


@predicates.command("check")
def check_predicates(as_json: Json = False) -> None:
    """Check every predicate against the record's schema, its version and the golden set."""
    from ledger.store import Store
    from predicates.producers import fields_without_producer

    workspace = start()
    rules = workspace.next_config(Store(workspace.url_to_read), going_live=True).rules
    sizes = {"gates": len(rules.gates), "plays": len(rules.plays), "flags": len(rules.flags), "caps": len(rules.caps)}
    by_hand = fields_without_producer(rules)
    if as_json:
        text.show_json({"ok": True, **sizes, "without_producer": by_hand})
        return
    lines = [f"The predicates are valid: {', '.join(f'{size} {name}' for name, size in sizes.items())}."]
    if by_hand:
        lines += ["", "Nothing fills these by itself. They need `pulse record`, or events from your own systems.", ""]
        lines += text.table(("Field", "Read by"), [(field, ", ".join(readers)) for field, readers in by_hand.items()])
    text.show(lines)
