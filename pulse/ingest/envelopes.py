"""Puts news of a contract on its deal, or queues it."""

from dataclasses import asdict
from typing import Any

from pydantic import TypeAdapter

from actors.directory import Clues
from ledger.record.contact import ENVELOPE_STATES
from pulse.ingest.job import Job
from skills.services.docusign import Envelope, envelope_events


def take_envelope(envelope: Envelope, source: str, job: Job) -> None:
    job.skills.add("read_docusign")
    known = [envelope_in(item["details"]) for _, item in job.inbox.items([envelope.id])]
    envelope = max([*known, envelope], key=lambda it: ENVELOPE_STATES.index(it.state))
    told, holders = job.options.deal, job.directory.holders(envelope.id)
    if envelope.id in job.inbox.dequeued and not (holders or told):
        return
    if deal := told or min(holders, default=None) or job.directory.find(clues_of(envelope, job)):
        entries = job.entries(deal)
        job.add_new(envelope_events(envelope, deal, entries, source), {it.key for it in entries}, source)
        job.settled.add(envelope.id)
    else:
        job.wait(envelope.id, {"kind": "signature", "origin": source, "details": asdict(envelope)}, source)


def envelope_in(details: dict[str, Any]) -> Envelope:
    return TypeAdapter(Envelope).validate_python(details)


def clues_of(envelope: Envelope, job: Job) -> Clues:
    signers = job.all_sellers.outsiders(envelope.signers)
    addresses, names = tuple(it.email for it in signers), tuple(it.name for it in signers if it.name)
    return Clues(envelope.id, envelope.at_us, envelope.deals, addresses, names, envelope.subject)
