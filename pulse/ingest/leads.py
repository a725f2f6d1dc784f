"""Opens a deal for a lead, unless its company has one, and joins it to the CRM's deal once there is one."""

from collections import defaultdict
from collections.abc import Container, Iterable
from functools import reduce
from itertools import count
from typing import Any

from ledger.errors import Problem
from ledger.events import LEAD_PREFIX
from ledger.record.crm import patch
from ledger.times import iso
from pulse.ingest.companies import listed_companies
from pulse.ingest.job import Job
from skills.leads.events import domain_of, key_of, new_id, opening, words_of
from skills.leads.lead import Lead


def take_leads(leads: Iterable[tuple[int | None, Lead] | Problem], source: str, file: str, job: Job) -> None:
    job.skills.add("read_leads")
    by_deal: dict[str, list[tuple[int | None, Lead]]] = defaultdict(list)
    for found in leads:
        if isinstance(found, Problem):
            job.reading.problems.append(found)
        else:
            by_deal[_deal_for(found[1], by_deal, job)].append(found)
    companies = listed_companies(job)
    for deal, found_there in by_deal.items():
        entries, (line, first) = job.entries(deal), found_there[0]
        at_us = max([job.now_us, *(it.at_us + 1 for it in entries if it.key.startswith("lead:"))])
        keys, shared = {it.key for it in entries}, {"deal": deal, "at": iso(at_us), "source": source}
        if deal.startswith(LEAD_PREFIX):  # What a CRM's deal says is the CRM's to say.
            known = reduce(patch, (it.data for it in sorted(entries) if it.type == "deal"), dict[str, Any]())
            named = {**first.company, "domain": domain} if (domain := domain_of(first)) else first.company
            enriched = _company(first, job) | companies.about(named)
            job.add_new([shared | opening([it for _, it in found_there], known, enriched)], keys, file, line)
        for line, lead in {key_of([it[1]]): it for it in found_there}.values():
            job.add_new([shared | it for it in words_of(lead, deal)], keys, file, line)


def join_leads(job: Job) -> bool:
    """A lead is merged into the one open CRM deal that has its contact. Two deals would split the evidence."""
    directory = job.directory
    for lead in directory.leads():
        addresses = [it["email"] for it in lead.attributes.get("contacts", ()) if "email" in it]
        others = {it for it in directory.with_address(addresses) if not it.startswith(LEAD_PREFIX)}
        others = {it.id for it in directory.of(others) if lead.may_become(it)}
        if lead.is_open(job.now_us) and len(others := directory.open_at(job.now_us, others)) == 1:
            merge = {"type": "merge", "key": "joined", "deal": lead.id, "into": others.pop(), "source": "leads"}
            job.add([(None, merge | {"at": iso(job.now_us)})], "leads")
    return bool(job.reading.lines)


def _deal_for(lead: Lead, opened: Container[str], job: Job) -> str:
    directory = job.directory
    for deals in (directory.with_address([lead.contact["email"]]), _at_company(lead, job)):
        if len(found := directory.open_at(job.now_us, deals)) == 1:
            return found.pop()
    # An id that is stored and not open was closed, deleted or merged.
    ids = (new_id(lead, earlier) for earlier in count())
    return next(it for it in ids if it in opened or it in found or not directory.has(it))


def _at_company(lead: Lead, job: Job) -> set[str]:
    email = lead.contact["email"]
    return job.directory.with_address([email]) | job.directory.with_domain([email, domain_of(lead) or ""])


def _company(lead: Lead, job: Job) -> dict[str, Any]:
    """What the CRM's deals, closed ones too, say of a company with that domain. The latest deal has the last word."""
    deals = job.directory.of([it for it in _at_company(lead, job) if not it.startswith(LEAD_PREFIX)])
    companies = [it.attributes.get("company", {}) for it in sorted(deals, key=lambda it: it.from_us)]
    return {name: value for company in companies for name, value in company.items()}
