"""A CRM's tables as the ledger keeps them: their text, with all that it takes to read them again."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import PurePath
from typing import NamedTuple, TypeVar

from ledger.errors import InvalidInput, Problem, TooLarge
from ledger.events import WORKSPACE_STREAM, Entry, Event, Stored, to_entry
from ledger.logs import log
from ledger.times import DAY_US, iso
from predicates.files import EditableFile
from pulse.ingest.job import Job
from skills.files.crm_columns import Layout, find_layout
from skills.files.crm_map import ColumnMap
from skills.files.date_cells import DateOrder

Read = TypeVar("Read")
_SHOWN_NOTES = 3


class Table(NamedTuple):
    file: str
    text: str
    layout: Layout
    date_order: DateOrder | None


class Kept(NamedTuple):
    at_us: int
    is_new: bool
    others_us: list[int]  # When each of the source's other tables was.


def keep(tables: Sequence[Table], source: str, document: str, job: Job) -> Kept:
    """Dates the tables, which are one view of the CRM, and stores them unless the ledger has them already."""
    loaded = _events(job, source, body=False)
    at_us = job.options.at_us
    if at_us is None:
        # Two ticks apart, so that several in one command take effect in the order given, with room for what follows.
        at_us = next((it.at_us for it in loaded if it.key.startswith(document)), job.now_us + 2 * len(loaded))
    if at_us > job.now_us + DAY_US:
        fault = "this is over a day in the future. Give the time of the export."
        raise InvalidInput([Problem(fault, tables[0].file, field="--at")])
    key = f"{document}:{iso(at_us)}"
    is_new = all(it.key != key for it in loaded)
    for part, table in enumerate(tables if is_new else ()):
        column_map = table.layout.column_map
        kept = {
            "type": "crm_export",
            "key": f"{key}:{part}" if part else key,
            "at": iso(at_us),
            "source": source,
            "document": document,
            "name": PurePath(table.file).name,
            "text": table.text,
            "date_order": table.date_order,
            "column_map": column_map and column_map.as_yaml(),
        }
        job.add([(None, kept)], table.file)
    return Kept(at_us, is_new, [it.at_us for it in loaded if not it.key.startswith(key)])


def read_kept(
    job: Job, source: str, read: Callable[[list[Table]], Read], wanted: Callable[[int], bool] = lambda _: True
) -> Iterator[tuple[int, Read]]:
    """Oldest first. The ledger cannot be edited, so a fault in a stored table must not stop another from loading."""
    views: dict[tuple[int, str], list[Entry]] = defaultdict(list)
    for entry in sorted(to_entry(it) for it in _events(job, source, body=True) if wanted(it.at_us) and it.body):
        views[entry.at_us, entry.data["document"]].append(entry)
    for (at_us, _), parts in views.items():
        try:
            yield at_us, read([_table(part) for part in parts])
        except (InvalidInput, TooLarge) as error:
            log.warning("a table in the ledger cannot be read, and is passed over", key=parts[0].key, why=str(error))


def warn_of(notes: Sequence[Problem]) -> None:
    for note in notes[:_SHOWN_NOTES]:
        log.warning(f"left out {note}")
    if len(notes) > _SHOWN_NOTES:
        log.warning(f"left out {len(notes) - _SHOWN_NOTES:,} more such values")


def _table(entry: Entry) -> Table:
    data = entry.data
    name = data.get("name", entry.key)
    maps = [EditableFile(f"{name}.yaml", data["column_map"]).load(ColumnMap)] if "column_map" in data else []
    return Table(name, data["text"], find_layout(data["text"], name, maps), data.get("date_order"))


def _events(job: Job, source: str, body: bool) -> list[Stored | Event]:
    stored = job.reader.store.read(WORKSPACE_STREAM, [source], ["crm_export"], body)
    pending = (line.event for line in job.reading.lines)
    return [*stored, *(event for event in pending if event.type == "crm_export" and event.scope == source)]
