"""The ideal customer profile, and whether a company fits it."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Annotated, Any, NamedTuple

from pydantic import Field, NonNegativeFloat, model_validator

from ledger.editable import Editable

_WORD = re.compile(r"[^\W_]+")
_ALSO_CALLED = {
    "usa": "us", "u s": "us", "u s a": "us", "united states of america": "us", "uk": "gb", "u k": "gb",
    "great britain": "gb", "england": "gb", "scotland": "gb", "wales": "gb", "uae": "ae", "the netherlands": "nl",
}  # fmt: skip


class Range(Editable):
    min: NonNegativeFloat = 0
    max: NonNegativeFloat | None = None

    @model_validator(mode="after")
    def _is_in_order(self) -> "Range":
        if self.max is not None and self.max < self.min:
            raise ValueError("`max` is less than `min`.")
        return self


class Fit(NamedTuple):
    fits: bool
    why: str


class IdealCustomer(Editable):
    industries: list[str] = []
    not_industries: list[str] = []
    countries: list[str] = []
    not_domains: list[str] = []
    employees: Range | None = None
    revenue: Range | None = None
    hypothesis: Annotated[str, Field(min_length=1, max_length=1_000)] | None = None

    def fit(self, company: Mapping[str, Any]) -> Fit | None:
        """One failed test is enough. To fit, all have to be known to pass, so a gap in the CRM decides nothing."""
        tests = list(self._tests(company))
        if failed := [name for name, passes in tests if passes is False]:
            return Fit(
                False, f"Outside the profile: {', '.join(f'{it} {company[it]}' for it in dict.fromkeys(failed))}"
            )
        is_described = self.industries or self.countries or self.employees or self.revenue
        if is_described and all(passes for _, passes in tests):
            named = dict.fromkeys(name for name, _ in tests if name in company)
            return Fit(True, f"Within the profile: {', '.join(f'{it} {company[it]}' for it in named)}")
        return None

    def _tests(self, company: Mapping[str, Any]) -> Iterator[tuple[str, bool | None]]:
        industry = set(_words(company["industry"])) if "industry" in company else None
        for listed, wanted in ((self.industries, True), (self.not_industries, False)):
            if listed:
                yield (
                    "industry",
                    None if industry is None else any({*_words(it)} <= industry for it in listed) == wanted,
                )
        if self.countries:
            yield "country", _among_countries(company["country"], self.countries) if "country" in company else None
        if self.not_domains:
            domain = f".{company.get('domain', '').casefold()}"
            yield "domain", not any(domain.endswith(f".{it.casefold()}") for it in self.not_domains)
        for name, limits in (("employees", self.employees), ("revenue", self.revenue)):
            if limits:
                size = company.get(name)
                yield name, None if size is None else limits.min <= size <= (size if limits.max is None else limits.max)


def _words(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


def _among_countries(country: str, listed: list[str]) -> bool | None:
    """A name that Pulse does not know may be one of them in another language."""
    name, *names = (" ".join(_words(it)) for it in (country, *listed))
    if name in names:
        return True
    return _codes()[name] in {_codes().get(it) for it in names} if name in _codes() else None


@cache
def _codes() -> dict[str, str]:
    from babel import Locale

    named = [(code.lower(), name) for code, name in Locale("en").territories.items() if code.isalpha()]
    return {spelling: code for code, name in named for spelling in (code, " ".join(_words(name)))} | _ALSO_CALLED
