"""Commands for Slack: the app to make, and what managers are told."""

import json
from typing import Annotated

import typer

from ledger.errors import PulseError
from pulse.cli import text
from pulse.cli.shared import Json, open_reader, start

slack = typer.Typer(help="Set up Slack.", no_args_is_help=True)


@slack.command()
def manifest() -> None:
    """Print the app to paste into Slack, under Create New App > From a manifest."""
    from skills.slack.app_manifest import app_manifest
    from skills.slack.settings import EVENTS_PATH

    settings, url = start().config().settings, None
    if settings.slack and settings.slack.mode == "http":
        if not settings.public_url:
            raise PulseError("With mode: http, Slack has to reach Pulse. Set public_url in pulse.yaml.")
        url = settings.public_url.rstrip("/") + EVENTS_PATH
    typer.echo(json.dumps(app_manifest(url), indent=2))


def messages(
    last: Annotated[int, typer.Option(min=1, metavar="N", help="How many, ending with the newest.")] = 20,
    as_json: Json = False,
) -> None:
    """Show what managers and the MD have been sent in Slack, or would have been with sending on."""
    from pulse.slack.previews import managers_messages
    from skills.deliver.letter import plain_lines

    reader = open_reader()
    found = list(managers_messages(reader, last))
    if as_json:
        text.show_json(found)
        return
    lines: list[str] = []
    for it in found:
        fate = ": ".join(filter(None, (it["state"], it["note"])))
        lines.append(text.heading(f"{it['at'][:10]} to {it['letter']['person'] or 'nobody'} ({fate})"))
        lines += [*map(text.clean, filter(None, plain_lines(it["letter"]))), ""]
    state = "on" if reader.config.settings.sends_to_slack else "off. `slack: {send: true}` sends those that come after"
    text.show([*(lines or ["There has been no message for a manager."]), f"Sending is {state}."])
