"""The events that a lead gives, without their deal, time and source."""

from collections.abc import Iterator, Mapping, Sequence
from hashlib import sha256
from typing import Any

from ledger.events import LEAD_PREFIX
from skills.files.sides import company_domain
from skills.leads.lead import Lead

_MAX_CONTACTS = 1_000
# A page there is not the company's own site, and would make one company of all who have such a page.
_HOSTS = frozenset({
    "linkedin.com", "facebook.com", "instagram.com", "twitter.com", "x.com", "youtube.com", "tiktok.com", "github.com",
    "google.com", "yelp.com", "linktr.ee", "crunchbase.com", "medium.com", "etsy.com",
})  # fmt: skip
_SEEDS = {"situation": "situation.keyMoments", "pain": "pain.risksSurfaced", "message": "pain.risksSurfaced"}


def domain_of(lead: Lead) -> str | None:
    site = company_domain(lead.company.get("domain", ""))
    is_own = site and ".".join(site.split(".")[-2:]) not in _HOSTS
    return site if is_own else company_domain(lead.contact["email"])


def new_id(lead: Lead, earlier: int = 0) -> str:
    """People from one company are one lead. An id outlives erasure, so it holds no name."""
    digest = sha256((domain_of(lead) or lead.contact["email"]).encode()).hexdigest()[:10]
    return f"{LEAD_PREFIX}{digest}{f'-{earlier + 1}' if earlier else ''}"


def key_of(leads: Sequence[Lead]) -> str:
    return f"lead:{sha256(repr(sorted(set(map(repr, leads)))).encode()).hexdigest()[:12]}"


def opening(leads: Sequence[Lead], known: Mapping[str, Any], enriched: Mapping[str, Any]) -> dict[str, Any]:
    """Of one company's leads. `known` is what their deal says already, and `enriched` what the CRM knows."""
    first, contacts = leads[0], {it.get("email") or it.get("name"): it for it in known.get("contacts", ())}
    for lead in leads:
        contacts[lead.contact["email"]] = {**contacts.get(lead.contact["email"], {}), **lead.contact}
    told = {name: value for lead in reversed(leads) for name, value in lead.company.items()}
    company = {**told, "domain": domain_of(first), **known.get("company", {}), **enriched}
    said = {
        "name": company.get("name") or company["domain"] or first.contact.get("name", first.contact["email"]),
        "channel": first.channel,
        "owner": next(filter(None, (it.owner for it in leads)), None),
        "referred_by": first.referred_by,
    }
    return {
        "type": "deal",
        "key": key_of(leads),
        "company": {name: value for name, value in company.items() if value is not None},
        "contacts": list(contacts.values())[:_MAX_CONTACTS],
        **{name: value for name, value in said.items() if value and name not in known},
    }


def words_of(lead: Lead, deal: str) -> Iterator[dict[str, Any]]:
    key, email = key_of([lead]), lead.contact["email"]
    person = lead.contact.get("name", email)
    if lead.channel == "inbound":
        heard = {"kind": "email", "side": "buyer", "people": [person], "addresses": [email]}
        yield {"type": "activity", "key": f"{key}:heard", **heard}
    voice: dict[str, dict[str, Any]] = {
        "inbound": {"side": "buyer", "speaker": person},
        "referral": {"speaker": lead.referred_by},
    }
    for name, field in _SEEDS.items():
        if words := getattr(lead, name):
            # Only the buyer's own answer to that question counts unconfirmed, and anyone can fill in a form.
            is_sure = lead.channel == "inbound" and deal.startswith(LEAD_PREFIX) and name != "message"
            claim = {"field": field, "value": words, "quote": words, "unsure": not is_sure or None}
            yield {"type": "evidence", "key": f"{key}:{name}", **claim, **voice.get(lead.channel, {})}
