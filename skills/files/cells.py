"""What every kind of cell shares: tidy text, and the way to refuse one."""

import re
import unicodedata
from datetime import date
from decimal import Decimal
from functools import lru_cache
from typing import Any

_INVISIBLE = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0b-\x1f\x7f\u200b\u200e\u200f\ufeff]")
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_NO_VALUE = frozenset({"(no value)", "--"})  # How HubSpot shows an empty property.


class BadCell(ValueError):
    """Its message says what is wrong and what would work; the caller adds the place."""

    def __init__(self, cell: str, fault: str) -> None:
        super().__init__(cell, fault)

    def __str__(self) -> str:
        return f"{shown(self.args[0])} {self.args[1]}"


def shown(cell: str) -> str:
    return repr(cell if len(cell) <= 60 else cell[:57] + "...")


def tidy(cell: str) -> str:
    """The same text however it was saved, so that saving a file again never looks like a change to a deal."""
    if not (cell.isascii() and cell.isprintable()):
        cell = unicodedata.normalize("NFC", _INVISIBLE.sub("", cell)).replace("\xa0", " ")
    cell = cell.strip()
    return "" if cell.lower() in _NO_VALUE else cell


def plain(cell: str) -> str:
    """Full-width digits and narrow spaces as their ordinary forms."""
    return unicodedata.normalize("NFKC", cell)


def stored_form(value: object) -> Any:
    """An amount or a day as an event holds it."""
    if isinstance(value, Decimal):
        return int(value) if value == int(value) else float(value)
    return value.isoformat() if isinstance(value, date) else value


@lru_cache(maxsize=4096)
def fold(name: str) -> str:
    """A name without letter case, accents, spacing or punctuation."""
    return _NOT_ALPHANUMERIC.sub("", unicodedata.normalize("NFKD", name).casefold())
