"""Writes a call to its deal, so that one meeting counts once however often it is loaded or read."""

from dataclasses import replace
from pathlib import PurePath
from typing import Any

from actors.config import Config
from ledger.errors import InvalidInput, Problem
from ledger.events import DOCUMENTS, Entry
from ledger.logs import log
from ledger.times import from_us
from pulse.ingest.call_setting import call_moment_us, check_past, findings, place_call, sellers_on
from pulse.ingest.job import Job, Options
from pulse.ingest.stored_calls import StoredCall, heard_before, stored_call
from skills.files.call_events import Call, call_events
from skills.files.sides import Sellers, speakers_named
from skills.files.transcript import Transcript, read_transcript


def put_call(
    transcript: Transcript, document: str, file: str, options: Options, team: Sellers, entries: list[Entry], job: Job
) -> None:
    config, deal = job.reader.config, options.deal or ""
    stored = stored_call(document, entries)
    if not stored and (twin := heard_before(transcript, call_moment_us(transcript, file, config, options), entries)):
        if not options.replace:
            log.warning("another transcript of this call is on the deal. To use this one, add --replace", file=file)
            job.reading.unchanged += 1
            return
        stored = stored_call(document := twin, entries)
    # Two formats of one meeting in one command must not replace each other.
    if stored and (not options.replace or (deal, document) in job.calls):
        if not stored.is_redacted:
            _check_same_call(transcript, file, config, options, stored, team)
        if stored.is_redacted or _is_whole(stored, transcript, document, deal, job):
            job.reading.unchanged += sum(entry.type not in DOCUMENTS for entry in stored.entries)
            return
        options = replace(options, at_us=stored.at_us)
    if stored:
        options = _with_gaps_filled(options, transcript, stored)
    call = place_call(transcript, file, config, options, team)
    check_past(call.at_us, file, job)
    lines, problems = len(job.reading.lines), len(job.reading.problems)
    job.add([(None, event) for event in _events(call, deal, PurePath(file).name, document, stored, job)], file)
    if len(job.reading.problems) > problems:  # A call is taken whole or not at all.
        job.forget_since(lines)
        del job.reading.problems[problems + 1 :]
    else:
        job.calls.add((deal, document))


def read_again(stored: StoredCall, document: str, deal: str, config: Config) -> list[dict[str, Any]]:
    """The next revision, which supersedes all that the last one found."""
    transcript = read_transcript(stored.text or "", "")
    call = Call(transcript, frozenset(_sellers_then(stored, transcript)), stored.at_us)
    return call_events(call, findings(call, config), deal, stored.name or document, stored.revision + 1, document)


def _with_gaps_filled(options: Options, transcript: Transcript, stored: StoredCall) -> Options:
    """Correcting the date leaves the sellers as they were, and the other way round."""
    is_undated = options.at_us is None and not transcript.started
    reps = options.reps or _sellers_then(stored, transcript)
    return replace(options, reps=reps, at_us=stored.at_us if is_undated else options.at_us)


def _sellers_then(stored: StoredCall, transcript: Transcript) -> tuple[str, ...]:
    """As this file spells them."""
    return tuple(speaker for name in stored.sellers for speaker in speakers_named(name, transcript.speakers))


def _check_same_call(
    transcript: Transcript, file: str, config: Config, options: Options, stored: StoredCall, team: Sellers
) -> None:
    """A correction of the date or the sellers must not be dropped as a duplicate."""
    zone = config.rules.basis.zone
    day = from_us(stored.at_us).astimezone(zone).date()
    other_day = options.at_us is not None and from_us(options.at_us).astimezone(zone).date() != day
    other_sellers = (
        options.reps
        and stored.meeting
        and sellers_on(transcript, file, options.reps, team) != set(_sellers_then(stored, transcript))
    )
    if other_day or other_sellers:
        selling = f" with {', '.join(stored.sellers)} selling" if stored.sellers else ""
        message = f"this call is already on the deal, dated {day}{selling}. To correct that, add --replace."
        raise InvalidInput([Problem(message, file)])


def _is_whole(stored: StoredCall, transcript: Transcript, document: str, deal: str, job: Job) -> bool:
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
    events = call_events(call, findings(call, job.reader.config), deal, "", stored.revision, document)
    return {event["key"] for event in events} <= {entry.key for entry in stored.entries}


def _events(
    call: Call, deal: str, name: str, document: str, stored: StoredCall | None, job: Job
) -> list[dict[str, Any]]:
    """A new revision, if the stored one says something else. The same reading adds only what is lacking."""
    found = findings(call, job.reader.config)
    if not stored:
        return call_events(call, found, deal, name, 0, document)
    same = call_events(call, found, deal, stored.name or name, stored.revision, document)
    return (
        same
        if stored.is_part_of(same, job.now_us)
        else call_events(call, found, deal, name, stored.revision + 1, document)
    )
