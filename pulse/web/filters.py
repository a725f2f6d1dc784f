"""Money, times and names as a reader would write them. Each gives a dash for None."""

import re
from collections.abc import Callable
from datetime import date, datetime
from decimal import Decimal
from typing import Any
from urllib.parse import quote

import orjson
from babel.dates import format_timedelta
from babel.numbers import format_compact_currency, format_compact_decimal, format_currency, format_decimal
from jinja2 import pass_context
from jinja2.runtime import Context

from ledger.times import from_us, now_us

NOTHING = "–"
Moment = int | str | date | None  # Microseconds, ISO 8601, a date or a datetime.
_LOCALE = "en_US"
_WORD = re.compile(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*|\d+")
_COMMAND = re.compile(r" \((?:`pulse |--)[^()]*\)|(?<=\.) `pulse [^`]*` lists them\.")
_SPELT = {it.lower(): it for it in ("ICP", "CRM", "MD", "PM", "AM", "SOW", "API", "SPICED", "HubSpot", "DocuSign")}
_NAMES = {
    "ce_slip": "Critical event slipped",
    "dark_gap": "Gone dark",
    "single_thread": "Single-threaded",
    "human_ack": "Answer to a handoff",
    "mapConfirmed": "Action plan confirmed",
    "keyMoments": "Key facts",
    "rationalImpact": "Quantified impact",
    "criticalEvent.date": "Critical event date",
    "criticalEvent.exists": "Has a critical event",
    "impact.projected": "Projected impact",
    "impact.realized": "Realized impact",
    "impact.hypothesis": "Impact hypothesis",
    "expansion.hypothesis": "Expansion hypothesis",
    "decision.criteria": "Decision criteria",
    "decision.process": "Decision process",
    "renewalRisk.signals": "Renewal risk signals",
    "criticalEvent.consequence": "Cost of missing it",
    "criticalEvent.slips": "Critical event slipped",
    "risksSurfaced": "Problems they have",
    "rolesPresent": "Buying roles met",
    "decision.people": "People in touch",
    "lapsedPeople": "People who stopped attending",
    "reviewComplete": "Impact review held",
    "proposalMapped": "Proposal tied to their criteria",
    "expansion.persona": "Who would buy more",
    "verified_present": "Known",
    "verified_absent": "Absent",
    "WF1": "Qualification",
    "WF2": "Deal team",
    "WF3": "Quote to cash",
    "WF4": "Delivery",
    "WF5": "Expansion",
}


def plain(name: str | None) -> str:
    """`best_case` is "Best case", and `situation.icpFit` "ICP fit"."""
    if not name:
        return NOTHING
    last = name.rpartition(".")[2]
    if known := _NAMES.get(name) or _NAMES.get(last):
        return known
    words = " ".join(_SPELT.get(it.lower(), it.lower()) for it in _WORD.findall(last)) if name.isascii() else name
    return words[:1].upper() + words[1:]


def without_commands(text: str) -> str:
    """One of Pulse's own sentences, less the advice that is meant for a terminal."""
    return _COMMAND.sub("", text)


def money(amount: float | Decimal | str | None, currency: str | None = None, short: bool = False) -> str:
    """$120,000, with cents only where there are any, or $120K if `short`."""
    if amount is None:
        return NOTHING
    exact = Decimal(str(amount))
    places = 2 if abs(exact) >= 10**6 else 1  # Or a quota of 1,650,000 would read as 1.6M.
    if short and currency:
        return format_compact_currency(exact, currency, locale=_LOCALE, fraction_digits=places)
    if short:
        return format_compact_decimal(exact, locale=_LOCALE, fraction_digits=places)
    is_whole = exact == exact.to_integral_value()
    if not currency:
        return format_decimal(exact, "#,##0" if is_whole else "#,##0.00", _LOCALE)
    return format_currency(exact, currency, "¤#,##0" if is_whole else None, _LOCALE, currency_digits=not is_whole)


def number(value: float | Decimal | None, places: int = 0) -> str:
    return (
        NOTHING if value is None else format_decimal(f"{value:.{places}f}", locale=_LOCALE, decimal_quantization=False)
    )


def percent(share: float | None) -> str:
    return NOTHING if share is None else f"{share:.0%}"


def count(many: int, noun: str, plural: str | None = None) -> str:
    return f"{many:,} {noun if many == 1 else plural or noun + 's'}"


@pass_context
def day(context: Context, moment: Moment) -> str:
    """4 Jan 2027, in the workspace's zone."""
    return NOTHING if moment is None else f"{(local := _local(context, moment)).day} {local:%b %Y}"


@pass_context
def when(context: Context, moment: Moment) -> str:
    """4 Jan 2027, 09:30."""
    return NOTHING if moment is None else f"{day(context, moment)}, {_local(context, moment):%H:%M}"


@pass_context
def ago(context: Context, moment: Moment) -> str:
    """3 days ago, or in 2 hours."""
    if moment is None:
        return NOTHING
    return format_timedelta(
        _local(context, moment) - from_us(now_us()), threshold=1.5, add_direction=True, locale=_LOCALE
    )


def deal_url(deal: str) -> str:
    return f"/deals/{quote(deal, safe='')}"


def figure(shown: Any) -> str:
    """As JSON for plotly.js, which would read tags in a label as markup. Only a template may hold them."""
    return orjson.dumps(_as_text(shown), default=float, option=orjson.OPT_SERIALIZE_NUMPY).decode()


def _as_text(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: it if name.endswith("template") else _as_text(it) for name, it in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_as_text, value))
    return value.replace("&", "&amp;").replace("<", "&lt;") if isinstance(value, str) else value


def _local(context: Context, moment: int | str | date) -> datetime:
    found = from_us(moment) if isinstance(moment, int) else datetime.fromisoformat(str(moment))
    return found.astimezone(context["zone"]) if found.tzinfo else found.replace(tzinfo=context["zone"])


FILTERS: dict[str, Callable[..., str]] = {
    it.__name__: it for it in (plain, money, number, percent, count, day, when, ago, deal_url, figure, without_commands)
}
