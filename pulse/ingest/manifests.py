"""A folder of old calls loads through a table that gives each file's date, deal and sellers."""

import csv
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from io import StringIO
from pathlib import Path

from ledger.errors import InvalidInput, NotFound, Problem, TooLarge
from pulse.ingest import calls
from pulse.ingest.call_setting import reps_heard, sellers_on
from pulse.ingest.files import name_of, transcript_at
from pulse.ingest.job import Job
from pulse.moments import moment_us
from skills.files.cells import BadCell
from skills.files.date_cells import DateOrder, read_date, settle_order
from skills.files.named_rows import header_with, named_rows
from skills.files.sides import SidesUnknown
from skills.files.transcript import Transcript

COLUMNS = ("file", "date", "deal", "rep")
MAX_CALLS = 20_000
_ROLE_OF = {name: name for name in COLUMNS} | {"reps": "rep", "filename": "file", "dealid": "deal"}
_SUFFIXES = frozenset({".vtt", ".srt", ".txt", ".md", ".docx", ".json", ".jsonl"})
_IN_A_ROW = " In a manifest, fill in the row's own cell."
_FORMULA = ("=", "+", "-", "@")


def looks_like_manifest(text: str) -> bool:
    return header_with(text, _ROLE_OF, ["file", "deal"]) is not None


def read_manifest(text: str, path: Path, job: Job) -> None:
    """What a row leaves empty is found as for a single file, except that a deal which it names has to exist."""
    file = name_of(path)
    found = list(named_rows(text, file, _ROLE_OF, ["file"], "a manifest needs a `file` column."))
    job.reading.problems += [it for it in found if isinstance(it, Problem)]
    rows = [(it[0], {role: _unguarded(cell) for role, cell in it[1].items()}) for it in found if isinstance(it, tuple)]
    if len(rows) > MAX_CALLS:
        raise TooLarge(f"{file}: the limit for one manifest is {MAX_CALLS:,} calls. Split it.")
    dates = [(line, "date", row["date"]) for line, row in rows if "date" in row]
    order = settle_order(dates, [], job.options.date_order, file)
    for done, (line, row) in enumerate(rows, 1):
        try:
            _read_row(row, path.parent, order, job)
        except InvalidInput as invalid:
            job.reading.problems += [
                Problem(f"{it}{_IN_A_ROW * ('--' in it.message)}", file, line) for it in invalid.problems
            ]
        except (BadCell, NotFound) as error:
            job.reading.problems.append(Problem(str(error), file, line))
        except OSError as error:
            job.reading.problems.append(Problem(f"{row['file']}: {error.strerror}.", file, line))
        job.progress(done, len(rows))


def draft(folder: Path, job: Job) -> tuple[str, list[dict[str, str]], list[Problem]]:
    """The table, its rows, and why any file is not in it. A cell is filled only with what is certain."""
    paths = sorted(it for it in folder.rglob("*") if it.suffix.lower() in _SUFFIXES and it.is_file())
    if len(paths) > MAX_CALLS:
        raise TooLarge(f"{folder} has {len(paths):,} files, and the limit for one manifest is {MAX_CALLS:,}.")
    rows, problems = [], []
    for done, path in enumerate(paths, 1):
        try:
            if not path.name.startswith((".", "~$")):
                name = name_of(path.relative_to(folder))
                rows.append({"file": name, **dict(_drafted(transcript_at(path, job.options.encoding), name, job))})
        except InvalidInput as invalid:
            problems += invalid.problems[:1]
        except TooLarge as error:
            problems.append(Problem(str(error)))
        job.progress(done, len(paths))
    writer = csv.DictWriter(table := StringIO(), [*COLUMNS, "speakers", "suggested deals"])
    writer.writeheader()
    writer.writerows({name: "'" * cell.startswith(_FORMULA) + cell for name, cell in row.items()} for row in rows)
    return table.getvalue(), rows, problems


def _drafted(transcript: Transcript, name: str, job: Job) -> Iterator[tuple[str, str]]:
    yield "speakers", "; ".join(transcript.speakers)
    sellers: frozenset[str] = frozenset()
    with suppress(SidesUnknown):
        reps = reps_heard(job.options.reps, transcript)
        sellers = sellers_on(transcript, name, reps, job.all_sellers)
        yield "rep", "; ".join(sorted(sellers))
    started = transcript.started
    at_us = moment_us(started, job.reader.config.rules.basis.zone) if started else job.now_us
    clues = calls.clues_of(transcript, name, at_us, sellers, job)
    yield "date", started.isoformat() if started else ""
    if deal := job.directory.find(clues):
        yield "deal", deal
    else:
        yield "suggested deals", "; ".join(f"{it['deal']} ({it['name']})" for it in job.directory.suggest(clues))


def _read_row(row: dict[str, str], folder: Path, order: DateOrder, job: Job) -> None:
    if "file" not in row:
        raise InvalidInput([Problem("this row names no file.")])
    options, zone = job.options, job.reader.config.rules.basis.zone
    transcript = transcript_at(folder / row["file"].replace("\\", "/"), options.encoding)
    at_us = None
    if "date" in row:
        try:
            given = datetime.fromisoformat(row["date"]) if ":" in row["date"] else read_date(row["date"], order)
        except ValueError:  # As a spreadsheet writes it back.
            given = read_date(row["date"], order)
        # A spreadsheet drops the time or its zone, which the file itself still has.
        is_its_day = transcript.started and str(transcript.started)[:10] == str(given)
        at_us = None if is_its_day else moment_us(given, zone)
    reps = tuple(filter(None, map(str.strip, row.get("rep", "").split(";"))))
    deal = job.reader.snapshot(row["deal"])[0] if "deal" in row and not job.entries(row["deal"]) else row.get("deal")
    own = replace(options, at_us=at_us, deal=deal or options.deal, reps=reps or reps_heard(options.reps, transcript))
    calls.take_call(transcript, row["file"], calls.FILE_SOURCE, own, job)


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and cell[1:].startswith(_FORMULA) else cell
