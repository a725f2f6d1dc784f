"""Fills a kind's template from the dossier and the model's checked claims, and numbers the sources."""

import operator
import traceback
from collections.abc import Sequence
from datetime import date, timedelta
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from jinja2 import StrictUndefined, Template, TemplateSyntaxError, meta
from jinja2.sandbox import ImmutableSandboxedEnvironment

from ledger.errors import InvalidInput, Problem, did_you_mean
from ledger.record.money import plain, rounded, shown
from ledger.record.schema import FIELDS
from skills.artifacts.checks import Claim
from skills.artifacts.dossier import Dossier, Fact
from skills.artifacts.kinds import DEAL, Kind, fields_under
from skills.artifacts.markdown import Markdown, code, escaped
from skills.artifacts.matter import Subject

_CALLS = ("facts", "absent", "written", "cited", "quoted", "before")
_OF_A_DEAL, _OF_MATERIAL = ("deal", "people", "quote", "products"), ("about",)


class Page(NamedTuple):
    body: str
    warning: str  # For the seller.
    sources: str  # Where each numbered statement comes from.


def day(value: str | date | None) -> str:
    when = date.fromisoformat(value[:10]) if isinstance(value, str) else value
    return f"{when.day} {when:%B %Y}" if when else ""


def number(value: float | str) -> str:
    return f"{Decimal(plain(Decimal(str(value)))):,f}"


def money(amount: float | str, currency: str | None = None) -> str:
    """To the currency's smallest unit, or finer where a unit price is."""
    exact = Decimal(plain(Decimal(str(amount))))
    if not currency:
        return number(amount)
    return shown(whole if (whole := rounded(exact, currency)) == exact else exact, currency)


_JINJA = ImmutableSandboxedEnvironment(
    undefined=StrictUndefined, finalize=escaped, trim_blocks=True, lstrip_blocks=True
)
_JINJA.filters |= {"day": day, "money": money, "number": number}
_JINJA.tests["contains"] = operator.contains


@lru_cache(maxsize=64)
def _compiled(text: str) -> Template:
    return _JINJA.from_string(text)


@lru_cache(maxsize=64)
def _names_in(text: str) -> set[str]:
    return meta.find_undeclared_variables(_JINJA.parse(text))


def check_template(kind: Kind) -> None:
    try:
        used = _names_in(kind.template)
        _compiled(kind.template)
    except TemplateSyntaxError as error:
        raise InvalidInput([Problem(f"{error.message}", kind.file, kind.lines_before + error.lineno)]) from None
    names = (*(_OF_A_DEAL if kind.shape.about == DEAL else _OF_MATERIAL), *_CALLS)
    for name in sorted(used - {*names, *_JINJA.globals}):
        hint = did_you_mean(name, names) or f" There are: {', '.join(names)}."
        raise InvalidInput([Problem(f"a template has no {name!r}.{hint}", kind.file)])


def render(kind: Kind, dossier: Subject, claims: Sequence[Claim] = ()) -> Page:
    check_template(kind)
    page = _Filling(kind, dossier, claims)
    offered = {name: getattr(page, name) for name in _CALLS}
    try:
        body = _compiled(kind.template).render(**dossier.offered(), **offered)
    except Exception as error:  # A template is a program, and may fail in any way.
        lines = [it.lineno or 0 for it in traceback.extract_tb(error.__traceback__) if it.filename == "<template>"]
        line = kind.lines_before + lines[-1] if lines else None
        raise InvalidInput([Problem(f"the template cannot be filled in: {error}", kind.file, line)]) from None
    objections = dossier.deal["desk"] if isinstance(dossier, Dossier) and "quote" in _names_in(kind.template) else []
    warning = f"**The deal desk has not cleared this quote.** {escaped(' '.join(objections))}" if objections else ""
    return Page("\n\n".join(it.strip("\n") for it in body.split("\n\n") if it.strip()), warning, page.sources())


class _Filling:
    """What a template can call."""

    def __init__(self, kind: Kind, dossier: Subject, claims: Sequence[Claim]) -> None:
        self._shape, self._dossier, self._claims = kind.shape, dossier, claims
        self._by_key = {fact.key: fact for fact in dossier.facts}
        self._numbers: dict[str, int] = {}
        self._written: dict[str, None] = {}

    def facts(self, *names: str, side: str | None = None) -> list[Fact]:
        """What is known to be so."""
        return [
            fact
            for name in self._fields(names)
            for fact in self._dossier.facts
            if fact.field == name and fact.value not in (None, False) and side in (None, fact.side)
        ]

    def absent(self, *names: str) -> list[Fact]:
        return [it for it in self._dossier.facts if it.field in self._fields(names) and it.value in (None, False)]

    def written(self, section: str) -> list[Markdown]:
        if section not in self._shape.sections:
            raise ValueError(f"{section!r} is not in `sections`.{did_you_mean(section, self._shape.sections)}")
        found = []
        for claim in (it for it in self._claims if it.section == section):
            marked = f"{escaped(claim.text)} {self._marks(claim.cites)}"
            self._written[marked] = None
            found.append(escaped(claim.text) if self._shape.is_sent_out else Markdown(marked))
        return found

    def cited(self, fact: Fact, text: str | None = None) -> Markdown:
        """Its value, or the text given, with the number of its source."""
        words = escaped(text if text is not None else day(fact.value) if self._is_day(fact) else fact.value)
        if not fact.key:
            return Markdown(f"{words} (from the CRM, unattested)")
        mark = self._marks([fact.key])
        return words if self._shape.is_sent_out else Markdown(f"{words} {mark}".strip())

    def quoted(self, fact: Fact) -> Markdown:
        """With who said it. Only words that were spoken get quotation marks."""
        if not fact.key or self._is_day(fact):
            return self.cited(fact)
        who = f"{fact.speaker}{', our view' if fact.side == 'seller' else ''}" if fact.speaker else ""
        words = f"“{fact.value}”" if fact.quote == fact.value else fact.value
        return self.cited(fact, f"{words} ({who})" if who else words)

    def before(self, deadline: Fact | None, days: int) -> str:
        """A weekday that many days ahead of a deadline, or nothing if that has passed."""
        if not deadline:
            return ""
        when = date.fromisoformat(deadline.value) - timedelta(days)
        when -= timedelta(max(0, when.weekday() - 4))
        return day(when) if when.isoformat() > self._dossier.today else ""

    def sources(self) -> str:
        lines = [f"{n}. {self._source(self._by_key[key])}" for key, n in self._numbers.items()]
        parts = ["### Sources", "\n".join(lines)] if lines else []
        if self._written and self._shape.is_sent_out:
            parts[:0] = ["### Written by the model", "\n".join(f"- {it}" for it in self._written)]
        return "\n\n".join(parts)

    def _fields(self, names: Sequence[str]) -> Sequence[str]:
        return fields_under(names) if self._shape.about == DEAL else names

    def _is_day(self, fact: Fact) -> bool:
        return self._shape.about == DEAL and FIELDS[fact.field].kind in ("day", "deadline")

    def _marks(self, keys: Sequence[str]) -> str:
        numbers = sorted(self._numbers.setdefault(key, len(self._numbers) + 1) for key in keys)
        return f"[{', '.join(map(str, numbers))}]"

    def _source(self, fact: Fact) -> str:
        who = ", ".join(filter(None, (fact.speaker, day(fact.day))))
        if fact.quote or isinstance(fact.value, str):
            what = escaped(f"“{fact.quote}”" if fact.quote else fact.value)
        else:
            value = "absent" if fact.value in (None, False) else "confirmed" if fact.value is True else fact.value
            what = Markdown(f"{code(fact.field)} {value}")
        return f"{escaped(who)}{': ' * bool(who)}{what} ({code(fact.key or '')})"
