"""Which line of a CRM export is the header, and which column holds what."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass

from ledger.errors import InvalidInput, Problem, did_you_mean
from skills.files.amount_cells import read_currency
from skills.files.cells import BadCell, fold
from skills.files.table import HEADER_WITHIN_LINES, Header, header_candidates

# Where a file has two names for one thing, the earlier wins. "Amount in company currency" is left out on purpose:
# it is not in the currency that the Currency column gives.
NAMES: Mapping[str, tuple[str, ...]] = {
    "id": ("Record ID", "hs_object_id", "Deal ID", "Opportunity ID", "ID de registro", "ID"),
    "name": ("Deal Name", "Opportunity Name", "Nombre del negocio", "Name", "Deal"),
    "crm_stage": ("Deal Stage", "StageName", "Etapa del negocio", "Stage"),
    "pipeline": ("Pipeline", "Deal Pipeline"),
    "amount": ("Amount", "Deal Amount", "Deal Value", "Valor"),
    "currency": ("Currency", "deal_currency_code", "Deal Currency", "Currency Code", "CurrencyIsoCode", "Moneda"),
    "close_date": ("Close Date", "Closed Date", "Closing Date", "Expected Close Date", "Fecha de cierre"),
    "created": ("Create Date", "Created Date", "hs_createdate", "Fecha de creación", "Created At", "Created"),
    "owner": ("Deal owner", "Opportunity Owner", "Propietario del negocio", "Owner", "hubspot_owner_id", "OwnerId"),
    "forecast_category": ("Forecast category", "hs_manual_forecast_category", "ForecastCategoryName"),
    "lost_reason": ("Closed Lost Reason", "Lost Reason", "Loss Reason"),
    "is_won": ("Is Closed Won", "hs_is_closed_won", "IsWon"),
    "is_lost": ("Is closed lost", "hs_is_closed_lost"),
    "is_closed": ("Is Deal Closed?", "hs_is_closed", "IsClosed"),
    "is_deleted": ("IsDeleted",),
}
REQUIRED = ("id", "crm_stage")

_KNOWN = {fold(name): (role, rank) for role, names in NAMES.items() for rank, name in enumerate(names)}
_ONLY_DEALS_HAVE = frozenset({"crm_stage", "pipeline", "amount", "close_date", "forecast_category"})
_HISTORY_MARKS = frozenset(
    {"fromstage", "tostage", "oldstage", "newstage", "oldvalue", "newvalue", "dateentered", "dateexited"}
    | {"changedat", "changedate", "enteredat", "opportunityhistorykey"}
)
_AMOUNT_IN = re.compile(r"(?:deal[ _])?(?:amount|value)[ _]*(?:in )?[(\[]?([^()\[\]]+)[)\]]?", re.IGNORECASE)


@dataclass(frozen=True)
class Layout:
    header: Header
    index: Mapping[str, int]  # By the keys of NAMES.
    currency: str | None  # From a heading such as "Amount (EUR)".

    def name(self, role: str) -> str:
        return self.header.names[self.index[role]]


def roles(names: Iterable[str]) -> set[str]:
    return {known[0] for name in names if (known := _recognise(name))}


def is_deal_like(header: Header) -> bool:
    found = roles(header.names)
    about_deals = sum(fold(name).startswith(("deal", "opportunity")) for name in header.names)
    return max(len(found), about_deals) >= 2 and bool(about_deals or found & _ONLY_DEALS_HAVE)


def find_header(text: str) -> Header | None:
    """The first line with the required columns, or else the line that comes nearest."""
    nearest, most = None, 0
    for header in header_candidates(text):
        found = roles(header.names)
        if found.issuperset(REQUIRED):
            return header
        if len(found) > most:
            nearest, most = header, len(found)
    return nearest


def find_layout(text: str, file: str) -> Layout:
    header = find_header(text)
    if header is None:
        fault = f"no header in the first {HEADER_WITHIN_LINES} lines" if text.strip() else "the file is empty"
        raise InvalidInput([Problem(f"{fault}. A deals export has the columns 'Record ID' and 'Deal Stage'.", file)])
    folded = {fold(name) for name in header.names}
    # A table that has its own ID beside the opportunity's lists something other than opportunities.
    if folded & _HISTORY_MARKS or {"id", "opportunityid"} <= folded:
        fault = "this is a history of changes to deals, not a list of deals. Export the deals, one to a row."
        raise InvalidInput([Problem(fault, file, header.line)])

    index: dict[str, int] = {}
    faults = []
    known = sorted((found, at) for at, name in enumerate(header.names) if (found := _recognise(name)))
    for position, (found, at) in enumerate(known):
        first = index.setdefault(found[0], at)
        if position and known[position - 1] == (found, first):
            faults.append(f"columns {first + 1} and {at + 1} both hold {NAMES[found[0]][0]!r}. Remove or rename one.")
    faults += [_missing(role, header) for role in REQUIRED if role not in index]
    if faults:
        raise InvalidInput([Problem(fault, file, header.line) for fault in faults])
    unit = _amount_unit(header.names[index["amount"]]) if "amount" in index else None
    return Layout(header, index, read_currency(unit) if unit else None)


def _recognise(name: str) -> tuple[str, int] | None:
    """The role of a column, and the rank of this name for it."""
    if len(name) > 60 or "%" in name:
        return None
    return ("amount", len(NAMES["amount"])) if _amount_unit(name) else _KNOWN.get(fold(name))


def _amount_unit(name: str) -> str | None:
    """The currency in "Amount (EUR)". No other note will do: "Amount (thousands)" holds something else."""
    with suppress(BadCell):
        if found := _AMOUNT_IN.fullmatch(name):
            read_currency(found[1])
            return found[1]
    return None


def _missing(role: str, header: Header) -> str:
    wanted = NAMES[role][0]
    unknown = [name for name in header.names if name and not _recognise(name)]
    hint = did_you_mean(wanted, unknown)
    return f"no {wanted!r} column.{hint} Add it to the export, or rename the column that holds it."
