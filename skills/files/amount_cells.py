"""Money in a table's cells. `1.200` alone could be either of two numbers, so a column is read as a whole."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import cache, lru_cache

from babel import Locale
from babel.numbers import get_currency_precision, list_currencies

from skills.files.cells import BadCell, plain

MAX_AMOUNT = 10**15

_SHARED_SIGNS = frozenset({"$", "¥", "KR", "KR.", "R", "RS", "RS."})  # Each belongs to several currencies.
_PLAIN = re.compile(r"\d{1,15}(\.\d\d?)?")
_PARTS = re.compile(r"(\D*?)([.,]?\d(?:[\d.,'’ ]*\d)?)(e[+-]?\d\d?)?(\D*)", re.IGNORECASE)
_MINUS = re.compile(r"[-−–(]")
_UNGROUPED = str.maketrans("", "", ".,'’ ")
_BY_DECIMAL_MARK = {
    # Groups of two are the Indian lakh and crore.
    ".": re.compile(r"(\d*|[1-9]\d{0,2}(?:[,'’ ]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.(\d+))?"),
    ",": re.compile(r"(\d*|[1-9]\d{0,2}(?:[.'’ ]\d{3})+)(?:,(\d+))?"),
}


@dataclass(frozen=True)
class AmountStyle:
    """What the cells that can be read only one way show about their column."""

    decimal_mark: str | None
    mixed: bool
    has_thousandths: bool
    comma_separated: bool


def amount_style(cells: Iterable[str], separator: str) -> AmountStyle:
    votes: Counter[str] = Counter()
    has_thousandths = False
    for cell in cells:
        if _PLAIN.fullmatch(cell):
            votes["."] += "." in cell
            continue
        try:
            readings, _ = _readings(cell)
        except BadCell:
            continue
        if len(readings) == 1:
            [(mark, value)] = readings.items()
            votes[mark] += 1
            has_thousandths |= value.as_tuple().exponent == -3
    marks = [mark for mark, count in votes.most_common() if count]
    return AmountStyle(marks[0] if marks else None, len(marks) > 1, has_thousandths, separator == ",")


def read_amount(cell: str, style: AmountStyle, stated_currency: str | None) -> tuple[Decimal, str | None]:
    """The amount, without trailing zeros, and its currency."""
    if style.decimal_mark != "," and _PLAIN.fullmatch(cell):
        return Decimal(cell.rstrip("0").rstrip(".") if "." in cell else cell), stated_currency
    readings, sign = _readings(cell)
    currency = _signs()[sign] or stated_currency
    if stated_currency not in (None, currency):
        raise BadCell(cell, f"is in {currency}, but the deal's currency is {stated_currency}. Correct one of them.")
    if len(readings) > 1 and readings["."] != readings[","]:
        value = readings[_settle(cell, readings, style, sign, currency)]
    elif style.decimal_mark is None or style.decimal_mark in readings:
        value = next(iter(readings.values()))
    else:
        raise BadCell(cell, f"differs from other amounts, whose decimal mark is {style.decimal_mark!r}. Use one mark.")
    return Decimal(f"{value.normalize():f}"), currency


@lru_cache(maxsize=1024)
def read_currency(cell: str) -> str | None:
    """The ISO 4217 code in `usd`, `£` or `US Dollar (USD)`; nothing for a sign such as `$`."""
    if (sign := plain(cell).upper()) in _signs():
        return _signs()[sign]
    if (found := re.search(r"\(([A-Z]{3})\)|^([A-Z]{3}) - ", cell)) and (code := _signs().get(found[1] or found[2])):
        return code
    raise BadCell(cell, "is not a currency. Use an ISO 4217 code such as USD or EUR.")


def _settle(cell: str, readings: Mapping[str, Decimal], style: AmountStyle, sign: str, currency: str | None) -> str:
    """The decimal mark for a cell such as `1,200`, whose two readings are a factor of 1,000 apart."""
    small, large = sorted(readings, key=readings.__getitem__)
    thousandths = style.has_thousandths or (currency is not None and get_currency_precision(currency) == 3)
    if style.decimal_mark == large and not style.mixed:
        return large
    # Among amounts such as 995.5, a program may write 833.333, but 12.000 was typed by someone who meant thousands.
    if style.decimal_mark == small and not style.mixed and (thousandths or readings[large] % 10):
        return small
    if style.decimal_mark is None and not thousandths:
        # A money format has no third decimal, and a spreadsheet with decimal commas does not separate by commas.
        formatted = bool(sign or style.comma_separated) if large == "." else bool(sign) and currency == "EUR"
        if formatted:
            return large
    raise BadCell(
        cell,
        f"could mean {readings[large]:f} or {readings[small].normalize():f}, and the other amounts do not settle it. "
        "Write it without a thousands separator, or with two decimals.",
    )


def _readings(cell: str) -> tuple[dict[str, Decimal], str]:
    """The value under each decimal mark that fits, and the currency sign as written."""
    parts = _PARTS.fullmatch(plain(cell)) if len(cell) <= 60 else None
    if parts:
        before, digits, exponent, after = parts.groups("")
        sign = _one_sign(before, after)
        if sign is None and (_MINUS.search(before) or after.strip().startswith("-")):
            raise BadCell(cell, "is negative. A deal's amount is zero or more.")
        readings = {
            mark: Decimal(f"{found[1].translate(_UNGROUPED)}.{found[2] or ''}{exponent}")
            for mark, pattern in _BY_DECIMAL_MARK.items()
            if (found := pattern.fullmatch(digits))
        }
        if exponent and len(readings) > 1:  # A mantissa has no thousands.
            readings = {mark: value for mark, value in readings.items() if mark in digits} or readings
        if readings and sign is not None:
            if max(readings.values()) >= MAX_AMOUNT:
                raise BadCell(cell, f"is too large. An amount is below {MAX_AMOUNT:,}.")
            return readings, sign
    raise BadCell(cell, "is not an amount. Write the number in full, such as 12000.50, or leave the cell empty.")


@lru_cache(maxsize=1024)
def _one_sign(before: str, after: str) -> str | None:
    """The sign that says most in `$100 CAD`; nothing if a word is no currency, or two disagree."""
    signs, words = _signs(), f"{before} {after}".upper().split()
    if any(word not in signs for word in words) or len({signs[word] for word in words} - {None}) > 1:
        return None
    return max(words, key=lambda word: signs[word] is not None, default="")


@cache
def _signs() -> dict[str, str | None]:
    """Codes and symbols, in capitals, with the currency that each names for certain."""
    symbols = {symbol.upper(): code for code, symbol in Locale("en").currency_symbols.items()}
    local = {"US$": "USD", "C$": "CAD", "AU$": "AUD", "S$": "SGD", "ZŁ": "PLN", "KČ": "CZK", "₺": "TRY", "₽": "RUB"}
    return {**symbols, **local, **{code: code for code in list_currencies()}, **dict.fromkeys([*_SHARED_SIGNS, ""])}
