"""`pulse ring`: the principal's commands."""

import typer

ring = typer.Typer(help="The chief of staff, the architect, the steward and the scouts.", no_args_is_help=True)
