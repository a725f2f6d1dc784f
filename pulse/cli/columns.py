"""The command that shows, proposes and keeps column maps."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from pulse.cli import text
from pulse.cli.shared import Encoding, Json, start

if TYPE_CHECKING:
    from ledger.record.params import StageMap
    from skills.files.crm_proposal import Proposal


def columns(
    file: Annotated[Path, typer.Argument(help="A CRM's export.")],
    accept: Annotated[
        bool, typer.Option("--accept", help="Keep the map in the workspace, where you can edit it.")
    ] = False,
    table: Annotated[
        Literal["deals", "history", "companies"] | None, typer.Option(help="What it lists, if Pulse mistakes that.")
    ] = None,
    sheet: Annotated[str | None, typer.Option(metavar="NAME", help="Only this sheet, or this file of a zip.")] = None,
    encoding: Encoding = None,
    as_json: Json = False,
) -> None:
    """Show what Pulse takes each column of an export to hold, and keep that map for the next one.

    Deals: id, name, crm_stage, pipeline, amount, currency, close_date, created, owner, forecast_category,
    lost_reason, outcome, is_won, is_lost, is_closed, deleted, contacts, contact_email, contact_title, closed,
    closed_amount, stage_since, `entered STAGE`, any field in `pulse fields`, and all that companies have.

    History: id, name, changed_at, crm_stage, from_stage, amount, currency, close_date, field, old_value, new_value.

    Companies: company.id, company.name, company.domain, company.industry, company.country, company.employees,
    company.revenue, company.revenue_thousands, company.revenue_millions.

    Any table: ignore.
    """
    from ledger.errors import InvalidInput, Problem
    from pulse.ingest.column_maps import keep_map, kept_maps
    from pulse.ingest.crm_files import crm_tables
    from pulse.ingest.files import name_of, read_bytes
    from skills.files.crm_columns import nearest_layout
    from skills.files.crm_proposal import propose

    workspace = start()
    stages, maps = workspace.config().rules.basis.stages, kept_maps(workspace.home)
    tables = crm_tables(read_bytes(file), name_of(file), encoding)
    found = []
    for it in tables:
        if not sheet or len(tables) == 1 or it.file.endswith((f"[{sheet}]", f"/{sheet}")):
            known = nearest_layout(it.text, list(maps.values()))
            is_read = known and not known.missing and table in (None, known.kind)
            if proposal := propose(it.text, stages, table, known if is_read else None):
                found.append((it.file, proposal))
    if not found:
        names = f" It holds {', '.join(it.file for it in tables[:20])}." if sheet else ""
        raise InvalidInput([Problem(f"there is no such table with a header in this.{names}", name_of(file))])
    found = [it for it in found if not it[1].missing] or found[:1]

    shown = []
    for name, proposal in found:
        path = next((path for path, kept in maps.items() if kept == proposal.column_map), None)
        if accept and not path:
            workspace.create()
            maps[path := keep_map(proposal.column_map, workspace.home)] = proposal.column_map
        about = {"file": name, "kept_in": path and name_of(path), "missing": proposal.missing}
        shown.append(about | proposal.column_map.model_dump() | {"unknown_stages": _unknown_stages(proposal, stages)})
        if not as_json:
            text.show(_lines(name, proposal, path, stages))
    if as_json:
        text.show_json(shown)


def _lines(name: str, proposal: "Proposal", path: Path | None, stages: "StageMap") -> list[str]:
    rows = [
        (heading, proposal.column_map.role_of(heading) or "(as usual)", text.shorten(" | ".join(cells[:3]), 60))
        for heading, cells in proposal.cells.items()
    ]
    notes = [f"This map is kept in {path}. Edit it there." if path else "Add --accept to keep this map, and edit it."]
    if proposal.missing:
        notes.append(f"Pulse cannot use it until a column holds: {', '.join(proposal.missing)}.")
    if unknown := _unknown_stages(proposal, stages):
        notes.append(f"Add these stages to stages.yaml: {', '.join(unknown[:30])}.")
    table = text.table(("Column", "Holds", "Cells"), rows)
    return [text.heading(f"{name}: {proposal.column_map.table}"), *table, "", *map(text.clean, notes), ""]


def _unknown_stages(proposal: "Proposal", stages: "StageMap") -> list[str]:
    role_of = proposal.column_map.role_of
    names = (cell for heading, cells in proposal.cells.items() if role_of(heading) == "crm_stage" for cell in cells)
    return [name for name in dict.fromkeys(names) if not stages.in_any_pipeline(name)]
