"""Commands that read the ledger."""

import sys
from typing import Annotated, Literal

import typer

from ledger.errors import NotFound
from ledger.times import now_us
from pulse.cli import text
from pulse.cli.shared import AsOf, DealId, Json, moment, open_reader
from pulse.cli.views import pipeline, story

Persona = Literal["user", "champion", "decider"]


def deals(
    as_of: AsOf = None,
    closed_too: Annotated[bool, typer.Option("--all", help="List closed deals too, as --json always does.")] = False,
    as_json: Json = False,
) -> None:
    """Show the pipeline."""
    from actors.stored_deals import deal_lengths

    reader = open_reader()
    found = reader.deals(now_us(), moment(as_of, reader, "--as-of"))
    if as_json:
        text.show_json(found)
    elif as_of and not found and deal_lengths(reader.store):
        text.show([text.clean(f"There were no deals as of {as_of}: every deal's first event is later.")])
    else:
        text.show(pipeline(found, closed_too))


def deal(
    deal: DealId,
    as_of: AsOf = None,
    persona: Annotated[Persona | None, typer.Option(help="Only the evidence that names this persona.")] = None,
    full: Annotated[bool, typer.Option("--full", help="Show every statement and change, not the latest few.")] = False,
    as_json: Json = False,
) -> None:
    """Show one deal: what is known, who said it, what is due, what blocks it, and the risks."""
    reader = open_reader()
    found = reader.deal(deal, now_us(), moment(as_of, reader, "--as-of"), persona)
    if as_json:
        text.show_json(found)
    else:
        text.show(story(found, reader.config.rules.basis.zone, full))


def events(
    deal: Annotated[str | None, typer.Option(metavar="ID", help="Only this deal's.")] = None,
    kind: Annotated[str | None, typer.Option("--type", metavar="TYPE", help="Only this type, such as handoff.")] = None,
    _: Annotated[bool, typer.Option("--json", help="The output is JSON lines either way.")] = False,
) -> None:
    """Print the ledger, one JSON object a line."""
    for event in open_reader().events(deal, kind):
        text.show_json(event)


def document(
    deal: DealId,
    name: Annotated[str, typer.Argument(metavar="DOCUMENT", help="The `document` of a piece of evidence.")],
    as_json: Json = False,
) -> None:
    """Print a stored transcript. Offsets in evidence count its characters."""
    stored = [entry.data for entry in open_reader().entries(deal) if entry.type == "document"]
    revisions = [data for data in stored if data["document"] == name]
    if not revisions:
        known = ", ".join(dict.fromkeys(data["document"] for data in stored))
        raise NotFound(f"Deal {deal!r} has no document {name!r}. It has: {known or 'none'}.")
    latest = max(revisions, key=lambda data: data.get("revision", 0))
    if as_json:
        text.show_json(latest)
    elif sys.stdout.isatty():
        text.show(map(text.clean, latest["text"].split("\n")))
    else:
        sys.stdout.buffer.write(latest["text"].encode())


def fields(
    variables: Annotated[bool, typer.Option("--all", help="List every variable that a predicate can read.")] = False,
    as_json: Json = False,
) -> None:
    """List the fields that evidence can set."""
    from ledger.record.schema import FIELDS
    from predicates.producers import producers_of

    rules = open_reader().config.rules
    found = [
        {
            "name": name,
            "type": it.type,
            "choices": it.choices,
            "filled_by": ", ".join(producers_of(name, rules)) or None if name in FIELDS else None,
        }
        for name, it in rules.variables.items()
        if variables or name in FIELDS
    ]
    if as_json:
        text.show_json(found)
    else:
        rows = [(it["name"], " | ".join(it["choices"] or ()) or it["type"], it["filled_by"]) for it in found]
        text.show(text.table(("Name", "Type", "Filled by"), rows))


def people(as_json: Json = False) -> None:
    """List the sellers that Pulse knows: those in pulse.yaml, and the owners in a connected CRM."""
    reader = open_reader()
    team = reader.config.policy.team
    found = [{"name": it.name, "email": it.email, "role": it.role, "source": "pulse.yaml"} for it in team.people]
    for it in reader.crm_people():
        if not (team.find(it.get("email")) or team.find(it.get("name"))):
            found.append({"name": it.get("name"), "email": it.get("email"), "role": "rep", "source": it["source"]})
    if as_json:
        text.show_json(found)
    elif not found:
        text.show(["Nobody yet. List them under `people` in pulse.yaml, or connect a CRM."])
    else:
        text.show(text.table(("Name", "Email", "Role", "From"), [list(it.values()) for it in found]))
