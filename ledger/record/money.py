"""Sums of money are Decimals, stored as text, and rounded as their currency is."""

from decimal import ROUND_HALF_UP, Context, Decimal
from functools import cache

# Wide enough that the largest price, quantity and term multiply exactly.
EXACT = Context(prec=60, rounding=ROUND_HALF_UP)


def rounded(amount: Decimal, currency: str) -> Decimal:
    """To the currency's smallest unit, with a half going up."""
    return amount.quantize(_smallest_unit(currency), context=EXACT)


def plain(number: Decimal) -> str:
    """One spelling for each number, so that equal content is equal text."""
    return f"{number.normalize(EXACT):f}"


def shown(amount: Decimal | str, currency: str) -> str:
    return f"{Decimal(amount):,f} {currency}"


def amount_in(amount: Decimal | float, currency: str | None) -> str:
    """In whole units, for a summary."""
    return f"{amount:,.0f} {currency or ''}".strip()


def check_currency(code: str) -> str:
    from babel.numbers import is_currency

    if not is_currency(code.upper()):
        raise ValueError(f"{code!r} is not a currency. Use an ISO 4217 code such as USD or EUR.")
    return code.upper()


@cache
def _smallest_unit(currency: str) -> Decimal:
    from babel.numbers import get_currency_precision

    return Decimal(1).scaleb(-get_currency_precision(currency))
