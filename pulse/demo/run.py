"""Serves a throwaway workspace, and runs the commands that a user would against it."""

import os
import shlex
import subprocess
import sys
import tempfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

import typer

from ledger.errors import PulseError
from pulse.demo.company import EXPORTED_DAYS_AGO, REP, STORY, company_files
from pulse.serving import serve
from pulse.workspace import Workspace


def run_demo(port: int, once: bool) -> None:
    # The invented company must never reach a real ledger or cluster.
    for name in [name for name in os.environ if name.startswith("PULSE_") or name == "RAY_ADDRESS"]:
        if name != "PULSE_ENCODER":
            del os.environ[name]
    with tempfile.TemporaryDirectory(prefix="pulse-demo-") as folder:
        home, now = Path(folder), datetime.now(UTC)
        written = company_files(now)
        for name, text in written.items():
            (home / name).write_text(text)
        calls = [name for name in written if name.startswith(STORY)]
        commands = [
            ["ingest", "deals-then.csv", "--at", f"{now.date() - timedelta(EXPORTED_DAYS_AGO)}"],
            ["ingest", "notes.jsonl", "deals-now.csv"],
            ["ingest", *calls, "--deal", STORY, "--rep", REP],
            ["status"],
            ["deals", "--all"],
            ["deal", STORY],
            ["coach", "calls", "--rep", REP, "--last", "1"],
        ]

        def tour(url: str) -> bool:
            for command in commands:
                typer.secho(f"\n$ pulse {shlex.join(command)}", fg="cyan")
                environment = {**os.environ, "PULSE_HOME": folder}
                if subprocess.run([sys.executable, "-m", "pulse", *command], cwd=home, env=environment).returncode:
                    raise PulseError("The demo stopped at that command.")
            if not once:
                typer.echo(f"\nServing at {url} until Ctrl-C. In another terminal:\n  export PULSE_HOME={folder}")
                typer.echo(f"  pulse record {STORY} commercial.proposalAccepted yes --buyer 'Tomas Brandt'")
                typer.echo(f'  curl -H "Authorization: Bearer $(cat $PULSE_HOME/api_token)" {url}/v1/deals/{STORY}')
            return not once

        typer.echo("Starting Ray for Larkspur, an invented company.")
        serve(Workspace(home), "127.0.0.1", port, tour, is_demo=True)
