"""Dates a transcript, finds its sellers, and makes sure that one meeting counts once."""

import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import Any

import structlog

from actors.config import Config
from actors.directory import Clues
from ledger.errors import InvalidInput, NotFound, Problem
from ledger.events import DOCUMENTS, Entry
from ledger.intake import YEARS
from ledger.times import DAY_US, from_us, iso
from ledger.tombstones import MASK
from pulse.ingest.adherence import adherence_of
from pulse.ingest.job import Job, Options
from pulse.ingest.stored_calls import StoredCall, heard_before, stored_call
from pulse.moments import moment_us
from skills.calendar.meeting import Attendee
from skills.extract.extractor import Extraction, extract
from skills.files.call_events import Call, call_events, document_id
from skills.files.sides import Sellers, SidesUnknown, speakers_named, split_sides, unheard
from skills.files.transcript import Transcript, read_transcript

FILE_SOURCE = "transcript"
log = structlog.get_logger()


def place_call(transcript: Transcript, file: str, config: Config, options: Options, team: Sellers) -> Call:
    at_us = _moment_us(transcript, file, config, options)
    return Call(transcript, sellers_on(transcript, file, options.reps, team), at_us)


def sellers_on(transcript: Transcript, file: str, reps: Sequence[str], team: Sellers) -> frozenset[str]:
    return split_sides(transcript.speakers, reps, team, file, transcript.participants)


def reps_heard(reps: Sequence[str], transcript: Transcript) -> tuple[str, ...]:
    return tuple(rep for rep in reps if speakers_named(rep, transcript.speakers))


def clues_of(transcript: Transcript, file: str, at_us: int, sellers: Collection[str], job: Job) -> Clues:
    team = job.all_sellers
    listed = [it for it in transcript.participants if it.side != "seller" and it.name not in sellers]
    addresses = [it.email for it in team.outsiders(Attendee(it.email, it.name) for it in listed if it.email)]
    names = dict.fromkeys([*transcript.speakers, *(it.listed_as or it.name for it in listed)])
    buyers = [name for name in names if name not in sellers and not team.has(name)]
    title = transcript.title or PurePath(file).name
    return Clues(document_id(transcript), at_us, transcript.crm_deals, tuple(addresses), tuple(buyers), title)


def findings(call: Call, config: Config) -> Extraction:
    return extract(call.transcript, call.sellers, from_us(call.at_us).astimezone(config.rules.basis.zone).date())


def read_call(text: str, file: str, job: Job, among_others: bool) -> None:
    transcript, options = read_transcript(text, file).dated(job.options.date_order), job.options
    if among_others:
        job.speakers.append(transcript.speakers)
        options = _for_one_of_several(options, transcript)
    take_call(transcript, file, FILE_SOURCE, options, job)


def take_call(transcript: Transcript, file: str, source: str, options: Options, job: Job) -> None:
    job.skills |= {"read_transcript", "extract_evidence"}
    document = document_id(transcript)
    if options.deal:
        deal = unicodedata.normalize("NFC", options.deal)
    elif not (
        deal := min(job.directory.holders(document), default="") or _find(transcript, file, source, options, job)
    ):
        return
    entries = job.entries(deal)
    if not entries:
        log.warning("this call starts a new deal", note=_why_unknown(deal, job))
    owner = next((it.data["owner"] for it in sorted(entries, reverse=True) if "owner" in it.data), None)
    team = (job.sellers if options.deal else job.all_sellers).with_people([owner])
    _put(transcript, file, replace(options, deal=deal), team, entries, job)
    job.add([(None, it) for it in adherence_of(deal, document, job.entries(deal), job.reader)], file)
    job.settled.add(document)


def _find(transcript: Transcript, file: str, source: str, options: Options, job: Job) -> str:
    """Its deal; or nothing, and then it waits in the inbox."""
    at_us, sellers = _moment_us(transcript, file, job.reader.config, options), frozenset[str]()
    _check_past(at_us, file, job)
    try:
        sellers = sellers_on(transcript, file, options.reps, job.all_sellers)
    except SidesUnknown:
        if not job.is_live:
            raise
    clues = clues_of(transcript, file, at_us, sellers, job)
    if clues.id in job.inbox.dequeued:
        job.reading.unchanged += 1
    elif sellers and (deal := job.directory.find(clues)):
        job.directory.note(deal, clues.id, (*clues.addresses, *clues.names))
        return deal
    else:
        details = {"name": PurePath(file).name, "at_us": at_us, "reps": sorted(sellers)}
        job.wait(clues.id, {"kind": "call", "origin": source, "details": details, "text": transcript.text}, file)
    return ""


def _put(transcript: Transcript, file: str, options: Options, team: Sellers, entries: list[Entry], job: Job) -> None:
    config, deal, document = job.reader.config, options.deal or "", document_id(transcript)
    stored = stored_call(document, entries)
    if not stored and (twin := heard_before(transcript, _moment_us(transcript, file, config, options), entries)):
        if not options.replace:
            log.warning("another transcript of this call is on the deal. To use this one, add --replace", file=file)
            job.reading.unchanged += 1
            return
        stored = stored_call(document := twin, entries)
    # Two formats of one meeting in one command must not replace each other.
    if stored and (not options.replace or (deal, document) in job.calls):
        if not stored.is_redacted:
            _check_same_call(transcript, file, config, options, stored, team)
        if stored.is_redacted or _is_whole(stored, transcript, deal, job):
            job.reading.unchanged += sum(entry.type not in DOCUMENTS for entry in stored.entries)
            return
        options = replace(options, at_us=stored.at_us)
    if stored:
        options = _with_gaps_filled(options, transcript, stored)
    call = place_call(transcript, file, config, options, team)
    _check_past(call.at_us, file, job)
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
    return replace(
        options, reps=reps_heard(options.reps, transcript), at_us=None if transcript.started else options.at_us
    )


def _with_gaps_filled(options: Options, transcript: Transcript, stored: StoredCall) -> Options:
    """Correcting the date leaves the sellers as they were, and the other way round."""
    is_undated = options.at_us is None and not transcript.started
    reps = options.reps or _sellers_then(stored, transcript)
    return replace(options, reps=reps, at_us=stored.at_us if is_undated else options.at_us)


def _moment_us(transcript: Transcript, file: str, config: Config, options: Options) -> int:
    if options.at_us is not None:
        return options.at_us
    started, readings = transcript.dated(options.date_order).started, transcript.possible_dates
    if not started:
        either = " or ".join(str(it)[:10] for it in readings)
        unsettled = f"the call's date could be {either}. Pass --date-order dmy or mdy, or the date with --at."
        missing = "neither the file nor its name gives the call's date. Pass it, as in --at 2027-01-04."
        raise InvalidInput([Problem(unsettled if readings else missing, file)])
    if started.year not in YEARS:
        message = f"the call's year, {started.year}, is not from {YEARS[0]} to {YEARS[-1]}. Pass --at."
        raise InvalidInput([Problem(message, file)])
    return moment_us(started, config.rules.basis.zone)


def _check_past(at_us: int, file: str, job: Job) -> None:
    if at_us > job.now_us + DAY_US:
        raise InvalidInput([Problem(f"the call's date, {iso(at_us)}, is over a day in the future. Check --at.", file)])


def _sellers_then(stored: StoredCall, transcript: Transcript) -> tuple[str, ...]:
    """As this file spells them."""
    return tuple(speaker for name in stored.sellers for speaker in speakers_named(name, transcript.speakers))


def _why_unknown(deal: str, job: Job) -> str:
    try:
        job.reader.entries(deal)
    except NotFound as unknown:
        return str(unknown)
    return ""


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
    events = call_events(call, findings(call, job.reader.config), deal, "", stored.revision, document_id(transcript))
    return {event["key"] for event in events} <= {entry.key for entry in stored.entries}


def _events(
    call: Call, deal: str, name: str, document: str, stored: StoredCall | None, job: Job
) -> list[dict[str, Any]]:
    """A new revision, if the stored one says something else. The same reading adds only what is lacking."""
    found = findings(call, job.reader.config)
    if not stored:
        return call_events(call, found, deal, name, 0)
    same = call_events(call, found, deal, stored.name or name, stored.revision, document)
    return (
        same
        if stored.is_part_of(same, job.now_us)
        else call_events(call, found, deal, name, stored.revision + 1, document)
    )
