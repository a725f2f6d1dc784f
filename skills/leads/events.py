"""The events that a lead gives."""

from collections.abc import Mapping
from dataclasses import astuple
from hashlib import sha256
from typing import Any

from ledger.events import LEAD_PREFIX
from ledger.times import iso
from skills.files.sides import company_domain
from skills.leads.lead import Lead


def domain_of(lead: Lead) -> str | None:
    return company_domain(lead.company.get("domain", "")) or company_domain(lead.contact["email"])


def new_id(lead: Lead, earlier: int = 0) -> str:
    """People from one company are one lead. An id outlives erasure, so it holds no name."""
    digest = sha256((domain_of(lead) or lead.contact["email"]).encode()).hexdigest()[:10]
    return f"{LEAD_PREFIX}{digest}{f'-{earlier + 1}' if earlier else ''}"


def lead_events(
    lead: Lead, deal: str, known: Mapping[str, Any], enriched: Mapping[str, Any], source: str, at_us: int
) -> list[dict[str, Any]]:
    """`known` is what the deal says already, and `enriched` what the CRM knows of the company."""
    key = f"lead:{sha256(repr(astuple(lead)).encode()).hexdigest()[:12]}"
    email, is_own = lead.contact["email"], deal.startswith(LEAD_PREFIX)
    person = lead.contact.get("name", email)
    found: list[dict[str, Any]] = []
    if is_own:  # What a CRM's deal says is the CRM's to say.
        domain = {"domain": domain} if (domain := domain_of(lead)) else {}
        company = {**lead.company, **domain, **known.get("company", {}), **enriched}
        others = [it for it in known.get("contacts", ()) if it.get("email") != email]
        first = {"name": company.get("name") or company.get("domain") or person, "channel": lead.channel}
        said = {name: known.get(name, value) for name, value in (first | {"owner": lead.owner}).items()}
        found.append({"type": "deal", "key": key, "company": company, "contacts": [*others, lead.contact], **said})
    if lead.channel == "inbound":
        heard = {"kind": "email", "side": "buyer", "people": [person], "addresses": [email]}
        found.append({"type": "activity", "key": f"{key}:heard", **heard})
    voice: dict[str, dict[str, Any]] = {
        "inbound": {"side": "buyer", "speaker": person},
        "referral": {"speaker": lead.referred_by},
    }
    seeds = {"situation": "situation.keyMoments", "pain": "pain.risksSurfaced", "message": "pain.risksSurfaced"}
    for name, field in seeds.items():
        if words := getattr(lead, name):
            # Only the buyer's own answer to that question counts unconfirmed, and anyone can fill in a form.
            is_sure = lead.channel == "inbound" and is_own and name != "message"
            claim = {"field": field, "value": words, "quote": words, "unsure": not is_sure or None}
            found.append({"type": "evidence", "key": f"{key}:{name}", **claim, **voice.get(lead.channel, {})})
    if lead.referred_by and is_own:
        found[0]["referred_by"] = known.get("referred_by", lead.referred_by)
    return [{"deal": deal, "at": iso(at_us), "source": source} | event for event in found]
