"""Finds the deal for a call, or queues it."""

import unicodedata
from collections.abc import Collection
from dataclasses import replace
from pathlib import PurePath

from actors.directory import Clues
from ledger.errors import InvalidInput
from ledger.record.crm import owner_of
from pulse.ingest.adherence import adherence_of
from pulse.ingest.call_revisions import put_call
from pulse.ingest.call_setting import call_moment_us, check_past, reps_heard, sellers_on
from pulse.ingest.job import Job, Options
from skills.calendar.meeting import Attendee
from skills.files.call_events import document_id
from skills.files.sides import SidesUnknown, unheard
from skills.files.transcript import Transcript, read_transcript

FILE_SOURCE = "transcript"


def clues_of(transcript: Transcript, file: str, at_us: int, sellers: Collection[str], job: Job) -> Clues:
    team = job.all_sellers
    listed = [it for it in transcript.participants if it.side != "seller" and it.name not in sellers]
    addresses = [it.email for it in team.outsiders(Attendee(it.email, it.name) for it in listed if it.email)]
    names = dict.fromkeys([*transcript.speakers, *(it.listed_as or it.name for it in listed)])
    buyers = [name for name in names if name not in sellers and not team.has(name)]
    title = transcript.title or PurePath(file).name
    return Clues(document_id(transcript), at_us, transcript.crm_deals, tuple(addresses), tuple(buyers), title)


def read_call(text: str, file: str, job: Job, among_others: bool) -> None:
    transcript, options = read_transcript(text, file).dated(job.options.date_order), job.options
    if among_others:
        job.speakers.append(transcript.speakers)
        options = _for_one_of_several(options, transcript)
    take_call(transcript, file, FILE_SOURCE, options, job)


def take_call(transcript: Transcript, file: str, source: str, options: Options, job: Job, known_as: str = "") -> None:
    """One from the inbox is `known_as` what it was before anyone on it was forgotten."""
    job.skills |= {"read_transcript", "extract_evidence"}
    document = known_as or document_id(transcript)
    if options.deal:
        deal = unicodedata.normalize("NFC", options.deal)
    else:
        deal = min(job.directory.holders(document), default="") or _find(
            transcript, document, file, source, options, job
        )
        if not deal:
            return
    entries = job.entries(deal)
    if not entries:
        job.warn_of_new(deal, "call")
    team = (job.sellers if options.deal else job.all_sellers).with_people([owner_of(entries)])
    put_call(transcript, document, file, replace(options, deal=deal), team, entries, job)
    job.add([(None, it) for it in adherence_of(deal, document, job.entries(deal), job.reader)], file)
    job.settled.add(document)


def _find(transcript: Transcript, document: str, file: str, source: str, options: Options, job: Job) -> str:
    """Its deal; or nothing, and then it waits in the inbox."""
    at_us, sellers = call_moment_us(transcript, file, job.reader.config, options), frozenset[str]()
    check_past(at_us, file, job)
    try:
        sellers = sellers_on(transcript, file, options.reps, job.all_sellers)
    except SidesUnknown:
        if not job.is_live:
            raise
    clues = clues_of(transcript, file, at_us, sellers, job)._replace(id=document)
    if clues.id in job.inbox.dequeued:
        job.reading.unchanged += 1
    elif sellers and (deal := job.directory.find(clues)):
        job.directory.note(deal, clues.id, (*clues.addresses, *clues.names))
        return deal
    else:
        details = {"name": PurePath(file).name, "at_us": at_us, "reps": sorted(sellers)}
        job.wait(clues.id, {"kind": "call", "origin": source, "details": details, "text": transcript.text}, file)
    return ""


def check_reps(job: Job) -> None:
    """Not even --skip-invalid passes over this: the seller who was meant would count as a buyer."""
    if problems := unheard(job.options.reps, job.speakers):
        raise InvalidInput([*problems, *job.reading.problems])


def _for_one_of_several(options: Options, transcript: Transcript) -> Options:
    """`--at` and `--rep` cannot be true of every call, so they hold for those that they fit."""
    return replace(
        options, reps=reps_heard(options.reps, transcript), at_us=None if transcript.started else options.at_us
    )
