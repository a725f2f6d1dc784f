"""Commands for the documents that Pulse drafts."""

from pathlib import Path
from typing import Annotated, Any

import typer

from ledger.errors import PulseError
from ledger.times import now_us
from pulse.cli import text
from pulse.cli.shared import DealId, Json, open_reader, start, warn_of_edits

artifacts = typer.Typer(help="Stored artifacts, their kinds, and what the model has cost.", no_args_is_help=True)
Out = Annotated[Path | None, typer.Option(metavar="FILE", help="Save it as a .md or .docx file.")]
Force = Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")]


def artifact(
    deal: DealId,
    kind: Annotated[str, typer.Argument(help="Such as pre-call-brief or sow. `pulse artifacts kinds` lists them.")],
    out: Out = None,
    force: Force = False,
    upgrade: Annotated[bool, typer.Option("--upgrade", help="Ask the model if a template version is stored.")] = False,
    as_json: Json = False,
) -> None:
    """Draft a document from a deal's evidence, or give the stored one if nothing has changed."""
    from pulse.artifacts import make
    from pulse.client import Client
    from pulse.loading import OPERATOR
    from pulse.writing import writing

    _check(out, force)
    with writing(workspace := start()) as (reader, destination):  # Only to put edits in force: a call may be slow.
        deal = reader.snapshot(deal)[0]
    if isinstance(destination, Client):
        warn_of_edits(workspace, reader)
        made = destination.artifact(deal, kind, upgrade)
    else:
        made = make(reader, deal, kind, OPERATOR, upgrade)
    _give(made, out, as_json)
    if made["why"] and not as_json:
        where = " where `pulse serve` runs" if isinstance(destination, Client) and "not set" in made["why"] else ""
        typer.echo(text.clean(f"Template version: {made['why']}{where}. --upgrade tries the model again."), err=True)


@artifacts.command("list")
def listed(
    deal: Annotated[str | None, typer.Argument(metavar="[DEAL]", help="Default: every deal.")] = None,
    as_json: Json = False,
) -> None:
    """List the stored artifacts."""
    from pulse import artifacts as stored

    found = stored.listed(open_reader(), deal)
    if as_json:
        text.show_json(found)
        return
    rows = [
        (
            it["id"],
            it["deal"],
            it["kind"],
            it["at"][:10],
            f"${it['cost_usd']:.4f}",
            it["model"] or f"template: {text.shorten(it['why'], 60)}",
        )
        for it in found
    ]
    header = ("Id", "Deal", "Kind", "Made", "Cost", "By")
    text.show(text.table(header, rows, ["Cost"]) if rows else ["None yet. Make one with `pulse artifact DEAL KIND`."])


@artifacts.command()
def show(
    its_id: Annotated[str, typer.Argument(metavar="ID", help="As `pulse artifacts list` shows it.")],
    out: Out = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Print or save a stored artifact, as it was made."""
    from actors.artifacts.shelf import stored_as

    _check(out, force)
    _give(stored_as(open_reader().store, its_id), out, as_json)


@artifacts.command()
def kinds(as_json: Json = False) -> None:
    """List the kinds of artifact about a deal. Each is a template in the workspace's artifacts/."""
    from actors.artifacts.catalogue import kinds_about
    from skills.artifacts.kinds import DEAL

    shapes = {it.name: it.shape for it in kinds_about(open_reader().config, DEAL)}
    found = [{"kind": name, "title": it.title, "reader": it.reader} for name, it in shapes.items()]
    if as_json:
        text.show_json(found)
    else:
        text.show(text.table(("Kind", "Title", "For the"), [list(it.values()) for it in found]))


@artifacts.command()
def spend(as_json: Json = False) -> None:
    """Show what each role has spent on the model, against its budgets."""
    from actors.artifacts.shelf import spending

    reader = open_reader()
    found = spending(reader.store, reader.config, now_us())
    if as_json:
        text.show_json(found)
        return
    rows = [
        (
            it["role"],
            _of(it["today_usd"], it["model_usd_per_day"]),
            f"{_of(it['rolling_usd'], it['model_usd_rolling'])} in {text.count(it['rolling_days'], 'day')}",
            f"{it['calls']:,}" + (f" ({it['unsettled']} at their worst case)" if it["unsettled"] else ""),
            f"{it['tokens']:,}",
        )
        for it in found
    ]
    capped = {f"Anthropic's monthly cap holds until {it['capped_until'][:10]}." for it in found if it["capped_until"]}
    text.show([*text.table(("Role", "Today", "Rolling", "Calls", "Tokens"), rows), *capped])


def _of(usd: float, limit: float | None) -> str:
    return f"${usd:.4f}" + ("" if limit is None else f" of ${limit:.2f}")


def _check(out: Path | None, force: bool) -> None:
    """Before anything is spent."""
    if out and out.suffix.lower() not in (".md", ".docx"):
        raise PulseError(f"--out takes a name that ends in .md or .docx, not {out.name!r}.")
    if out and not out.parent.is_dir():
        raise PulseError(f"There is no folder {out.parent}.")
    if out and out.exists() and not force:
        raise PulseError(f"{out} exists, and may have been edited. Choose another name, or add --force.")


def _give(made: dict[str, Any], out: Path | None, as_json: bool) -> None:
    from pulse.artifacts import as_file

    if out:
        out.write_bytes(as_file(made, out.suffix.lower()[1:]))
    if as_json:
        text.show_json(made)
    else:
        text.show(map(text.clean, [f"Saved {out}."] if out else made["markdown"].splitlines()))
