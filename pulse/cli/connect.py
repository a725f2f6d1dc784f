"""Commands that call the workspace's connections."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ledger.errors import PulseError
from pulse.cli import text
from pulse.cli.shared import Json, start

if TYPE_CHECKING:
    from pulse.workspace import Workspace

Names = Annotated[
    list[str] | None, typer.Argument(metavar="[NAME]...", help="Connections in pulse.yaml. Default: all.")
]


def sync(
    names: Names = None,
    cues: Annotated[list[str] | None, typer.Option("--cue", hidden=True)] = None,
    for_serve: Annotated[bool, typer.Option("--for-serve", hidden=True)] = False,
    as_json: Json = False,
) -> None:
    """Read what is new from the connections now. `pulse serve` does this by itself."""
    from ledger.logs import log
    from pulse.sources.connections import named, open_source
    from pulse.sources.sync import Sync
    from pulse.writing import running_serve, writing
    from skills.services.source import Listener

    workspace, results = start(service=for_serve), dict[str, dict[str, Any]]()
    if for_serve and not running_serve(workspace):  # It has been killed, and this must not take its place.
        return
    with writing(workspace) as (reader, destination):
        for connection in named(names or (), reader.config):
            name = connection.name
            try:
                if isinstance(source := open_source(connection), Listener):
                    if names:
                        raise PulseError(f"it is not polled. Its sender posts to /v1/hooks/{name} of `pulse serve`.")
                    continue
                with _turn_to_poll(workspace, name):
                    run = Sync(connection, reader, destination)
                    own = [it.partition("=")[2] for it in cues or () if it.startswith(f"{name}=")]
                    run.poll(source, own, (lambda _: None) if for_serve else _show_progress)
                results[name] = asdict(run.done)
            except PulseError as error:
                results[name] = {"error": str(error)}
    failed = {name: it["error"] for name, it in results.items() if "error" in it}
    if for_serve:
        for name, cause in failed.items():
            log.warning("sync_failed", connection=name, cause=cause)
        return
    if as_json:
        text.show_json(results)
    elif lines := [_line(name, it) for name, it in results.items() if name not in failed]:
        text.show(lines)
    if failed:
        raise PulseError("\n".join(f"{name}: {cause}" for name, cause in failed.items()))


def doctor(names: Names = None, as_json: Json = False) -> None:
    """Test Slack and each connection in pulse.yaml, and say what would stop it. It changes nothing."""
    from pulse.reading import Reader
    from pulse.sources.connections import named, open_source
    from pulse.sources.known import Ledger
    from skills.services.source import Check

    workspace = start()
    reader = Reader.of(workspace)
    if not workspace.served_at:  # An edit is tested before it is in force.
        reader.config = workspace.config(reader.config.texts)
    found: list[tuple[str, Check]] = []
    settings = reader.config.settings
    others = [it for it in names or () if it != "slack" or not settings.slack]
    is_slack_alone = settings.slack and not others and (names or not settings.connections)
    for connection in () if is_slack_alone else named(others, reader.config):
        try:
            for check in open_source(connection).check(Ledger(reader)):
                found.append((connection.name, check))
        except PulseError as error:
            found.append((connection.name, Check("connection", False, str(error))))
    if settings.slack and (not names or "slack" in names):
        from pulse.slack.checks import checks

        found += [("slack", check) for check in checks(reader, settings.slack)]
    if as_json:
        text.show_json([{"connection": name, **check._asdict()} for name, check in found])
    else:
        rows = [(name, it.subject, "ok" if it.ok else "FAILS", it.note) for name, it in found]
        text.show(text.table(("Connection", "Check", "Result", "Note"), rows))
    if not all(check.ok for _, check in found):
        raise typer.Exit(1)


@contextmanager
def _turn_to_poll(workspace: "Workspace", name: str) -> Iterator[None]:
    """Two polls at once would each move the cursor."""
    from filelock import FileLock

    workspace.home.mkdir(mode=0o700, parents=True, exist_ok=True)
    with FileLock(workspace.home / f".sync-{name}.lock", mode=0o600):
        yield


def _show_progress(events: int) -> None:
    if events and sys.stderr.isatty():
        typer.echo(f"{text.count(events, 'event')}\r", err=True, nl=False)


def _line(name: str, done: dict[str, int]) -> str:
    skipped = f" {done['skipped']:,} skipped." if done["skipped"] else ""
    return f"{name}: accepted {text.count(done['accepted'], 'event')}; {done['duplicates']:,} already known.{skipped}"
