"""Dates a transcript, finds its sellers, and makes sure that one meeting counts once."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import Any

import structlog

from actors.config import Config
from ledger.errors import InvalidInput, NotFound, Problem
from ledger.events import DOCUMENTS, Entry, to_entry
from ledger.intake import YEARS
from ledger.times import DAY_US, from_us, iso
from ledger.tombstones import MASK
from pulse.ingest.job import Job, Options
from pulse.ingest.stored_calls import StoredCall, stored_call
from pulse.moments import moment_us
from skills.extract.extractor import Extraction, extract
from skills.files.call_events import Call, call_events, document_id
from skills.files.sides import speakers_named, unheard
from skills.files.transcript import Transcript, read_transcript, split_sides

log = structlog.get_logger()


def place_call(transcript: Transcript, file: str, config: Config, options: Options) -> Call:
    at_us = options.at_us
    if at_us is None and transcript.started:
        if transcript.started.year not in YEARS:
            message = f"the call's year, {transcript.started.year}, is not from {YEARS[0]} to {YEARS[-1]}. Pass --at."
            raise InvalidInput([Problem(message, file)])
        at_us = moment_us(transcript.started, config.rules.basis.zone)
    if at_us is None and transcript.possible_dates:
        either = " or ".join(f"{day:%Y-%m-%d}" for day in transcript.possible_dates)
        raise InvalidInput([Problem(f"the call's date could be {either}. Pass the right one with --at.", file)])
    if at_us is None:
        raise InvalidInput(
            [Problem("neither the file nor its name gives the call's date. Pass it, as in --at 2027-01-04.", file)]
        )
    return Call(transcript, _sellers(transcript, file, config, options.reps), at_us)


def findings(call: Call, config: Config) -> Extraction:
    return extract(call.transcript, call.sellers, from_us(call.at_us).astimezone(config.rules.basis.zone).date())


def read_call(text: str, file: str, job: Job, among_others: bool) -> None:
    transcript = read_transcript(text, file).dated(job.options.date_order)
    deal = job.options.deal
    if not deal:
        raise InvalidInput([Problem("a transcript belongs to a deal. Pass --deal ID.", file)])
    job.skills |= {"read_transcript", "extract_evidence"}
    options = job.options
    if among_others:
        job.speakers.append(transcript.speakers)
        options = _for_one_of_several(options, transcript)
    document = document_id(transcript)
    stored = stored_call(document, _entries(document, deal, job))
    # Two formats of one meeting in one command must not replace each other.
    if stored and (not options.replace or document in job.calls):
        if not stored.is_redacted:
            _check_same_call(transcript, file, job.reader.config, options, stored)
        if stored.is_redacted or _is_whole(stored, transcript, deal, job):
            job.reading.unchanged += sum(entry.type not in DOCUMENTS for entry in stored.entries)
            return
        options = replace(options, at_us=stored.at_us)
    if stored:
        options = _with_gaps_filled(options, transcript, stored)
    call = place_call(transcript, file, job.reader.config, options)
    if call.at_us > job.now_us + DAY_US:
        raise InvalidInput(
            [Problem(f"the call's date, {iso(call.at_us)}, is over a day in the future. Check --at.", file)]
        )
    lines, problems = len(job.reading.lines), len(job.reading.problems)
    job.add([(None, event) for event in _events(call, deal, PurePath(file).name, stored, job)], file)
    if len(job.reading.problems) > problems:  # A call is taken whole or not at all.
        del job.reading.lines[lines:], job.reading.problems[problems + 1 :]
    else:
        job.calls.add(document)


def read_again(stored: StoredCall, document: str, deal: str, config: Config) -> list[dict[str, Any]]:
    """The next revision, which supersedes all that the last one found."""
    transcript = read_transcript(stored.text or "", "")
    call = Call(transcript, frozenset(_sellers_then(stored, transcript)), stored.at_us)
    events = call_events(call, findings(call, config), deal, stored.name or document, stored.revision + 1, document)
    # What is left of a forgotten person is no speaker.
    return [
        it | ({"people": [name for name in it["people"] if MASK not in name]} if "people" in it else {})
        for it in events
    ]


def check_reps(job: Job) -> None:
    """Not even --skip-invalid passes over this: the seller who was meant would count as a buyer."""
    if problems := unheard(job.options.reps, job.speakers):
        raise InvalidInput([*problems, *job.reading.problems])


def _for_one_of_several(options: Options, transcript: Transcript) -> Options:
    """`--at` and `--rep` cannot be true of every call, so they hold for those that they fit."""
    reps = tuple(rep for rep in options.reps if speakers_named(rep, transcript.speakers))
    return replace(options, reps=reps, at_us=None if transcript.started else options.at_us)


def _with_gaps_filled(options: Options, transcript: Transcript, stored: StoredCall) -> Options:
    """Correcting the date leaves the sellers as they were, and the other way round."""
    is_undated = options.at_us is None and not transcript.started
    reps = options.reps or _sellers_then(stored, transcript)
    return replace(options, reps=reps, at_us=stored.at_us if is_undated else options.at_us)


def _sellers(transcript: Transcript, file: str, config: Config, reps: Sequence[str]) -> frozenset[str]:
    return split_sides(transcript.speakers, reps, [person.name for person in config.settings.people], file)


def _sellers_then(stored: StoredCall, transcript: Transcript) -> tuple[str, ...]:
    """As this file spells them."""
    return tuple(speaker for name in stored.sellers for speaker in speakers_named(name, transcript.speakers))


def _entries(document: str, deal: str, job: Job) -> list[Entry]:
    """In the ledger, or earlier in this load."""
    on_deal = [line.event for line in job.reading.lines if line.event.scope == deal]
    pending = [to_entry(event) for event in on_deal if event.key.startswith(document)]
    try:
        return [*job.reader.entries(deal), *pending]
    except NotFound as unknown:
        if not on_deal:
            log.warning("this call starts a new deal", note=str(unknown))
        return pending


def _check_same_call(transcript: Transcript, file: str, config: Config, options: Options, stored: StoredCall) -> None:
    """A correction of the date or the sellers must not be dropped as a duplicate."""
    zone = config.rules.basis.zone
    day = from_us(stored.at_us).astimezone(zone).date()
    other_day = options.at_us is not None and from_us(options.at_us).astimezone(zone).date() != day
    other_sellers = (
        options.reps
        and stored.meeting
        and _sellers(transcript, file, config, options.reps) != set(_sellers_then(stored, transcript))
    )
    if other_day or other_sellers:
        selling = f" with {', '.join(stored.sellers)} selling" if stored.sellers else ""
        message = f"this call is already on the deal, dated {day}{selling}. To correct that, add --replace."
        raise InvalidInput([Problem(message, file)])


def _is_whole(stored: StoredCall, transcript: Transcript, deal: str, job: Job) -> bool:
    """Reads the stored text again to learn what it gave. What another extractor would have found cannot be known."""
    if not stored.meeting or not (text := stored.text):
        return False
    if stored.is_by_another_extractor:
        return True
    try:
        then = transcript if text == transcript.text else read_transcript(text, "")
    except InvalidInput:
        return False
    call = Call(then, frozenset(_sellers_then(stored, then)), stored.at_us)
    events = call_events(call, findings(call, job.reader.config), deal, "", stored.revision)
    return {event["key"] for event in events} <= {entry.key for entry in stored.entries}


def _events(call: Call, deal: str, name: str, stored: StoredCall | None, job: Job) -> list[dict[str, Any]]:
    """A new revision, if the stored one says something else. The same reading adds only what is lacking."""
    found = findings(call, job.reader.config)
    if not stored:
        return call_events(call, found, deal, name, 0)
    same = call_events(call, found, deal, stored.name or name, stored.revision)
    return same if stored.is_part_of(same, job.now_us) else call_events(call, found, deal, name, stored.revision + 1)
