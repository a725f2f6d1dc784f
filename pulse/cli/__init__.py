"""The `pulse` command. Each command imports what it needs when it runs, so that none waits for the others' imports."""

import gc
import os
import sys

import typer

from ledger.errors import PulseError
from pulse.cli import (
    access,
    after_sale,
    agents,
    artifacts,
    backtest,
    backup,
    check,
    coach,
    columns,
    connect,
    forecast,
    forget,
    golden,
    leads,
    load,
    look,
    note,
    operate,
    queues,
    quotes,
    ring,
    rules,
    slack,
    taps,
)
from pulse.cli.text import clean

app = typer.Typer(
    help="Pulse keeps what is known about each deal, and hands the deal on when a gate passes.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    *(operate.demo, operate.init, operate.serve, load.ingest, load.extract, load.manifest, columns.columns),
    *(connect.sync, connect.doctor, taps.inbox, taps.place, taps.questions, taps.answer, slack.messages),
    *(look.deals, look.deal, forecast.forecast, look.events, look.document, look.fields, look.people),
    *(note.record, note.dispute, note.waive, note.snooze, note.ack, note.merge),
    *(quotes.quote, quotes.desk, quotes.approve, after_sale.billing, after_sale.telemetry, after_sale.delivery),
    artifacts.artifact,
    backtest.backtest,
    *(agents.run, agents.runs),
    *(rules.observe, rules.what_if, rules.migrate, rules.rederive),
    *(operate.status, operate.reload, operate.resume, check.verify, backup.backup, backup.restore, forget.forget),
):
    app.command()(command)
app.add_typer(access.access, name="access")
app.add_typer(artifacts.artifacts, name="artifacts")
app.add_typer(coach.coach, name="coach")
app.add_typer(leads.leads, name="leads")
app.add_typer(after_sale.invoices, name="invoices")
app.add_typer(queues.dead_letters, name="dead-letters")
app.add_typer(queues.outbox, name="outbox")
app.add_typer(ring.ring, name="ring")
app.add_typer(slack.slack, name="slack")
app.add_typer(golden.golden, name="golden")
app.add_typer(check.roles, name="roles")
app.add_typer(check.predicates, name="predicates")


def main() -> None:
    gc.set_threshold(200_000, 50, 100)  # A load holds millions of objects, and hardly a cycle among them.
    try:
        app()
    except PulseError as error:
        sys.exit("\n".join(map(clean, str(error).split("\n"))))
    except BrokenPipeError:  # As in `pulse events | head`.
        os._exit(0)
    except OSError as error:
        sys.exit(clean(f"{error.filename}: {error.strerror}." if error.filename else str(error)))
