"""Commands that let people in to the dashboard and the API, and shut them out."""

from typing import Annotated

import typer

from ledger.times import now_us
from pulse.cli import text
from pulse.cli.operate import PORT
from pulse.cli.shared import Json, open_reader, start

access = typer.Typer(help="Grant, list and revoke sign-in links and tokens.", no_args_is_help=True)


@access.command()
def grant(
    person: Annotated[str, typer.Argument(help="A name or email from `people` in pulse.yaml, or `operator`.")],
    token: Annotated[bool, typer.Option("--token", help="A token for the API, which also signs in.")] = False,
    days: Annotated[
        int | None, typer.Option(min=1, max=3650, help="Until it expires. Default: 7, or 365 for a token.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Print a link that signs one person in once, with the role that pulse.yaml gives them."""
    from pulse.access import keys
    from pulse.reading import Reader
    from pulse.writing import running_serve, writing

    with writing(workspace := start()) as (_, destination):
        destination.reload()  # They may have been added a moment ago.
    reader, server = Reader.of(workspace), running_serve(workspace)
    team = reader.config.policy.team
    granted = keys.grant(reader.store, team, person, "token" if token else "link", now_us(), days)
    about = keys.described(granted.credential, team)
    base_url = reader.config.settings.public_url or (server.url if server else f"http://127.0.0.1:{PORT}")
    secret = granted.secret if token else granted.link(base_url)
    if as_json:
        text.show_json(about | {about["kind"]: secret})
        return
    text.show([secret])
    use = "Send it as `Authorization: Bearer`" if token else "It signs in once"
    said = f"For {about['person']}, as {about['role']}. {use}, until {about['expires'][:10]}, and is not shown again."
    typer.echo(text.clean(said + ("" if server else " Start `pulse serve` to use it.")), err=True)


@access.command("list")
def list_(as_json: Json = False) -> None:
    """Show the links, tokens and sessions that work."""
    from pulse.access import keys

    reader = open_reader()
    found = keys.listed(reader.store, reader.config.policy.team, now_us())
    if as_json:
        text.show_json(found)
    elif found:
        rows = ((it["id"], it["person"], it["role"], it["kind"], it["issued"][:10], it["expires"][:10]) for it in found)
        text.show(text.table(["ID", "PERSON", "ROLE", "KIND", "ISSUED", "EXPIRES"], rows))
    else:
        text.show(["Nobody can sign in yet. `pulse access grant operator` prints a link."])


@access.command()
def revoke(
    who: Annotated[str, typer.Argument(metavar="PERSON|ID", help="A person, or an id from `pulse access list`.")],
    as_json: Json = False,
) -> None:
    """End all of a person's links, tokens and sessions, or one with its sessions. It holds at once."""
    from pulse.access import keys

    reader = open_reader()
    revoked = keys.revoke(reader.store, reader.config.policy.team, who.strip())
    if as_json:
        text.show_json({"revoked": revoked})
    else:
        text.show([f"Links, tokens and sessions revoked: {revoked:,}."])
