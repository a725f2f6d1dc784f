"""Dates a transcript, finds its sellers, and makes sure that one meeting counts once."""

from pathlib import PurePath

import structlog

from actors.config import Config
from ledger.errors import InvalidInput, NotFound, Problem
from ledger.events import DOCUMENTS, Entry, to_entry
from ledger.times import DAY_US, from_us, iso
from pulse.ingest.job import Job, Options
from pulse.moments import moment_us
from skills.extract.extractor import Extraction, extract
from skills.files.call_events import Call, call_events, document_id
from skills.files.transcript import Transcript, read_transcript, split_sides

log = structlog.get_logger()


def place_call(transcript: Transcript, file: str, config: Config, options: Options, among_others: bool = False) -> Call:
    """Among other files, `--at` and `--rep` only fill gaps: they cannot be true of every call."""
    at_us = options.at_us
    if transcript.started and (at_us is None or among_others):
        at_us = moment_us(transcript.started, config.rules.basis.zone)
    if at_us is None:
        raise InvalidInput(
            [Problem("neither the file nor its name gives the call's date. Pass it, as in --at 2027-01-04.", file)]
        )
    return Call(transcript, _sellers(transcript, file, config, options, among_others), at_us)


def findings(call: Call, config: Config) -> Extraction:
    return extract(call.transcript, call.sellers, from_us(call.at_us).astimezone(config.rules.basis.zone).date())


def read_call(text: str, file: str, job: Job, among_others: bool) -> None:
    options, config = job.options, job.reader.config
    transcript = read_transcript(text, file)
    if not options.deal:
        raise InvalidInput([Problem("a transcript belongs to a deal. Pass --deal ID.", file)])
    job.skills |= {"read_transcript", "extract_evidence"}
    stored = _stored(document_id(transcript), options.deal, job)
    if stored and not options.replace:
        _check_same_call(transcript, file, job, stored, among_others)
        job.reading.unchanged += sum(entry.type not in DOCUMENTS for entry in stored)
        return
    call = place_call(transcript, file, config, options, among_others)
    if call.at_us > job.now_us + DAY_US:
        raise InvalidInput(
            [Problem(f"the call's date, {iso(call.at_us)}, is over a day in the future. Check --at.", file)]
        )
    revision = stored[0].data.get("revision", 0) + 1 if stored else 0
    events = call_events(call, findings(call, config), options.deal, PurePath(file).name, revision)
    lines, problems = len(job.reading.lines), len(job.reading.problems)
    job.add([(None, event) for event in events], file)
    if len(job.reading.problems) > problems:  # Part of a call would pass for the whole of it on the next load.
        del job.reading.lines[lines:], job.reading.problems[problems + 1 :]


def _sellers(transcript: Transcript, file: str, config: Config, options: Options, among_others: bool) -> frozenset[str]:
    team = [person.name for person in config.settings.people]
    reps = [rep for rep in options.reps if not among_others or _speaks(rep, transcript)]
    return split_sides(transcript.speakers, reps, team, file)


def _speaks(rep: str, transcript: Transcript) -> bool:
    try:
        split_sides(transcript.speakers, [rep], [], "")
    except InvalidInput:
        return False
    return True


def _stored(document: str, deal: str, job: Job) -> list[Entry]:
    """The events of the call's latest revision, in the ledger or earlier in this load."""
    pending = [
        to_entry(line.event)
        for line in job.reading.lines
        if line.event.key.startswith(document) and line.event.scope == deal
    ]
    try:
        entries = job.reader.entries(deal)
    except NotFound as unknown:
        entries = []
        if all(line.event.scope != deal for line in job.reading.lines):
            log.warning("this call starts a new deal", note=str(unknown))
    found = [
        entry
        for entry in (*entries, *pending)
        if entry.key.startswith(document) and entry.data.get("document") == document
    ]
    latest = max((entry.data.get("revision", 0) for entry in found), default=0)
    return [entry for entry in found if entry.data.get("revision", 0) == latest]


def _check_same_call(transcript: Transcript, file: str, job: Job, stored: list[Entry], among_others: bool) -> None:
    """A correction of the date or the sellers must not be dropped as a duplicate."""
    options, config = job.options, job.reader.config
    meeting = next((entry for entry in stored if entry.type == "activity"), stored[0])
    zone = config.rules.basis.zone
    day = from_us(meeting.at_us).astimezone(zone).date()
    other_day = options.at_us is not None and not among_others and from_us(options.at_us).astimezone(zone).date() != day
    was = meeting.data.get("sellers", [])
    now = _sellers(transcript, file, config, options, False) if options.reps and not among_others else was
    if other_day or {name.casefold() for name in now} != {name.casefold() for name in was}:
        message = f"this call is already on the deal, dated {day} with {', '.join(was)} selling."
        raise InvalidInput([Problem(f"{message} To correct that, add --replace.", file)])
