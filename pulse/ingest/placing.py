"""Shows what waits in the inbox, and places it: when a person says where, or when its deal has arrived since."""

from dataclasses import replace
from typing import Any

from pydantic import ValidationError

from actors.batches import Batch
from actors.directory import Clues
from ledger.errors import InvalidInput, NotFound, PulseError, did_you_mean
from ledger.intake import admit
from ledger.logs import log
from ledger.record.history import CRM
from ledger.times import iso
from pulse.ingest import calls, envelopes, meetings
from pulse.ingest.following import follow_up
from pulse.ingest.inbox import leaving
from pulse.ingest.job import Job
from pulse.ingest.leads import take_leads
from pulse.loading import OPERATOR, Loaded, load
from pulse.writing import Sender
from skills.files.transcript import read_transcript
from skills.services.source import Page


def listed(job: Job) -> list[dict[str, Any]]:
    """The latest first."""
    found = []
    for item, data in job.inbox.items():
        if (clues := _clues(item, data, job)) and not job.directory.holders(item):
            found.append(
                {
                    "id": item,
                    "kind": data["kind"],
                    "source": data["origin"],
                    "at": iso(clues.at_us),
                    "title": clues.title,
                    "people": list(clues.addresses or clues.names),
                    "needs_rep": data["kind"] == "call" and not data["details"].get("reps"),
                    "suggestions": job.directory.suggest(clues),
                }
            )
    return sorted(found, key=lambda it: (it["at"], it["id"]), reverse=True)


def place(item: str, job: Job, destination: Sender, by: str | None = None) -> Loaded:
    """On the deal of the job's options or, with none, on no deal for good."""
    if not (found := list(job.inbox.items([item]))):
        hint = did_you_mean(item, job.inbox.shown) or " `pulse inbox` lists what does."
        raise NotFound(f"{item[:100]!r} does not wait in the inbox.{hint}")
    if job.options.deal:
        deal, snapshot = job.reader.snapshot(job.options.deal)
        if snapshot["parts"][CRM]["attributes"].get("deleted"):
            raise NotFound(f"{deal!r} has been deleted in the CRM. Give another deal.")
        job.options = replace(job.options, deal=deal)
        _take(*found[0], job)
    loaded = load(job.reading, destination, skills=sorted(job.skills))
    _dequeue({item}, job, destination, by)
    follow_up(job.reader, destination, job.teaches, set())
    return loaded


def take_arrivals(page: Page, source: str, job: Job) -> None:
    for series in page.series:
        meetings.take_series(series, source, source, job)
    for envelope in page.envelopes:
        envelopes.take_envelope(envelope, source, job)
    for text in page.calls:
        try:
            transcript = read_transcript(text, source)
            calls.take_call(transcript, transcript.title or source, source, job.options, job)
        except InvalidInput as invalid:
            job.reading.problems += invalid.problems
    if page.leads:
        take_leads(((None, lead) for lead in page.leads), source, "", job)


def try_again(items: list[str], job: Job, destination: Sender) -> int:
    """Returns how many events that gave."""
    for item, data in job.inbox.items(items):
        try:
            _take(item, data, job)
        except (PulseError, ValidationError, KeyError) as error:
            log.warning("still waiting", item=item, why=str(error)[:300])
    loaded = load(job.reading, destination, skills=sorted(job.skills), skip_invalid=True)
    if not loaded.skipped:
        _dequeue(job.settled, job, destination)
    return loaded.accepted


def _dequeue(items: set[str], job: Job, destination: Sender, by: str | None = None) -> None:
    """Only once the deal has it, so that a crash between the two loses nothing."""
    if events := [
        admit(leaving(item, job.now_us, by), job.now_us) for item in sorted(items & job.inbox.waiting.keys())
    ]:
        destination.send(Batch(events, OPERATOR))


def _take(item: str, data: dict[str, Any], job: Job) -> None:
    details, origin = data["details"], data["origin"]
    if data["kind"] == "meeting":
        meetings.take_series(meetings.series_in(details), origin, origin, job)
    elif data["kind"] == "signature":
        envelopes.take_envelope(envelopes.envelope_in(details), origin, job)
    else:
        options = replace(job.options, at_us=details["at_us"], reps=job.options.reps or tuple(details["reps"]))
        calls.take_call(read_transcript(data["text"], ""), details["name"], origin, options, job, item)


def _clues(item: str, data: dict[str, Any], job: Job) -> Clues | None:
    """None for a meeting that has been called off."""
    details = data["details"]
    try:
        if data["kind"] == "signature":
            return envelopes.clues_of(envelopes.envelope_in(details), job)
        if data["kind"] == "call":
            transcript = read_transcript(data["text"], "")
            return calls.clues_of(transcript, details["name"], details["at_us"], details["reps"], job)
        series = meetings.series_in(details)
    except (InvalidInput, ValidationError, KeyError):
        return Clues(item, 0, title="(cannot be read)")
    live = [it for it in series.meetings if not it.is_cancelled]
    nearest = min(live, key=lambda it: abs(it.start_us - job.now_us), default=None)
    return meetings.clues_of(series, nearest, job) if nearest else None
