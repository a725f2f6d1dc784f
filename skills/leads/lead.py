"""A lead, from the fields of a form, a list or a command, whatever they are called there."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal

from ledger.errors import InvalidInput, Problem
from skills.files.cells import BadCell, fold, shown, tidy
from skills.files.crm_values import read_count
from skills.files.participants import EMAIL

Channel = Literal["inbound", "outbound", "referral"]
_SPELLINGS = {
    "email": "email emailaddress workemail businessemail contactemail mail",
    "name": "name fullname contact contactname yourname",
    "first": "firstname givenname first",
    "last": "lastname surname familyname last",
    "title": "title jobtitle role position",
    "company": "company companyname account accountname organization organisation",
    "domain": "domain companydomain companydomainname website websiteurl companywebsite",
    "industry": "industry sector",
    "country": "country countryregion companycountry",
    "employees": "employees numberofemployees numemployees employeecount headcount",
    "owner": "owner rep leadowner contactowner",
    "referred_by": "referredby referrer partner",
    "situation": "situation currenttool currentsolution currentprocess",
    "pain": "pain painpoint challenge biggestchallenge problem",
    "message": "message comments note notes",
}
ROLE_OF = {spelling: role for role, spellings in _SPELLINGS.items() for spelling in spellings.split()}
_OWN_WORDS = ("situation", "pain", "message")


@dataclass(frozen=True)
class Lead:
    channel: Channel
    contact: Mapping[str, str]
    company: Mapping[str, Any]
    owner: str | None = None
    referred_by: str | None = None
    situation: str | None = None
    pain: str | None = None
    message: str | None = None


def lead_of(fields: Mapping[str, str], channel: Channel) -> Lead:
    """Fields that Pulse has no use for are dropped, and so is a size given as a range."""
    said = {
        ROLE_OF[fold(name)]: text for name, cell in fields.items() if fold(name) in ROLE_OF and (text := tidy(cell))
    }
    said |= {role: " ".join(text.split())[:400] for role, text in said.items() if role not in _OWN_WORDS}
    if not (email := EMAIL.search(said.get("email", ""))):
        fault = f"{shown(said['email'])} is not a mail address." if "email" in said else "a lead needs a mail address."
        raise InvalidInput([Problem(fault, field="email")])
    if channel == "referral" and "referred_by" not in said:
        raise InvalidInput([Problem("a referral needs the person or partner who made it.", field="referred_by")])
    name = said.get("name") or " ".join(said[part] for part in ("first", "last") if part in said)
    contact = {"email": email[0].lower(), "name": name, "title": said.get("title")}
    company: dict[str, Any] = {it: said.get(it) for it in ("domain", "industry", "country")}
    company["name"] = said.get("company")
    with suppress(BadCell, KeyError):
        company["employees"] = read_count(said["employees"])
    return Lead(
        channel,
        {name: value for name, value in contact.items() if value},
        {name: value for name, value in company.items() if value},
        *(said.get(it) for it in ("owner", "referred_by", "situation", "pain", "message")),
    )
