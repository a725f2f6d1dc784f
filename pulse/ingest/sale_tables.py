"""Loads a table of invoices or readings. A row that has changed replaces what it said before."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import orjson

from ledger.errors import InvalidInput, NotFound, Problem
from ledger.intake import admit
from pulse.ingest.job import Job
from skills.files.sale_tables import Layout, Row, read_rows

_SKILL_OF = {"invoice": "read_invoices", "reading": "read_telemetry"}
_NOT_CONTENT = ("key", "deal", "revision", "merged_from")


def read_sale_table(layout: Layout, text: str, file: str, job: Job) -> None:
    job.skills.add(_SKILL_OF[layout.kind])
    by_id: dict[str, list[Row]] = defaultdict(list)
    for row in read_rows(layout, text, file, job.reader.config.rules.basis.zone, job.options.date_order):
        if isinstance(row, Problem):
            job.reading.problems.append(row)
        else:
            by_id[row.deal].append(row)
    for name, rows in by_id.items():
        try:
            deal = job.reader.snapshot(name)[0]  # A mistyped id must not start a deal.
        except NotFound as missing:
            job.reading.problems.append(Problem(str(missing), file, rows[0].line, "deal"))
        else:
            _take(layout.kind, deal, list(_without_repeats(rows, layout.kind, file, job)), file, job)


def _without_repeats(rows: list[Row], kind: str, file: str, job: Job) -> Iterator[Row]:
    first: dict[str, Row] = {}
    for row in rows:
        if (earlier := first.setdefault(row.document, row)) is row:
            yield row
        elif kind == "invoice" or earlier.events != row.events:  # Two equal lines of one invoice would add up.
            job.reading.problems.append(Problem(f"line {earlier.line} has this {kind} too. Keep one.", file, row.line))


def _take(kind: str, deal: str, rows: list[Row], file: str, job: Job) -> None:
    stored: dict[str, dict[int, set[bytes]]] = defaultdict(lambda: defaultdict(set))
    for entry in job.entries(deal):
        if entry.type == kind and "document" in entry.data:
            stored[entry.data["document"]][entry.data.get("revision", 0)].add(_content(entry.data))
    for row in rows:
        last = max(stored[row.document], default=-1)
        shared = {"type": kind, "deal": deal, "source": f"{kind}s", "document": row.document, "revision": last + 1}
        events = [shared | it | {"key": f"{row.document}:{last + 1}:{n}"} for n, it in enumerate(row.events)]
        if last >= 0 and _says(events, job.now_us) == stored[row.document][last]:
            job.reading.unchanged += len(events)
        else:
            before, problems = len(job.reading.lines), len(job.reading.problems)
            job.add([(row.line, event) for event in events], file)
            if len(job.reading.problems) > problems:  # A row is taken whole or not at all.
                job.forget_since(before)


def _says(events: list[dict[str, Any]], now_us: int) -> set[bytes]:
    try:
        return {_content(orjson.loads(admit(event, now_us).body)) for event in events}
    except InvalidInput:  # Adding it reports why.
        return set()


def _content(data: dict[str, Any]) -> bytes:
    return orjson.dumps({name: it for name, it in sorted(data.items()) if name not in _NOT_CONTENT})
