"""A HubSpot deal in Pulse's terms. An attribute that is empty is None, and one that cannot be known is left out."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from ledger.logs import log
from ledger.record.schema import FIELDS
from skills.files.cells import BadCell
from skills.files.crm_values import read_property
from skills.services.hubspot.account import Account
from skills.services.hubspot.values import Record, Values, day, given, number, someone, text

WITH_HISTORY = (
    "dealname", "amount", "deal_currency_code", "pipeline", "dealstage", "closedate", "hubspot_owner_id",
    "hs_manual_forecast_category",
)  # fmt: skip
OF_DEALS = (*WITH_HISTORY, "createdate", "closed_lost_reason", "hs_is_closed", "hs_is_closed_won")
OF_CONTACTS = ("firstname", "lastname", "email", "jobtitle")
OF_COMPANIES = ("name", "domain", "industry", "country", "numberofemployees", "annualrevenue")
MAX_CONTACTS = 1_000
_BANDS = {"OMIT": "omitted", "PIPELINE": "pipeline", "BEST_CASE": "best_case", "COMMIT": "commit", "CLOSED": "closed"}


def attributes(values: Values, account: Account) -> dict[str, Any]:
    get, zone = values.get, account.zone
    currency = get("deal_currency_code") or (account.details or {}).get("companyCurrency") or ""
    return {
        "name": text(get("dealname")),
        "amount": number(get("amount")),
        "currency": currency if re.fullmatch(r"[A-Z]{3}", currency) else None,
        **_place(values, account),
        "forecast_category": _BANDS.get((get("hs_manual_forecast_category") or "").upper()),
        "close_date": day(get("closedate"), zone),
        "created": day(get("createdate"), zone),
        "lost_reason": text(get("closed_lost_reason"), 20_000),
        **({} if account.owners is None else {"owner": account.owner(get("hubspot_owner_id"))}),
    }


def contact(record: Record) -> dict[str, str]:
    return someone(*map(record["properties"].get, OF_CONTACTS))


def contacts(records: Sequence[Record]) -> list[dict[str, str]] | None:
    return list(filter(None, map(contact, records)))[:MAX_CONTACTS] or None


def company(record: Record) -> dict[str, Any] | None:
    get = record["properties"].get
    employees, industry = number(get("numberofemployees"), 2**31), get("industry") or ""
    found = given(
        name=text(get("name")),
        domain=text((get("domain") or "").lower()),
        # The API gives COMPUTER_SOFTWARE where people, and exports, see Computer Software.
        industry=text(industry.replace("_", " ").title() if industry.isupper() else industry),
        country=text(get("country")),
        employees=None if employees is None else round(employees),
        revenue=number(get("annualrevenue")),
    )
    return {"id": record["id"], **found} if found else None


def fields(deal: Record, mapped: Mapping[str, str], account: Account) -> dict[str, Any]:
    """Level 1 values. Where two properties fill one field, the first that has a value stands."""
    found: dict[str, Any] = dict.fromkeys(mapped.values())
    for name, field in mapped.items():
        if found[field] is None and (value := text(deal["properties"].get(name), 20_000)):
            if FIELDS[field].kind in ("day", "deadline"):
                value = day(value, account.zone) or ""  # Free text would leave the order of day and month to a guess.
            try:
                found[field] = read_property(value, field, "dmy")
            except BadCell:
                log.warning("a property's value does not fit its field", deal=deal["id"], property=name, field=field)
    return found


def _place(values: Values, account: Account) -> dict[str, str | None]:
    id, is_closed, is_won = map(values.get, ("dealstage", "hs_is_closed", "hs_is_closed_won"))
    flagged = "won" if is_won == "true" else {"true": "lost", "false": "open"}.get(is_closed or "")
    if stage := account.stage(values.get("pipeline"), id):
        return {"pipeline": stage.pipeline, "crm_stage": stage.label, "outcome": stage.outcome or flagged}
    # The bare id of a stage that has been removed could match the stage map, and `closedwon` need not have meant won.
    return {"pipeline": None, "crm_stage": text(f"Removed stage {id}") if id else None, "outcome": flagged}
