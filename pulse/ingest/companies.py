"""Adds what a CRM's tables of companies say to the deals that name those companies."""

from collections.abc import Collection, Sequence

from ledger.errors import InvalidInput, Problem
from ledger.logs import log
from ledger.times import iso
from pulse.ingest.job import Job
from pulse.ingest.kept_tables import Table, keep, read_kept, warn_of
from pulse.ingest.known_deals import KnownDeals
from skills.files.crm_companies import Company, Directory, enriched, read_companies
from skills.files.export_events import COMPANIES_SOURCE, fingerprint
from skills.files.export_rows import state


def keep_companies(tables: Sequence[Table], job: Job) -> bool:
    """Whether they are new to the ledger."""
    found = [read_companies(table.text, table.file, table.layout) for table in tables]
    for companies in found:
        job.reading.problems += companies.problems
        warn_of(companies.notes)
    if rows := [row for companies in found for row in companies.rows]:
        return keep(tables, COMPANIES_SOURCE, f"companies-{fingerprint(rows)}", job).is_new
    if not (job.reading.lines or job.reading.unchanged or job.reading.problems):
        raise InvalidInput([Problem("this table has a header and no companies.", tables[0].file)])
    return False


def enrich(
    deals: Collection[str] | None, overrules: bool, live: Collection[str], file: str, job: Job, known: KnownDeals
) -> None:
    """None is every deal. Only for the `live` ones, which have other news in this file, may anyone be notified."""
    tables = list(read_kept(job, COMPANIES_SOURCE, _rows))
    if not tables:
        return
    directory, matched = Directory(rows for _, rows in tables), 0
    for deal, entries in (known.all() if deals is None else known.of(deals)).items():
        company = state(entries).get("company", {})
        listed = directory.about(company)
        matched += bool(listed)
        if (fuller := enriched(company, listed, overrules)) != company:
            at = iso(max(tables[-1][0], entries[-1].at_us + 1))
            raw = {
                "type": "deal",
                "key": f"{COMPANIES_SOURCE}:{at}",
                "deal": deal,
                "at": at,
                "source": COMPANIES_SOURCE,
            }
            job.add([(None, raw | {"company": fuller})], file, is_history=deal not in live)
        elif listed and deals is None and not live:
            job.reading.unchanged += 1
    if deals is None and not matched:
        log.info("no deal names one of these companies yet. They are kept for the next export of deals", file=file)


def listed_companies(job: Job) -> Directory:
    return Directory(rows for _, rows in read_kept(job, COMPANIES_SOURCE, _rows))


def _rows(tables: Sequence[Table]) -> list[Company]:
    return [row for table in tables for row in read_companies(table.text, table.file, table.layout).rows]
