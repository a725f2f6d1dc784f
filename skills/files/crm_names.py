"""What a CRM's columns can hold, and the headings that Pulse knows for each."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Literal

from ledger.record.schema import FIELDS
from skills.files.amount_cells import read_currency
from skills.files.cells import BadCell, fold

Kind = Literal["deals", "history", "companies"]
Names = Mapping[str, tuple[str, ...]]

# These roles are followed by a stage, or by an attribute and the number of one of its past values.
ENTERED, WAS, SINCE = "entered ", "was ", "since "

_COMPANY: Names = {
    "company.domain": (
        "Company Domain Name", "Associated Company Domain", "Company Domain", "Domain", "Account Website",
        "Company Website", "Website URL", "Website",
    ),
    "company.industry": ("Company Industry", "Account Industry", "Industry", "Sector"),
    "company.country": ("Company Country", "Billing Country", "Country/Region", "Country", "Office Location"),
    "company.employees": ("Number of Employees", "Employees", "Employee Count", "Headcount"),
    # A bare "Revenue" is left out: it may be in millions, or be the deal's.
    "company.revenue": ("Annual Revenue",),
    "company.revenue_thousands": ("Annual Revenue (thousands)",),
    "company.revenue_millions": ("Annual Revenue (millions)",),
}  # fmt: skip
# Where a file has two names for one thing, the earlier wins. "Amount in company currency" is left out on purpose:
# it is not in the currency that the Currency column gives.
_DEALS: Names = {
    "id": ("Record ID", "hs_object_id", "Deal ID", "Opportunity ID", "ID de registro", "ID"),
    "name": ("Deal Name", "Opportunity Name", "Nombre del negocio", "Name", "Deal"),
    "crm_stage": ("Deal Stage", "StageName", "Etapa del negocio", "Stage"),
    "pipeline": ("Pipeline", "Deal Pipeline"),
    "amount": ("Amount", "Deal Amount", "Deal Value", "Valor"),
    "closed_amount": ("Close Value",),
    "currency": (
        "Currency", "deal_currency_code", "Deal Currency", "Currency Code", "CurrencyIsoCode", "Amount Currency",
        "Moneda",
    ),
    "close_date": ("Close Date", "Closed Date", "Closing Date", "Expected Close Date", "Fecha de cierre"),
    "closed": ("Actual Close Date",),
    "created": ("Create Date", "Created Date", "hs_createdate", "Fecha de creación", "Created At", "Created"),
    "stage_since": ("Date entered current stage", "hs_v2_date_entered_current_stage", "Last Stage Change Date"),
    f"{ENTERED}Engaging": ("Engage Date",),
    "owner": (
        "Deal owner", "Opportunity Owner", "Propietario del negocio", "Owner", "Sales Agent", "hubspot_owner_id",
        "OwnerId",
    ),
    "forecast_category": ("Forecast category", "hs_manual_forecast_category", "ForecastCategoryName"),
    "lost_reason": ("Closed Lost Reason", "Lost Reason", "Loss Reason"),
    "outcome": (),
    "is_won": ("Is Closed Won", "hs_is_closed_won", "IsWon"),
    "is_lost": ("Is closed lost", "hs_is_closed_lost"),
    "is_closed": ("Is Deal Closed?", "hs_is_closed", "IsClosed"),
    "deleted": ("IsDeleted",),
    "contacts": ("Associated Contact", "Associated Contacts", "Contacts", "Contact Name", "Primary Contact", "Contact"),
    "contact_email": ("Associated Contact Email", "Contact Email", "Primary Contact Email"),
    "contact_title": ("Contact Title",),
    "company.id": ("Associated Company IDs (Primary)", "Associated Company IDs", "Company ID", "Account ID"),
    "company.name": (
        "Associated Company (Primary)", "Associated Company", "Company Name", "Account Name", "Company", "Account",
    ),
    **_COMPANY,
    **{field: (field,) for field in FIELDS},
}  # fmt: skip
_HISTORY: Names = {
    "id": ("Opportunity ID", "Deal ID", "Record ID", "hs_object_id"),
    "name": ("Deal Name", "Opportunity Name"),
    "changed_at": (
        "Changed At", "Change Date", "Edit Date", "Date Entered", "Entered At", "Timestamp", "Last Modified",
        "Created Date",
    ),
    "crm_stage": ("To Stage", "New Stage", *_DEALS["crm_stage"]),
    "from_stage": ("From Stage", "Old Stage"),
    "amount": _DEALS["amount"],
    "currency": _DEALS["currency"],
    "close_date": _DEALS["close_date"],
    "field": ("Field / Event", "Field", "Property Name", "Property"),
    "new_value": ("New Value", "Property Value", "Value"),
    "old_value": ("Old Value",),
    "deleted": ("IsDeleted",),
}  # fmt: skip
_COMPANIES: Names = {
    "company.id": ("Company ID", "Account ID", "Record ID", "hs_object_id", "ID"),
    "company.name": ("Company Name", "Account Name", "Company", "Account", "Name"),
    **_COMPANY,
    "company.revenue_thousands": (*_COMPANY["company.revenue_thousands"], "Revenue (thousands)"),
    "company.revenue_millions": (*_COMPANY["company.revenue_millions"], "Revenue (millions)"),
    "deleted": ("IsDeleted",),
}
NAMES: Mapping[Kind, Names] = {"deals": _DEALS, "history": _HISTORY, "companies": _COMPANIES}
TRACKED = ("crm_stage", "amount", "close_date")  # What is read from a history.

_KNOWN = {
    kind: {fold(name): (role, rank) for role, names in table.items() for rank, name in enumerate(names)}
    for kind, table in NAMES.items()
}
_HISTORY_MARKS = frozenset(
    {"fromstage", "tostage", "oldstage", "newstage", "oldvalue", "newvalue", "dateentered", "dateexited"}
    | {"changedat", "changedate", "enteredat", "opportunityhistorykey", "propertyname"}
)
_COMPANY_MARKS = frozenset({"companydomainname", "companyowner", "lifecyclestage", "parentid"})
_OF_DEALS = re.compile(r"^deal|^opp|stage|phase|status|pipeline|clos|amount|value|probab")
_AMOUNT_IN = re.compile(r"(?:deal[ _])?(?:amount|value)[ _]*(?:in )?[(\[]?([^()\[\]]+)[)\]]?", re.IGNORECASE)
_ENTERED = re.compile(r"""date[ _]entered[ _]["'“„](.+)["'”“]|hs_(?:v2_)?date_entered_(.+)""", re.IGNORECASE)
_PAST_VALUE = re.compile(r"(.*?)(?:(current|previous)value|changedate)(\d{0,3})")


def kind_of(names: Sequence[str]) -> Kind:
    folded = set(map(fold, names))
    held = roles(names, "deals")
    # A table that has its own ID beside the opportunity's lists something other than opportunities.
    if folded & _HISTORY_MARKS or {"id", "opportunityid"} <= folded or _has_past_values(names):
        return "history"
    if {"property", "value", "timestamp"} <= folded:
        return "history"
    is_about_people = folded & {"firstname", "lastname", "email", "emailaddress"} and "parentid" not in folded
    if is_about_people or "crm_stage" in held or not roles(names, "companies") & _COMPANY.keys():
        return "deals"
    # Deals in a layout that Pulse does not know often have an account and an industry too.
    return "companies" if folded & _COMPANY_MARKS or not any(map(_OF_DEALS.search, folded)) else "deals"


def roles(names: Sequence[str], kind: Kind) -> set[str]:
    return {known[0] for name in names if (known := recognise(name, kind))}


def recognise(name: str, kind: Kind) -> tuple[str, int] | None:
    """The role of a column, and the rank of this name for it."""
    if len(name) > 200 or "%" in name:
        return None
    if kind != "companies" and amount_unit(name):
        return "amount", len(_DEALS["amount"])
    if known := _KNOWN[kind].get(fold(name)):
        return known
    if kind == "deals" and (found := _ENTERED.fullmatch(name)):
        return f"{ENTERED}{found[1] or found[2]}", len(name)  # HubSpot has an old and a new property for each stage.
    if kind == "history" and (found := _PAST_VALUE.fullmatch(fold(name))) and (attribute := tracked(found[1])):
        return f"{WAS if found[2] else SINCE}{attribute} {int(found[3] or 0)}", 0
    return None


def tracked(name: str) -> str | None:
    """The attribute that a history calls by this name, if it is one that Pulse follows."""
    role = _KNOWN["deals"].get(fold(name), ("",))[0]
    return role if role in TRACKED else None


def amount_unit(name: str) -> str | None:
    """The currency in "Amount (EUR)". No other note will do: "Amount (thousands)" holds something else."""
    with suppress(BadCell):
        if found := _AMOUNT_IN.fullmatch(name):
            read_currency(found[1])
            return found[1]
    return None


def _has_past_values(names: Sequence[str]) -> bool:
    found = roles(names, "history")
    return any(role.startswith(WAS) and role.replace(WAS, SINCE, 1) in found for role in found)
