"""Opens a deal for a lead, unless its company has one, and joins it to the CRM's deal once there is one."""

from collections.abc import Iterable
from functools import reduce
from itertools import count
from typing import Any

from ledger.errors import Problem
from ledger.events import LEAD_PREFIX
from ledger.record.crm import patch
from ledger.times import iso
from pulse.ingest.companies import listed_companies
from pulse.ingest.job import Job
from skills.leads.events import domain_of, lead_events, new_id
from skills.leads.lead import Lead


def take_leads(leads: Iterable[tuple[int | None, Lead] | Problem], source: str, file: str, job: Job) -> None:
    job.skills.add("read_leads")
    companies = listed_companies(job)
    for tick, found in enumerate(leads):
        if isinstance(found, Problem):
            job.reading.problems.append(found)
            continue
        line, lead = found
        at_company = job.directory.with_address([lead.contact["email"]]) | job.directory.with_domain(
            [domain_of(lead) or ""]
        )
        entries = job.entries(deal := _deal_for(lead, at_company, job))
        known = reduce(patch, (it.data for it in sorted(entries) if it.type == "deal"), dict[str, Any]())
        named = {**lead.company, "domain": domain} if (domain := domain_of(lead)) else lead.company
        # One tick apart, so that a company's second contact follows its first.
        events = lead_events(
            lead, deal, known, _company(at_company, job) | companies.about(named), source, job.now_us + tick
        )
        job.add_new(events, {it.key for it in entries}, file, line)
        job.settled.add(deal)


def join_leads(job: Job) -> bool:
    """A lead is merged into the one open CRM deal that has its contact. Two deals would split the evidence."""
    directory = job.directory
    for deal, listing in directory.listings.items():
        if deal.startswith(LEAD_PREFIX) and listing.is_open(job.now_us):
            addresses = [it["email"] for it in listing.attributes.get("contacts", ()) if "email" in it]
            others = [it for it in _open(directory.with_address(addresses), job) if not it.startswith(LEAD_PREFIX)]
            if len(others) == 1:
                merge = {"type": "merge", "key": "joined", "deal": deal, "into": others[0], "source": "leads"}
                job.add([(None, merge | {"at": iso(job.now_us)})], "leads")
    return bool(job.reading.lines)


def _deal_for(lead: Lead, at_company: set[str], job: Job) -> str:
    for deals in (job.directory.with_address([lead.contact["email"]]), at_company):
        if len(found := _open(deals, job)) == 1:
            return found[0]
    # An id that is stored and not open was closed, deleted or merged.
    ids = (new_id(lead, earlier) for earlier in count())
    return next(it for it in ids if it in job.settled or it in _open(at_company, job) or not job.entries(it))


def _open(deals: set[str], job: Job) -> list[str]:
    return sorted(it for it in deals if job.directory.listings[it].is_open(job.now_us))


def _company(at_company: set[str], job: Job) -> dict[str, Any]:
    """What the CRM's deals, closed ones too, say of a company with that domain. The latest deal has the last word."""
    deals = [job.directory.listings[it] for it in at_company if not it.startswith(LEAD_PREFIX)]
    companies = [it.attributes.get("company", {}) for it in sorted(deals, key=lambda it: (it.from_us, it.id))]
    return {name: value for company in companies for name, value in company.items()}
