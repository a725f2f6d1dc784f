"""The fiscal year, its periods, and quotas. A period is some whole calendar months."""

import re
from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from decimal import Decimal
from typing import Annotated, Literal, NamedTuple, get_args

from pydantic import AfterValidator, Field

from actors.people import Person
from ledger.editable import Editable
from ledger.errors import did_you_mean
from ledger.record.money import check_currency
from ledger.record.persons import person_id

Month = Literal["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
SPANS = {"month": 1, "quarter": 3, "year": 12}
_PERIOD = re.compile(r"FY ?([12]\d{3})(?:[- ]?Q([1-4]))?|([12]\d{3})-(0[1-9]|1[0-2])", re.I | re.ASCII)


def month_of(day: str) -> int:
    """Months are counted from the year 0, so that they subtract."""
    return int(day[:4]) * 12 + int(day[5:7]) - 1


class Period(NamedTuple):
    first: int
    span: int

    @property
    def months(self) -> range:
        return range(self.first, self.first + self.span)

    @property
    def first_day(self) -> date:
        return date(self.first // 12, self.first % 12 + 1, 1)

    @property
    def last_day(self) -> date:
        return self.shifted(1).first_day - timedelta(1)

    def shifted(self, periods: int) -> "Period":
        return Period(self.first + periods * self.span, self.span)


class FiscalYear(Editable):
    starts: Month = "jan"
    named_for: Literal["start", "end"] = "end"

    def around(self, month: int, span: int) -> Period:
        return Period(month - (month - self._offset) % span, span)

    def named(self, name: str) -> Period:
        year, quarter, calendar_year, month = _parts(name)
        if month:
            return Period(month_of(f"{calendar_year}-{month}"), 1)
        first = (int(year) - self._years_ahead) * 12 + self._offset
        return Period(first + (int(quarter) - 1) * 3, 3) if quarter else Period(first, 12)

    def name(self, period: Period) -> str:
        if period.span == 1:
            return f"{period.first_day:%Y-%m}"
        year, months_in = divmod(period.first - self._offset, 12)
        return f"FY{year + self._years_ahead}" + f"-Q{months_in // 3 + 1}" * (period.span == 3)

    def title(self, period: Period) -> str:
        return f"{period.first_day:%b %Y}" if period.span == 1 else self.name(period).replace("-", " ")

    @property
    def _offset(self) -> int:
        return get_args(Month).index(self.starts)

    @property
    def _years_ahead(self) -> int:
        return int(self.named_for == "end" and self.starts != "jan")


def _parts(name: str) -> tuple[str, ...]:
    if not (found := _PERIOD.fullmatch(name.strip())):
        raise ValueError(f"{name[:40]!r} is not a period. Write it as FY2027, FY2027-Q1 or 2027-03.")
    return found.groups("")


def _a_period(name: str) -> str:
    _parts(name)
    return name


class Quota(Editable):
    person: str
    period: Annotated[str, Field(coerce_numbers_to_str=True), AfterValidator(_a_period)]
    amount: Annotated[float, Field(ge=0, le=1e15)]
    currency: Annotated[str, AfterValidator(check_currency)] | None  # Null is for deals that have none.


def check_quotas(quotas: list[Quota], people: Sequence[Person]) -> list[Quota]:
    names = {name: it.name for it in people for name in (it.name, it.email) if name}
    known, seen = {person_id(name): whose for name, whose in names.items()}, set()
    for quota in quotas:
        if not (whose := known.get(person_id(quota.person))):
            hint = did_you_mean(quota.person, names) or " Add them under `people`."
            raise ValueError(f"{quota.person!r} has a quota and is not one of the people.{hint}")
        if (key := (whose, _parts(quota.period), quota.currency)) in seen:
            raise ValueError(f"{whose} has two quotas in one currency for {quota.period}. Keep one.")
        seen.add(key)
    return quotas


def quota_in(period: Period, quotas: Iterable[Quota], year: FiscalYear) -> Decimal | None:
    """Of one person in one currency. What shorter quotas leave of a longer one is spread over its other months."""
    given = {year.named(it.period): Decimal(str(it.amount)) for it in quotas}
    if period in given:
        return given[period]
    shares: dict[int, Decimal] = {}
    for its in sorted(given, key=lambda it: it.span):
        left = max(Decimal(0), given[its] - sum(shares.get(month, 0) for month in its.months))
        free = [month for month in its.months if month not in shares]
        shares |= {month: left / len(free) for month in free}
    found = [shares[month] for month in period.months if month in shares]
    return sum(found, Decimal(0)) if found else None
