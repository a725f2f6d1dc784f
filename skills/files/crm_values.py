"""The cells that are particular to a CRM: IDs, flags, people and companies."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, Literal

from ledger.errors import InvalidInput, did_you_mean
from ledger.intake import check_property
from ledger.record.schema import FIELDS
from skills.files.cells import BadCell, fold, plain
from skills.files.date_cells import DateOrder, read_date

ForecastCategory = Literal["omitted", "pipeline", "best_case", "commit", "closed"]
Person = dict[str, str]

_FORECAST_CATEGORIES: dict[str, ForecastCategory] = {
    **dict.fromkeys(("omitted", "omit", "notforecasted"), "omitted"),
    "pipeline": "pipeline",
    "bestcase": "best_case",
    **dict.fromkeys(("commit", "forecast"), "commit"),  # Salesforce stores Commit as "Forecast".
    **dict.fromkeys(("closed", "closedwon"), "closed"),
}
_FLAGS = {
    **dict.fromkeys(("true", "yes", "y", "1", "1.0", "sí", "verdadero", "wahr", "vrai"), True),
    **dict.fromkeys(("false", "no", "n", "0", "0.0", "falso", "falsch", "faux"), False),
}
OUTCOMES = {"won": "won", "closedwon": "won", "lost": "lost", "closedlost": "lost", "open": None}
_SCIENTIFIC = re.compile(r"\d(?:[.,]\d+e\+?|e\+)\d+", re.IGNORECASE)
_FORMATTED_ID = re.compile(r"""(?:="|')?(\d+|\d{1,3}(?:[, ]\d{3})+|\d{1,3}(?:\.\d{3}){2,})(?:[.,]00?)?"?""")
_DEACTIVATED = re.compile(r"\(deactivated(?: user)?\)$", re.IGNORECASE)
EMAIL = re.compile(r"(?<![\w.%+'-])[\w.%+'-]+@[\w-]+(?:\.[\w-]+)+")
DOMAIN = re.compile(r"(?:https?://)?(?:www\.)?([\w-]+(?:\.[\w-]+)+)\.?(?:[:/?#].*)?", re.IGNORECASE)
_COUNT = re.compile(r"(\d{1,9}|\d{1,3}(?:[,.' ]\d{3}){1,2})(?:[.,]00?)?")
_SEVERAL = re.compile(r"[;\n]")
_NO_RECORD = "000000000000000AAA"  # An empty reference, in a Salesforce data export.


def read_id(cell: str) -> str:
    """The ID without a spreadsheet's number format, which would otherwise make a second deal of the same one."""
    if cell.isascii() and cell.isdigit():
        return cell
    if _SCIENTIFIC.fullmatch(cell):
        raise BadCell(
            cell,
            "is an ID that a spreadsheet has rounded to scientific notation, so its digits are lost. "
            "Export again and load the file without saving it in Excel, or format the column as text.",
        )
    if cell.startswith("#") and not any(map(str.isdigit, cell.removeprefix("#DIV/0"))):
        raise BadCell(cell, "is a spreadsheet error, not an ID. Put the deal's ID back.")
    found = _FORMATTED_ID.fullmatch(plain(cell))
    return re.sub(r"\D", "", found[1]) if found else cell


def read_company_id(cell: str) -> str | None:
    return None if cell == _NO_RECORD else read_id(first_of(cell))


def first_of(cell: str) -> str:
    return cell.partition(";")[0].strip()


@lru_cache(maxsize=1024)
def read_owner(cell: str) -> str | None:
    return _DEACTIVATED.sub("", cell).strip() or None


@lru_cache(maxsize=1024)
def read_forecast_category(cell: str) -> ForecastCategory:
    if category := _FORECAST_CATEGORIES.get(fold(cell)):
        return category
    labels = ("Not forecasted", "Pipeline", "Best case", "Commit", "Closed won")
    raise BadCell(cell, f"is not a forecast category.{did_you_mean(cell, labels)} Use one of: {', '.join(labels)}.")


def read_flag(cell: str) -> bool:
    if (flag := _FLAGS.get(cell.lower())) is None:
        raise BadCell(cell, "is neither true nor false. Use true, false, yes or no.")
    return flag


def read_outcome(cell: str) -> str | None:
    if fold(cell) not in OUTCOMES:
        raise BadCell(cell, "is not an outcome. Use open, won or lost.")
    return OUTCOMES[fold(cell)]


def read_domain(cell: str) -> str:
    if not (found := DOMAIN.fullmatch(first_of(cell))):
        raise BadCell(cell, "is not a domain or a website.")
    return found[1].lower()


def read_count(cell: str) -> int:
    if re.fullmatch(r"[1-9](?:[.,]\d{1,15})?[eE]\+?0?[1-8]", plain(cell)):  # As a spreadsheet may show it.
        return round(float(plain(cell).replace(",", ".")))
    if not (found := _COUNT.fullmatch(plain(cell))):
        raise BadCell(cell, "is not a whole number.")
    return int(re.sub(r"\D", "", found[1]))


def read_people(cell: str) -> list[Person]:
    """`Bo Li (bo@x.example);Cy <cy@x.example>`, or names or addresses alone."""
    people: list[Person] = []
    for part in _SEVERAL.split(cell):
        start = 0
        for email in EMAIL.finditer(part) if "@" in part else ():
            name = part[start : email.start()].lstrip(')>, "').rstrip('(<, "').removesuffix("mailto:")
            people.append({"email": email[0].lower()} | ({"name": name} if name and "@" not in name else {}))
            start = email.end()
        if not start and (name := part.strip().removesuffix("()").strip()):
            people.append({"name": name})
    return people


def contacts_of(values: Mapping[str, Any]) -> list[Person]:
    """Names and addresses in separate columns are one person only where each column has one."""
    named, addressed = values.get("contacts", []), values.get("contact_email", [])
    if len(named) == len(addressed) == 1 and "email" not in named[0]:
        named, addressed = [addressed[0] | named[0]], []
    people = distinct([*named, *addressed])
    if len(people) == 1 and "contact_title" in values:
        return [people[0] | {"title": values["contact_title"]}]
    return people


def distinct(people: list[Person]) -> list[Person]:
    """In a fixed order, so that a CRM that lists them in another has not changed the deal."""
    if len(people) < 2:
        return people
    found: dict[str, Person] = {}
    for person in people:
        key = person.get("email") or person["name"]
        found[key] = person | found.get(key, {})
    return [found[key] for key in sorted(found)]


def company_of(values: Mapping[str, Any]) -> dict[str, Any]:
    company = {role[8:]: value for role, value in values.items() if role[:8] == "company." and value is not None}
    for name, unit in (("revenue_thousands", 10**3), ("revenue_millions", 10**6), ("revenue", 1)):
        if name in company:
            company["revenue"] = float(company.pop(name) * unit)
    return company


def read_property(cell: str, field: str, order: DateOrder) -> Any:
    spec = FIELDS[field]
    value: object = cell
    if spec.is_yes_no:
        value = read_flag(cell)
    elif spec.kind in ("day", "deadline") and fold(cell) not in ("none", "no"):
        value = read_date(cell, order).isoformat()
    elif spec.kind == "score" and re.fullmatch(r"\d{1,3}([.,]\d+)?", cell):
        value = float(cell.replace(",", "."))
    elif spec.kind == "list":
        value = [item.strip() for item in _SEVERAL.split(cell) if item.strip()]
    try:
        return check_property(field, value, field)
    except InvalidInput as invalid:
        raise BadCell(cell, f"cannot be read: {invalid.problems[0].message}") from None
