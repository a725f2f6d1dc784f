"""Compares a CRM's export of deals with what the ledger knew at its moment."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any

from ledger.errors import InvalidInput, Problem
from ledger.events import EXPORT_SOURCE
from ledger.logs import log
from ledger.times import iso
from pulse.ingest.job import Job
from pulse.ingest.kept_tables import Table, keep, read_kept, warn_of
from pulse.ingest.known_deals import KnownDeals
from skills.files.crm_export import Export, read_export
from skills.files.export_events import change, fingerprint, move_event, unmapped
from skills.files.export_rows import Row, identified, joined_parts, rows_of, sound_moves, state


class Snapshots:
    """The `deal` events that the tables of one file give."""

    def __init__(self, job: Job, known: KnownDeals) -> None:
        self.changed: set[str] = set()  # The deals that the export has news of.
        self._job, self._known, self._basis = job, known, job.reader.config.rules.basis
        self._touched: dict[str, int] = {}  # The earliest moment at which each deal has a new event.
        self._at_us: int | None = None
        self._previous_us: int | None = None
        self._unchanged: list[Row] = []

    def read(self, tables: Sequence[Table]) -> None:
        job, stages = self._job, self._basis.stages
        exports = self._exports(tables)
        if not any(export.rows or export.problems for export in exports):
            raise InvalidInput([Problem("this export has a header and no deals.", tables[0].file)])
        for table, export in zip(tables, exports, strict=True):
            job.reading.problems += export.problems
            _warn(table, export)
        rows, clashes = self._rows(tables, exports)
        document = f"export-{fingerprint({'deal': row.deal, 'moves': row.moves, **row.said} for row in rows)}"
        rows, strays = unmapped(rows, stages.find, stages)
        job.reading.problems += [*clashes, *strays]
        if not rows:
            return
        at_us, _, others_us = keep(tables, EXPORT_SOURCE, document, job)
        job.is_first_sync |= not others_us
        self._at_us, self._previous_us = at_us, max((it for it in others_us if it < at_us), default=None)

        rows = self._with_ids(rows, at_us)
        self.add_moves(self._moves_of([row for row in rows if row.moves], at_us))
        events = list(self._changes(rows, at_us))
        self._add(((row, raw) for row, raw, _ in events), is_history=False)
        job.reading.unchanged += len(rows) - len(events)
        self.changed = {row.deal for row, _, is_new in events if is_new}
        self._unchanged = [row for row in rows if row.deal not in self.changed]
        self._touched = dict.fromkeys(self.changed, at_us) | self._touched

    def add_moves(self, rows: Sequence[Row]) -> None:
        """A move since the last export, in a file with the next, is that export's news with a better date."""
        known = self._known.of(row.deal for row in rows)
        taken = {(deal, entry.key) for deal, entries in known.items() for entry in entries}
        found: dict[bool, list[tuple[Row, dict[str, Any]]]] = {True: [], False: []}
        for row in rows:
            for at_us, said in row.moves:
                raw = move_event(row.deal, at_us, said)
                if (row.deal, raw["key"]) in taken:
                    self._job.reading.unchanged += 1
                    continue
                found[self._previous_us is None or at_us <= self._previous_us].append((row, raw))
                self._touched[row.deal] = min(at_us, self._touched.get(row.deal, at_us))
        for is_history, events in found.items():
            self._add(events, is_history)

    def restate_later(self) -> None:
        """A later export stored nothing for deals that it showed unchanged. Now that events come between, it has to."""
        if not self._touched:
            return
        since_us = min(self._touched.values())
        later = read_kept(self._job, EXPORT_SOURCE, self._rows_kept, lambda at_us: since_us <= at_us != self._at_us)
        for at_us, rows in later:
            self._restate(self._with_ids(rows, at_us), at_us)
        if self._at_us is not None:  # For the history that came in the same file.
            self._restate(self._unchanged, self._at_us)

    def _restate(self, rows: Sequence[Row], at_us: int) -> None:
        again = [row for row in rows if self._touched.get(row.deal, at_us + 1) <= at_us]
        self._add([(row, raw) for row, raw, is_new in self._changes(again, at_us) if is_new], is_history=True)

    def _exports(self, tables: Sequence[Table]) -> list[Export]:
        return [
            read_export(it.text, it.file, it.layout, date_order=it.date_order, zone=self._basis.zone) for it in tables
        ]

    def _rows(self, tables: Sequence[Table], exports: Sequence[Export]) -> tuple[list[Row], list[Problem]]:
        return joined_parts(
            [rows_of(it, table.file, self._basis.stages) for table, it in zip(tables, exports, strict=True)]
        )

    def _rows_kept(self, tables: Sequence[Table]) -> list[Row]:
        stages = self._basis.stages
        return unmapped(self._rows(tables, self._exports(tables))[0], stages.find, stages)[0]

    def _with_ids(self, rows: list[Row], at_us: int) -> list[Row]:
        if respelt := self._known.respelt(row.deal for row in rows):
            rows = [row._replace(deal=respelt.get(row.deal, row.deal)) for row in rows]
        return rows if all(row.deal for row in rows) else identified(rows, self._known.all(), at_us, self._basis.stages)

    def _moves_of(self, rows: Sequence[Row], at_us: int) -> list[Row]:
        known, seen_us = self._known.of(row.deal for row in rows), self._previous_us or 0
        seen = {deal: state(it for it in entries if it.at_us <= seen_us) for deal, entries in known.items()}
        return [sound_moves(row, at_us, seen_us, seen.get(row.deal, {}).get("crm_stage")) for row in rows]

    def _changes(self, rows: Sequence[Row], at_us: int) -> Iterator[tuple[Row, dict[str, Any], bool]]:
        """Each event that is worth sending, and whether its key is new."""
        known, at = self._known.of(row.deal for row in rows), iso(at_us)
        merged = self._known.merged(known)
        for row in rows:
            entries = known.get(row.deal, ())
            if raw := change(row, at_us, at, entries):
                stored = next((entry.data for entry in entries if entry.key == raw["key"]), None)
                if stored != raw or row.deal in merged:  # Its copy may not have reached the survivor.
                    yield row, raw, stored is None

    def _add(self, events: Iterable[tuple[Row, dict[str, Any]]], is_history: bool) -> None:
        for file, found in groupby(events, key=lambda it: it[0].file):
            self._job.add(((row.line, raw) for row, raw in found), file, is_history)


def _warn(table: Table, export: Export) -> None:
    warn_of(export.notes)
    if lacking := [name for name in ("id", "amount", "close_date", "owner") if name not in export.columns]:
        advice = {"advice": "if it has one by another name, see `pulse columns`"} if table.layout.unread else {}
        log.warning("the export has no column that Pulse knows for", file=table.file, attributes=lacking, **advice)
