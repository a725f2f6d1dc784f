"""Finds the deals that a CRM's history tells of."""

from collections.abc import Sequence

from ledger.errors import InvalidInput, Problem
from ledger.logs import log
from ledger.record.crm import is_sighting
from pulse.ingest.job import Job
from pulse.ingest.kept_tables import Table, keep
from pulse.ingest.known_deals import KnownDeals
from skills.files.cells import shown
from skills.files.crm_history import read_history
from skills.files.crm_identity import name_id, namesakes
from skills.files.export_events import HISTORY_SOURCE, fingerprint, unmapped
from skills.files.export_rows import Row, state


def read_moves(tables: Sequence[Table], job: Job, known: KnownDeals) -> list[Row]:
    """One row for each move."""
    basis = job.reader.config.rules.basis
    rows: list[Row] = []
    before = len(job.reading.problems)
    for table in tables:
        history = read_history(table.text, table.file, table.layout, date_order=table.date_order, zone=basis.zone)
        job.reading.problems += history.problems
        found = [Row(table.file, it.line, it.deal, it.said, [(it.at_us, it.said)]) for it in history.moves]
        rows += _by_name(found, job, known) if history.by_name else found
    if not rows and len(job.reading.problems) == before:
        if job.reading.lines or job.reading.unchanged:  # A Salesforce data export has the table, used or not.
            return []
        raise InvalidInput([Problem("this history has no change of stage, amount or close date.", tables[0].file)])

    document = f"history-{fingerprint({'deal': row.deal, 'moves': row.moves} for row in rows)}"
    # A history does not say which pipeline a stage is of.
    rows, strays = unmapped(
        rows,
        lambda said: "crm_stage" not in said or basis.stages.in_any_pipeline(said["crm_stage"]),
        basis.stages,
    )
    job.reading.problems += strays
    if rows:
        keep(tables, HISTORY_SOURCE, document, job)
    respelt = known.respelt(row.deal for row in rows)
    rows = [row._replace(deal=respelt.get(row.deal, row.deal)) for row in rows]
    deals = {row.deal for row in rows}
    seen = sum(any(is_sighting(entry.data) for entry in entries) for entries in known.of(deals).values())
    if seen < len(deals):
        log.info(
            "deals in this history are in no export yet. Load one for their names, owners and gates",
            deals=len(deals) - seen,
        )
    return rows


def _by_name(rows: Sequence[Row], job: Job, known: KnownDeals) -> list[Row]:
    named = namesakes({deal: state(entries) for deal, entries in known.all().items()})
    found, refused = [], set()
    for row in rows:
        deals = named.get(name_id({"name": row.deal}), ())
        if len(deals) == 1:
            found.append(row._replace(deal=deals[0]))
        elif row.deal not in refused:
            refused.add(row.deal)
            remedy = "Add" if deals else "Load the deals first, or add"
            fault = f"{len(deals)} deals are named {shown(row.deal)}. {remedy} the ID column to this history."
            job.reading.problems.append(Problem(fault, row.file, row.line))
    return found
