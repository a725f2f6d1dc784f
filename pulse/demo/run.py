"""Fills a throwaway workspace, serves it, and hands out the ways in."""

import os
import shlex
import subprocess
import sys
import tempfile
import threading
import webbrowser
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import typer

from ledger.errors import PulseError
from ledger.times import now_us
from pulse.access.keys import grant
from pulse.backtest.running import backtest, keep
from pulse.client import Client
from pulse.demo.company import REP, STORY
from pulse.demo.past import live_through
from pulse.demo.team import VISITORS
from pulse.demo.trickle import trickle
from pulse.reading import Reader
from pulse.serving import serve
from pulse.workspace import Workspace
from pulse.writing import running_serve

_TOUR = (["status"], ["deals"], ["deal", STORY], ["coach", "calls", "--rep", REP, "--last", "1"])


def run_demo(port: int, once: bool) -> None:
    # The invented company must never reach a real ledger or cluster, or spend anybody's money.
    for name in [name for name in os.environ if name.startswith(("PULSE_", "ANTHROPIC_")) or name == "RAY_ADDRESS"]:
        if name != "PULSE_ENCODER":
            del os.environ[name]
    with tempfile.TemporaryDirectory(prefix="pulse-demo-") as folder:
        typer.echo("Loading Larkspur, an invented company.")
        live_through(workspace := Workspace(Path(folder)), datetime.now(UTC).replace(microsecond=0))
        with closing((reader := Reader.of(workspace)).store), ThreadPoolExecutor() as meanwhile:
            tested = meanwhile.submit(backtest, reader.store, reader.config.rules)

            def when_up(url: str) -> bool:
                if not isinstance(client := running_serve(workspace), Client):
                    return False  # It was stopped as it came up.
                keep(tested.result(), reader.config.rules, client, now_us())
                if not once:
                    _invite(reader, url, folder)
                    threading.Thread(target=trickle, args=(client, reader.config.rules), daemon=True).start()
                client.artifact(STORY, "pre-call-brief", upgrade=False)
                if once:
                    _tour(folder)
                return not once

            typer.echo("Starting Ray.")
            serve(workspace, "127.0.0.1", port, when_up, is_demo=True)


def _invite(reader: Reader, url: str, folder: str) -> None:
    """These are tokens, which unlike links can be used again, to go back and forth between the roles."""
    links = {it: grant(reader.store, reader.config.policy.team, it, "token", now_us()).link(url) for it in VISITORS}
    typer.echo(f"\nServing at {url} until Ctrl-C. Sign in as:")
    for name, role in VISITORS.items():
        typer.secho(f"\n{name}, {role}" if name != role else f"\nThe {role}, who can kill a shard", bold=True)
        typer.echo(links[name])
    typer.echo(f"\nFor commands, in another terminal: export PULSE_HOME={folder}")
    # With no desktop, a text browser would take over the terminal.
    if sys.stdout.isatty() and (sys.platform == "darwin" or os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY"}):
        threading.Thread(target=webbrowser.open, args=(next(iter(links.values())),), daemon=True).start()


def _tour(folder: str) -> None:
    for command in _TOUR:
        typer.secho(f"\n$ pulse {shlex.join(command)}", fg="cyan")
        if subprocess.run(
            [sys.executable, "-m", "pulse", *command], env=os.environ | {"PULSE_HOME": folder}
        ).returncode:
            raise PulseError("The demo stopped at that command.")
