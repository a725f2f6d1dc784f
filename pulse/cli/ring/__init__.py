"""`pulse ring`: the principal's commands."""

import typer

from pulse.cli.ring import scouts, steward

ring = typer.Typer(help="The chief of staff, the architect, the steward and the scouts.", no_args_is_help=True)
for command in (*scouts.COMMANDS, *steward.COMMANDS):
    ring.command()(command)
