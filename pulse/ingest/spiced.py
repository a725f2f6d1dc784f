"""Imports SPICED records as Level 1 values, which are unattested and never override evidence."""

from ledger.logs import log
from ledger.times import iso
from pulse.ingest.job import Job
from pulse.ingest.kept_tables import warn_of
from pulse.ingest.known_deals import KnownDeals
from skills.files.export_events import fingerprint
from skills.files.spiced_records import read_records

SOURCE = "spiced-import"


def read_spiced(text: str, file: str, job: Job) -> None:
    """Like an export, a record is dated by `--at` or else by its first load."""
    imported = read_records(text, file, job.options.deal, job.options.date_order)
    job.reading.problems += imported.problems
    warn_of(imported.notes)
    if imported.derived:
        log.warning("ignored values that Pulse derives itself", file=file, fields=sorted(imported.derived))
    known = KnownDeals(job).of(deal for _, deal, _ in imported.records)
    given_us = job.options.at_us
    at = iso(job.now_us + len(job.reading.lines) if given_us is None else given_us)  # Later files come later.
    for number, deal, properties in imported.records:
        name = f"{SOURCE}:{fingerprint([properties])}"
        if not properties:
            log.warning("this record holds nothing to import", file=file, deal=deal)
        elif given_us is None and any(entry.key.startswith(name) for entry in known.get(deal, ())):
            job.reading.unchanged += 1
        else:
            raw = {"type": "deal", "key": f"{name}:{at}", "deal": deal, "at": at, "source": SOURCE}
            job.add([(number, raw | {"properties": properties})], file)
