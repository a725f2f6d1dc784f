"""`pulse ring`: the principal's commands."""

import typer

from pulse.cli.ring import adrs, architect, briefs, drafts, notes, scouts, steward

ring = typer.Typer(help="The chief of staff, the architect, the steward and the scouts.", no_args_is_help=True)
for command in (*briefs.COMMANDS, *drafts.COMMANDS, *notes.COMMANDS, *scouts.COMMANDS, *steward.COMMANDS):
    ring.command()(command)
ring.command()(architect.plan)
ring.add_typer(adrs.adr, name="adr")
ring.add_typer(architect.diagnose, name="diagnose")
