"""Sorts the tables of one file into deals, history and companies, and loads them as one view of the CRM."""

from collections import defaultdict
from collections.abc import Sequence

from ledger.errors import InvalidInput, Problem
from ledger.logs import log
from pulse.ingest.column_maps import kept_maps, unknown_layout
from pulse.ingest.companies import enrich, keep_companies
from pulse.ingest.exports import Snapshots
from pulse.ingest.histories import read_moves
from pulse.ingest.job import Job
from pulse.ingest.kept_tables import Table
from pulse.ingest.known_deals import KnownDeals
from skills.files.archives import tables_in, text_table
from skills.files.crm_columns import UnknownLayout, find_layout
from skills.files.crm_names import Kind
from skills.files.crm_salesforce import joined, worth_reading
from skills.files.table import TableText


def crm_tables(data: bytes, file: str, encoding: str | None) -> list[TableText]:
    if found := joined(tables_in(data, file, encoding, worth_reading)):
        return found
    raise InvalidInput([Problem("there is no table in this. Pulse reads CSV, XLSX and XLS, zipped or not.", file)])


def read_packed(data: bytes, file: str, job: Job) -> None:
    _load(crm_tables(data, file, job.options.encoding), file, job)


def read_snapshot(text: str, file: str, job: Job) -> None:
    _load([text_table(text, file)], file, job)


def _load(texts: Sequence[TableText], file: str, job: Job) -> None:
    tables = _by_kind(texts, file, job)
    job.skills.add("read_crm_export")
    known = KnownDeals(job)
    snapshots = Snapshots(job, known)
    if tables["deals"]:
        snapshots.read(tables["deals"])
    if tables["history"]:
        snapshots.add_moves(read_moves(tables["history"], job, known))
    snapshots.restate_later()
    is_new = bool(tables["companies"]) and keep_companies(tables["companies"], job)
    if tables["companies"] or snapshots.changed:
        enrich(None if tables["companies"] else snapshots.changed, is_new, snapshots.changed, file, job, known)


def _by_kind(texts: Sequence[TableText], file: str, job: Job) -> dict[Kind, list[Table]]:
    maps = list(kept_maps(job.home).values())
    tables: dict[Kind, list[Table]] = defaultdict(list)
    unknown = []
    for text in texts:
        try:
            layout = find_layout(text.text, text.file, maps)
            tables[layout.kind].append(Table(text.file, text.text, layout, job.options.date_order))
        except UnknownLayout as refusal:
            unknown.append((text, refusal))
    if not tables:
        raise unknown_layout(unknown, file, job.reader.config.rules.basis.stages)
    if unknown:
        names = [text.file for text, _ in unknown]
        log.warning(
            "passed over tables that Pulse does not know. If they list deals, see `pulse columns`", tables=names[:20]
        )
    return tables
