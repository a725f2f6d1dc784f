"""Tells files apart by what is in them, not by their names."""

import os
from collections.abc import Sequence
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, BinaryIO

from ledger.errors import InvalidInput, Problem, TooLarge
from ledger.intake import SENT_BY_PULSE
from ledger.times import iso
from pulse.ingest.job import Job
from pulse.ingest.rep_streams import placed
from skills.files.archives import is_packed
from skills.files.event_lines import looks_like_events, parse_events
from skills.files.json_turns import may_hold_a_call
from skills.files.rendered import is_rendered
from skills.files.spiced_records import looks_like_records
from skills.files.text import decode
from skills.files.word_document import is_docx

if TYPE_CHECKING:
    from skills.files.transcript import Transcript

MAX_FILE_BYTES = 512 * 2**20
_INSTEAD = {"crm_export": "Load the CSV with `pulse ingest FILE`.", "backtest": "Run `pulse backtest`."}


def name_of(path: Path) -> str:
    """As text that can be stored and printed, which the bytes of a file's name need not be."""
    return os.fsencode(path).decode(errors="replace")


def read_bytes(path: Path) -> bytes:
    with path.open("rb") as file:
        return within_limit(file, path.stat().st_size, str(path))


def within_limit(file: BinaryIO, size: int, name: str) -> bytes:
    data = b"" if size > MAX_FILE_BYTES else file.read(MAX_FILE_BYTES + 1)  # A pipe has no size to ask for.
    if max(size, len(data)) > MAX_FILE_BYTES:
        raise too_large(name)
    return data


def too_large(name: str) -> TooLarge:
    return TooLarge(f"{name}: the limit for one file is {MAX_FILE_BYTES // 2**20} MB. Split it.")


def read_text(path: Path, encoding: str | None = None) -> str:
    return decode(read_bytes(path), name_of(path), encoding)


def transcript_at(path: Path, encoding: str | None = None) -> "Transcript":
    """A file that is meant to be a call, in any format."""
    from skills.files.transcript import read_transcript_bytes

    return read_transcript_bytes(read_bytes(path), name_of(path), encoding)


def read_files(paths: Sequence[Path], job: Job) -> None:
    """A file that cannot be read at all becomes one of the reading's problems."""
    for path in paths:
        try:
            _read(path, job, len(paths) > 1)
        except InvalidInput as invalid:
            job.reading.problems += invalid.problems
    if job.speakers:
        from pulse.ingest.calls import check_reps

        check_reps(job)


def _read(path: Path, job: Job, among_others: bool) -> None:
    if path.is_dir():
        raise InvalidInput([Problem("this is a folder. For one of calls, run `pulse manifest` on it.", name_of(path))])
    read_content(read_bytes(path), name_of(path), job, among_others, path)


def read_content(data: bytes, file: str, job: Job, among_others: bool = False, path: Path | None = None) -> None:
    """`file` is only a name. With no `path`, as for an upload, no other file is opened."""
    options, suffix = job.options, PurePath(file).suffix.lower()
    if suffix in (".eml", ".mbox"):
        from pulse.ingest.mail import read_saved_mail

        read_saved_mail(data, path, file, job)
        return
    if is_packed(data):
        from pulse.ingest.crm_files import read_packed

        read_packed(data, file, job)
        return
    text = _as_text(data, file, options.encoding)
    if not text or text.isspace():
        raise InvalidInput([Problem("the file is empty.", file)])
    if looks_like_records(text):
        from pulse.ingest.spiced import read_spiced

        read_spiced(text, file, job)
        return
    if looks_like_events(text) or (suffix in (".jsonl", ".ndjson") and not is_rendered(text)):
        if not job.takes_events:
            raise InvalidInput([Problem("events can speak for anyone, so only an operator may load them.", file)])
        defaults = {"deal": options.deal, "at": None if options.at_us is None else iso(options.at_us)}
        raws = parse_events(text.encode(), {name: value for name, value in defaults.items() if value})
        before, lines = len(job.reading.lines), job.reading.lines
        job.add(((number, _unless_own(raw)) for number, raw in raws), file)
        lines[before:] = placed(lines[before:], job.reader)
        return
    if text[:1_000].lstrip().upper().startswith("BEGIN:VCALENDAR") or suffix == ".ics":
        from pulse.ingest.meetings import read_diary

        read_diary(text, file, job)
        return
    # Imported here so that loading events does not wait for the other readers.
    from pulse.ingest.calls import read_call
    from pulse.ingest.crm_files import read_snapshot
    from pulse.ingest.manifests import looks_like_manifest, read_manifest
    from skills.files.crm_export import looks_like_export
    from skills.files.transcript import looks_like_transcript

    is_transcript = looks_like_transcript(text)
    if looks_like_manifest(text):
        if not path:
            raise InvalidInput([Problem("a manifest names other files. Load it with `pulse ingest`.", file)])
        read_manifest(text, path, job)
    elif suffix in (".csv", ".tsv", ".xls") or (not is_transcript and looks_like_export(text)):
        read_snapshot(text, file, job)
    elif is_transcript or suffix in (".vtt", ".srt"):
        read_call(text, file, job, among_others)
    else:
        kinds = "events as JSONL, a CRM's tables, or a transcript as captions, DOCX, JSON or `Name: text` lines"
        raise InvalidInput([Problem(f"Pulse cannot tell what this is. It reads {kinds}.", file)])


def _as_text(data: bytes, file: str, encoding: str | None) -> str:
    """A call in a Word document or in JSON becomes the text that is stored for it."""
    if is_docx(data):
        from skills.files.transcript import read_transcript_bytes

        return read_transcript_bytes(data, file).text
    text = decode(data, file, encoding)
    if may_hold_a_call(text):
        from skills.files.transcript import read_json

        if call := read_json(text, file):
            return call.text
    return text


def _unless_own(raw: object) -> object:
    """These vouch for work that a file cannot show was done, such as a CRM's rows loaded or a backtest won."""
    if isinstance(raw, dict) and (kind := raw.get("type")) in SENT_BY_PULSE:
        advice = _INSTEAD.get(str(kind), "Leave it out.")
        return InvalidInput([Problem(f"Pulse writes {kind!r} events itself. {advice}", field="type")])
    return raw
