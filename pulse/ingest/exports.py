"""Dates a CRM export, and compares it with what the ledger knew then."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import PurePath

import structlog

from ledger.errors import InvalidInput, Problem, TooLarge
from ledger.events import DEAL_STREAM, WORKSPACE_STREAM, Entry, Event, Stored, to_entry
from ledger.times import DAY_US, iso
from pulse.ingest.job import Job
from skills.files.crm_export import read_export
from skills.files.export_events import SOURCE, Row, changes, fingerprint, rows_of, unmapped

log = structlog.get_logger()


def read_snapshot(text: str, file: str, job: Job) -> None:
    export = read_export(text, file, date_order=job.options.date_order)
    if not export.rows and not export.problems:
        raise InvalidInput([Problem("this export has a header and no deals.", file)])
    if lacking := [name for name in ("amount", "close_date", "owner") if name not in export.columns]:
        log.warning("the export has no column that Pulse knows for", file=file, attributes=lacking)
    rows = rows_of(export)
    document = f"export-{fingerprint(rows)}"
    rows, problems = unmapped(rows, job.reader.config.rules.basis.stages, file)
    job.reading.problems += [*export.problems, *problems]
    job.skills.add("read_crm_export")

    loaded = _exports(job, body=False)
    job.is_first_sync |= not loaded
    at_us = job.options.at_us
    if at_us is None:
        # One tick apart, so that several exports in one command take effect in the order given.
        at_us = next((it.at_us for it in loaded if it.key.startswith(document)), job.now_us + len(loaded))
    if at_us > job.now_us + DAY_US:
        raise InvalidInput(
            [Problem("this is over a day in the future. Give the time of the export.", file, field="--at")]
        )
    key = f"{document}:{iso(at_us)}"
    if rows and all(it.key != key for it in loaded):
        kept = {"text": text, "name": PurePath(file).name, "document": document, "date_order": job.options.date_order}
        job.add([(None, {"type": "crm_export", "key": key, "at": iso(at_us), "source": SOURCE, **kept})], file)
    changed = _add_changes(rows, at_us, file, job)
    job.reading.unchanged += len(rows) - len(changed)

    # A later export stored nothing for deals that it showed unchanged. Now that this one comes between, it has to.
    if changed and any(it.at_us > at_us for it in loaded):
        for later in sorted(to_entry(it) for it in _exports(job, body=True) if it.at_us > at_us and it.body):
            name = later.data.get("name", later.key)
            again = [row for row in _rows_kept(later, name, job) if row[1] in changed]
            _add_changes(again, later.at_us, name, job, only_new=True)


def _rows_kept(export: Entry, name: str, job: Job) -> list[Row]:
    """The ledger cannot be edited, so a fault in a stored export must not stop another from loading."""
    try:
        rows = rows_of(read_export(export.data["text"], name, date_order=export.data.get("date_order")))
    except (InvalidInput, TooLarge) as error:
        log.warning("a later export in the ledger cannot be read, and is passed over", key=export.key, why=str(error))
        return []
    return unmapped(rows, job.reader.config.rules.basis.stages, name)[0]


def _exports(job: Job, body: bool) -> list[Stored | Event]:
    stored = job.reader.store.read(WORKSPACE_STREAM, [SOURCE], ["crm_export"], body)
    return [*stored, *(line.event for line in job.reading.lines if line.event.type == "crm_export")]


def _add_changes(rows: list[Row], at_us: int, file: str, job: Job, only_new: bool = False) -> set[str]:
    known = _deal_events({deal for _, deal, _ in rows}, job)
    found = [
        (line, raw)
        for line, raw in changes(rows, at_us, known)
        if not only_new or all(entry.key != raw["key"] for entry in known[raw["deal"]])
    ]
    job.add(found, file)
    return {raw["deal"] for _, raw in found}


def _deal_events(deals: set[str], job: Job) -> dict[str, list[Entry]]:
    events: Iterable[Stored | Event] = [
        *job.reader.store.read(DEAL_STREAM, [deal for deal in deals if "\0" not in deal], ["deal"]),
        *(line.event for line in job.reading.lines if line.event.type == "deal" and line.event.scope in deals),
    ]
    known: dict[str, dict[str, Entry]] = defaultdict(dict)
    for event in events:
        known[event.scope].setdefault(event.key, to_entry(event))
    return defaultdict(list, {deal: list(by_key.values()) for deal, by_key in known.items()})
